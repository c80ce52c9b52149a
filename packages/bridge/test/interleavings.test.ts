// Inner loops use node:assert, which costs a fraction of `expect`.
import { ok, strictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  accepted,
  Conversation,
  cancel,
  discovered,
  failure,
  form,
  initialize,
  initialized,
  key,
  NEW,
  notification,
  OLD,
  request,
  response,
  stateless,
  text,
  typed,
} from "./conversation.js";

const take = (list, pick) => list.splice(pick % (list.length || 1), 1)[0];

/**
 * A client and a server that act in any order. Neither heeds a cancellation, so that late messages occur. A call's
 * result repeats the call's name, and an answer its question.
 */
class World {
  /** For each side: its requests that have had no answer and no cancellation. */
  open = { client: new Map(), server: new Map() };
  /** For each side: the requests that it has yet to act on. */
  inbox = { client: [], server: [] };
  rounds = [];
  streams = [];
  subscribed = new Set();
  ids = { client: 0, server: 0 };
  clock = 0;
  matches = 0;

  constructor(readonly options) {
    this.talk = new Conversation(options);
    if (options.client === NEW) return;
    this.send("client", initialize("init"));
    this.serve(0, "result");
    this.send("client", notification("initialized"));
  }

  send(side, message) {
    if (message.method && message.id !== undefined) this.open[side].set(message.id, message);
    this.deliver(this.talk[side](message));
  }

  deliver({ toClient, toServer }) {
    for (const message of toServer) this.receive("server", message);
    for (const message of toClient) this.receive("client", message);
  }

  receive(side, message) {
    const { id, method, result } = message;
    if (method) {
      if (id !== undefined) this.inbox[side].push(message);
      return;
    }
    const asked = this.open[side].get(id);
    ok(this.open[side].delete(id), `the ${side}'s request ${id} is open`);
    if (result?.resultType === "input_required") this.rounds.push({ asked, result });
    else if (result && asked.method === "tools/call") this.match(result.content[0].text, asked.params.name);
    else if (result && asked.method === "elicitation/create") this.match(result.content.word, asked.params.message);
  }

  match(found, expected) {
    strictEqual(found, expected);
    this.matches++;
  }

  ask(method, params) {
    const id = this.ids.client++;
    const tokens = new Set([...this.open.client.values()].map((each) => each.params._meta?.progressToken));
    const progressToken = [0, 1, 2].find((token) => !tokens.has(token));
    const message =
      this.options.client === NEW
        ? stateless(id, method, params, { progressToken })
        : request(id, method, { ...params, _meta: { progressToken } });
    this.send("client", message);
  }

  cancel(side, pick) {
    const id = take([...this.open[side].keys()], pick);
    if (this.open[side].delete(id)) this.send(side, cancel(id));
  }

  answer(pick, how) {
    if (this.options.client === NEW) return this.retry(pick, how);
    const question = take(this.inbox.client, pick);
    if (!question) return;
    const { id, params } = question;
    this.send(
      "client",
      how === "error" ? failure(id, -1) : response(id, how === "result" ? accepted(params.message) : {}),
    );
  }

  retry(pick, how) {
    const { asked, result } = take(this.rounds, pick) ?? {};
    if (!asked) return;
    const answers = Object.entries(result.inputRequests).map(([name, { params }]) => [name, accepted(params.message)]);
    const inputResponses = Object.fromEntries(
      how === "result" || this.options.server === NEW ? answers : answers.slice(1),
    );
    this.ask("tools/call", { name: asked.params.name, inputResponses, requestState: result.requestState });
  }

  question(pick) {
    if (this.options.server === OLD) {
      if (this.inbox.server[0]?.method === "initialize" || this.ids.client === 0) return;
      const { method, params } = form(`question ${this.clock++}`);
      return this.send("server", request(this.ids.server++, method, params));
    }
    const call = this.inbox.server[pick % this.inbox.server.length];
    if (call?.method !== "tools/call") return;
    take(this.inbox.server, pick);
    const requestState = `${this.clock++}`;
    const inputRequests = Object.fromEntries(
      ["a", "b"].slice(pick % 2).map((name) => [name, form(name + requestState)]),
    );
    this.send("server", response(call.id, typed({ resultType: "input_required", inputRequests, requestState })));
  }

  serve(pick, how) {
    const { id, method, params } = take(this.inbox.server, pick) ?? {};
    if (!method) return;
    for (const [name, { content }] of Object.entries(params.inputResponses ?? {}))
      this.match(content.word, name + params.requestState);
    const offers = { tools: { listChanged: true }, resources: { subscribe: true } };
    const complete = this.options.server === NEW ? typed : (fields) => fields;
    if (method === "initialize") this.send("server", response(id, initialized(offers)));
    else if (method === "server/discover") this.send("server", response(id, discovered(offers)));
    else if (method === "subscriptions/listen") {
      if (this.options.client === NEW && !this.open.client.has(id)) return;
      const _meta = { [key("subscriptionId")]: id };
      this.send("server", notification("subscriptions/acknowledged", { notifications: params.notifications, _meta }));
    } else if (method !== "tools/call") this.send("server", response(id, {}));
    else if (how === "error") this.send("server", failure(id, -32603));
    else this.send("server", response(id, complete(how === "result" ? text(params.name) : {})));
  }

  progress(pick) {
    const progressToken = this.inbox.server[pick % this.inbox.server.length]?.params._meta?.progressToken;
    // Between equal revisions late progress passes too, and the linter would blame the bridge for it.
    if (progressToken === undefined || this.options.client === this.options.server) return;
    this.send("server", notification("progress", { progressToken, progress: pick }));
  }

  subscribe(pick) {
    const uri = `a://${pick % 3}`;
    if (this.options.client === NEW)
      this.ask("subscriptions/listen", { notifications: { resourceSubscriptions: [uri, "a://0"] } });
    else if (this.options.server === NEW) this.toggle(uri);
  }

  toggle(uri) {
    this.ask(this.subscribed.has(uri) && this.clock % 2 ? "resources/unsubscribe" : "resources/subscribe", { uri });
    this.subscribed.add(uri);
  }

  /** Lets each side do all that it owes, and ends the subscriptions. */
  finish() {
    this.drain();
    for (const uri of this.subscribed) this.ask("resources/unsubscribe", { uri });
    for (const { id, method } of this.open.client.values()) {
      if (method === "subscriptions/listen" && this.open.client.delete(id)) this.send("client", cancel(id));
    }
    this.drain();
  }

  drain() {
    while (this.inbox.client.length + this.inbox.server.length + this.rounds.length > 0) {
      this.answer(0, "result");
      this.serve(0, "result");
    }
  }
}

const ACTIONS = {
  call: (world) => world.ask("tools/call", { name: `call${world.clock++}` }),
  serve: (world, pick, how) => world.serve(pick, how),
  question: (world, pick) => world.question(pick),
  answer: (world, pick, how) => world.answer(pick, how),
  progress: (world, pick) => world.progress(pick),
  subscribe: (world, pick) => world.subscribe(pick),
  cancelCall: (world, pick) => world.cancel("client", pick),
  cancelQuestion: (world, pick) => world.cancel("server", pick),
};
const action = fc.tuple(
  fc.constantFrom(...Object.keys(ACTIONS), "call", "call", "question", "question", "answer"),
  fc.nat(11),
  fc.constantFrom("result", "result", "result", "error", "invalid"),
);

test.each([
  [OLD, NEW],
  [NEW, OLD],
  [OLD, OLD],
  [NEW, NEW],
])("from %s to %s, whatever the order, each request gets its own answer once and nothing is left", (client, server) => {
  let matches = 0;
  const scripts = fc.array(action, { maxLength: 50, size: "max" });
  const limits = fc.constantFrom({}, {}, { maxOpenCalls: 4, maxRounds: 2 });
  const property = fc.property(scripts, limits, fc.boolean(), (script, limit, isCutShort) => {
    const world = new World({ client, server, ...limit });
    for (const [name, pick, how] of script) ACTIONS[name](world, pick, how);
    if (isCutShort) world.deliver(world.talk.close("cut short"));
    else world.finish();
    expect([...world.open.client.keys(), ...world.open.server.keys()]).toEqual([]);
    matches += world.matches;
    // What is left of a finished 2025-11-25 client is its stream of list changes.
    if (client === OLD && server === NEW && !isCutShort) {
      expect(world.talk.bridge.size).toBe(3);
      world.talk.close();
    }
    world.talk.expectSettled();
  });
  fc.assert(property, { seed: 20261226, numRuns: Number(process.env.FUZZ_RUNS ?? 60) });
  expect(matches).toBeGreaterThan(50);
});
