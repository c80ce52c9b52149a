import { versionMap } from "@mcp-schema/bridge";
import { describe, expect, test } from "vitest";
import {
  accepted,
  Conversation,
  cancel,
  clientInfo,
  failure,
  form,
  hints,
  initialized,
  key,
  NEW,
  notification,
  OLD,
  openDown,
  request,
  response,
  sampled,
  sampling,
  stateless,
  text,
  typed,
} from "./conversation.js";

const fresh = (options = {}) => new Conversation({ client: NEW, server: OLD, ...options });
const paramsOf = (name) => ({ name, arguments: { a: 1, b: [2] } });
const call = (talk, id, name = "t", meta = {}) =>
  talk.client(stateless(id, "tools/call", paramsOf(name), meta)).toServer.at(-1);
const ask = (talk, id, { method, params }, options?) => talk.server(request(id, method, params), options);
const tag = (id) => ({ _meta: { [key("subscriptionId")]: id } });

/** The retry of an `input_required` result, with `answers` in the order of its questions. */
function retry(id, { result }, answers, { name = "t", meta = {} } = {}) {
  const keys = Object.keys(result.inputRequests);
  const inputResponses = Object.fromEntries(answers.map((answer, index) => [keys[index], answer]));
  return stateless(id, "tools/call", { ...paramsOf(name), inputResponses, requestState: result.requestState }, meta);
}
const questionsIn = ({ result }) => Object.values(result.inputRequests);

describe("opening", () => {
  test("requests wait for one handshake, and server/discover is answered from it", () => {
    const talk = fresh();
    const declared = { [key("clientCapabilities")]: { roots: {}, extensions: { [key("tasks")]: {} } } };
    expect(talk.client(stateless(1, "tools/list", {}, declared)).toServer).toEqual([
      request(1, "initialize", { protocolVersion: OLD, capabilities: { roots: {} }, clientInfo }),
    ]);
    expect(talk.client(stateless(2, "server/discover")).toServer).toEqual([]);
    talk.client(stateless(3, "prompts/list"));
    expect(talk.client(cancel(3)).toServer).toEqual([]);
    expect(talk.server(request(1, "ping")).toServer).toEqual([response(1, {})]);

    const opened = talk.server(response(1, initialized({ tools: {}, tasks: { list: {} } })));
    expect(opened.toServer).toEqual([notification("initialized"), request(2, "tools/list", {})]);
    expect(opened.toClient).toEqual([
      response(
        2,
        typed({ supportedVersions: [NEW], capabilities: { tools: {} }, instructions: "Be brief.", ...hints }),
      ),
    ]);
    expect(opened.notes).toEqual(["loss /result/capabilities/tasks"]);

    const tool = (name, execution?) => ({ name, inputSchema: { type: "object" }, execution });
    const never = tool("b", { taskSupport: "forbidden" });
    const listed = talk.server(response(2, { tools: [tool("a", { taskSupport: "optional" }), never] }));
    expect(listed.toClient).toEqual([response(1, typed({ tools: [tool("a"), never], ...hints }))]);
    expect(listed.notes).toEqual(["loss /result/tools/0/execution"]);
    talk.expectSettled();
  });

  test("a capability that the first request lacked is a loss, reported once", () => {
    const talk = openDown({ declares: { roots: {}, sampling: {} } });
    const at = "/params/_meta/io.modelcontextprotocol~1clientCapabilities/elicitation";
    expect([1, 2].map((id) => talk.client(stateless(id, "tools/list")).notes)).toEqual([[`loss ${at}`], []]);
  });

  test("a notification before the handshake is a reported loss", () => {
    expect(fresh({ extensions: true }).client(notification("custom"))).toMatchObject({ toServer: [], notes: ["loss"] });
  });

  test("a client with no name gets one", () => {
    const [handshake] = fresh().client(stateless(1, "tools/list", {}, { [key("clientInfo")]: undefined })).toServer;
    expect(handshake.params.clientInfo.name).toBe("unknown");
  });

  test("a failed handshake fails what waits, and the next request tries again", () => {
    const talk = fresh();
    talk.client(stateless(1, "tools/list"));
    talk.client(stateless(2, "server/discover"));
    expect(talk.server(failure(1, -32603, "busy")).toClient).toEqual([
      failure(1, -32603, "busy"),
      failure(2, -32603, "busy"),
    ]);
    talk.expectSettled();
    expect(talk.client(stateless(3, "tools/list")).toServer).toMatchObject([{ id: 2, method: "initialize" }]);
  });

  test("an older server is taken only if the versions map it", () => {
    const mapped = fresh({ versions: versionMap({ "2025-06-18": OLD }) });
    const strict = fresh();
    const [taken, refused] = [mapped, strict].map((talk) => {
      talk.client(stateless(1, "server/discover"));
      return talk.server(response(1, initialized({}, "2025-06-18")));
    });
    expect(taken.toClient[0].result.supportedVersions).toEqual([NEW]);
    expect(refused.toClient[0].error.message).toMatch('"2025-06-18"');
    expect(refused.toServer).toEqual([]);
    expect(strict.client(stateless(2, "tools/list"))).toMatchObject({
      toClient: [{ error: { code: -32603 } }],
      toServer: [],
    });
  });
});

describe("a tool that runs only as a task", () => {
  function listed(offers) {
    const talk = openDown({ offers: { tools: { listChanged: true }, prompts: {}, ...offers } });
    const tools = [{ name: "t", inputSchema: { type: "object" }, execution: { taskSupport: "required" } }];
    talk.server(response(talk.client(stateless(1, "tools/list")).toServer[0].id, { tools }));
    return talk;
  }

  test("is refused by the bridge, until the list changes", () => {
    const talk = listed({ tasks: { requests: { tools: { call: {} } } } });
    expect(talk.client(stateless(2, "tools/call", { name: "t" }))).toMatchObject({
      toClient: [{ id: 2, error: { code: -32603, message: expect.stringContaining("only as a task") } }],
      toServer: [],
      notes: ["loss"],
    });
    talk.expectSettled();
    expect(talk.client(stateless(3, "prompts/get", { name: "t" })).toServer).toHaveLength(1);
    talk.server(notification("tools/list_changed"));
    expect(call(talk, 4).method).toBe("tools/call");
  });

  test("is called if its server has no tasks", () => expect(call(listed({}), 2).method).toBe("tools/call"));
});

describe("questions", () => {
  test("a call takes two rounds, and the server sees one request", () => {
    const talk = openDown();
    const sent = call(talk, 1);
    const [first] = ask(talk, "q1", form("a?")).toClient;
    expect(first).toMatchObject({ id: 1, result: typed({ resultType: "input_required" }) });
    expect(questionsIn(first)).toEqual([form("a?")]);
    expect(talk.client(retry(2, first, [accepted("a")]))).toMatchObject({
      toClient: [],
      toServer: [response("q1", accepted("a"))],
    });
    const [second] = ask(talk, "q2", {
      ...sampling,
      params: { ...sampling.params, _meta: { progressToken: 1 } },
    }).toClient;
    expect(questionsIn(second)[0].params._meta).toEqual({});
    expect(talk.client(retry(3, second, [sampled])).toServer).toEqual([response("q2", sampled)]);
    expect(talk.server(response(sent.id, text("done"))).toClient).toEqual([response(3, typed(text("done")))]);
    talk.expectSettled();
  });

  test("a question that rode on another call still gets its answer, and that call its own result", () => {
    const talk = openDown();
    const [a, b] = [call(talk, 1, "a"), call(talk, 2, "b")];
    const [round] = ask(talk, 1, form("for b")).toClient;
    expect(round.id).toBe(1);
    expect(talk.server(response(a.id, text("A"))).toClient).toEqual([]);
    const resumed = talk.client(retry(3, round, [accepted("x")], { name: "a" }));
    expect([resumed.toServer, resumed.toClient]).toEqual([
      [response(1, accepted("x"))],
      [response(3, typed(text("A")))],
    ]);
    expect(talk.server(response(b.id, text("B"))).toClient).toEqual([response(2, typed(text("B")))]);
    talk.expectSettled();
  });

  test("calls take turns to carry questions, unless the transport says whose they are", () => {
    const talk = openDown();
    const [a] = [call(talk, 1, "a"), call(talk, 2, "b"), call(talk, 3, "c")];
    const [round] = ask(talk, 1, form("1")).toClient;
    talk.client(retry(4, round, [accepted("x")], { name: "a" }));
    expect(ask(talk, 2, form("2")).toClient[0].id).toBe(2);
    expect(ask(talk, 3, form("3"), { relatedRequestId: a.id }).toClient[0].id).toBe(4);
    expect(ask(talk, 4, form("4"), { relatedRequestId: a.id })).toMatchObject({ toClient: [], toServer: [] });
  });

  test("a slow call does not use up its rounds on the questions of the calls that come and go", () => {
    const talk = openDown({ maxRounds: 2 });
    const slow = call(talk, "slow", "slow");
    const names = new Map([["slow", "slow"]]);
    for (let index = 0; index < 12; index++) {
      const quick = call(talk, index, "quick");
      names.set(index, "quick");
      for (const step of ["a", "b"]) {
        const [round] = ask(talk, step + index, form(step)).toClient;
        const name = names.get(round.id);
        names.set(step + index, name);
        talk.client(retry(step + index, round, [accepted(step)], { name }));
      }
      expect(talk.server(response(quick.id, text("quick"))).toClient).toMatchObject([{ result: text("quick") }]);
    }
    expect(talk.server(response(slow.id, text("slow"))).toClient).toMatchObject([{ result: text("slow") }]);
    talk.expectSettled();
  });

  test("questions that come during a round, and those left unanswered, make the next", () => {
    const talk = openDown();
    const sent = call(talk, 1);
    const [first] = ask(talk, 1, form("1")).toClient;
    for (const id of [2, 3, 4]) expect(ask(talk, id, form(`${id}`))).toMatchObject({ toClient: [], toServer: [] });
    talk.server(cancel(3));
    const [second] = talk.client(retry(2, first, [])).toClient;
    expect(questionsIn(second)).toEqual([form("1"), form("2"), form("4")]);
    expect(second.result.requestState).not.toBe(first.result.requestState);
    talk.server(cancel(2));
    const { toServer, notes } = talk.client(retry(3, second, [accepted("1"), accepted("2"), accepted("4")]));
    expect(toServer).toEqual([response(1, accepted("1")), response(4, accepted("4"))]);
    expect(notes).toEqual([expect.stringMatching("^unwanted /params/inputResponses/")]);
    talk.server(response(sent.id, text("a")));
    talk.expectSettled();
  });

  test("a question that waits for its own call is not taken by another", () => {
    const talk = openDown();
    const [a, b] = [call(talk, 1, "a"), call(talk, 2, "b")];
    const [roundA, roundB] = [a, b].map(({ id }) => ask(talk, id, form("1"), { relatedRequestId: id }).toClient[0]);
    ask(talk, "second", form("2"), { relatedRequestId: a.id });
    expect(talk.client(retry(3, roundB, [accepted("b")], { name: "b" })).toClient).toEqual([]);
    expect(questionsIn(talk.client(retry(4, roundA, [accepted("a")], { name: "a" })).toClient[0])).toEqual([form("2")]);
  });

  test("a question that waits is refused when its last carrier ends", () => {
    const talk = openDown();
    const sent = call(talk, 1);
    const [round] = ask(talk, 1, form("1")).toClient;
    ask(talk, 2, form("2"));
    expect(talk.server(response(sent.id, text("a"))).toServer).toMatchObject([{ id: 2, error: { code: -32603 } }]);
    expect(talk.client(retry(2, round, []))).toMatchObject({ toClient: [{ id: 2 }], toServer: [{ id: 1, error: {} }] });
    talk.expectSettled();
  });

  const visit = { mode: "url", message: "Sign in", url: "https://example.com/" };
  test.each([
    [{ elicitation: {} }, "tools/list", form("a"), -32603],
    [{}, "tools/call", { method: "roots/list" }, -32601],
    [
      { elicitation: {} },
      "tools/call",
      { method: "elicitation/create", params: { ...visit, elicitationId: "e" } },
      -32602,
    ],
    [{}, "tools/call", { method: "tasks/list" }, -32601],
  ])("with %j and only %s open, %j is refused with %i", (declares, method, question, code) => {
    const talk = openDown({ declares });
    talk.client(stateless(1, method, { name: "t" }, { [key("clientCapabilities")]: declares }));
    expect(ask(talk, 9, question)).toMatchObject({
      toClient: [],
      toServer: [{ id: 9, error: { code } }],
      notes: ["loss"],
    });
  });

  test("a state fits only its call, works once, and survives a faulty retry", () => {
    const talk = openDown();
    const sent = call(talk, 1);
    const [round] = ask(talk, 1, form("a")).toClient;
    expect(round.result.requestState).toMatch(/^[0-9a-f-]{36}$/);
    const good = retry(2, round, [accepted("a")]);
    const altered = (patch) => ({ ...good, params: { ...good.params, ...patch } });
    for (const bad of [
      altered({ requestState: "guess" }),
      altered({ requestState: undefined }),
      altered({ name: "other" }),
      altered({ arguments: { a: 1, b: [3] } }),
      altered({ arguments: { a: 1, b: [2, 3] } }),
      altered({ arguments: { a: 1, b: [2], c: 3 } }),
      retry(2, round, [sampled]),
    ]) {
      expect(talk.client(bad)).toMatchObject({ toClient: [{ id: 2, error: { code: -32602 } }], toServer: [] });
    }
    const inputResponses = { ...good.params.inputResponses, extra: sampled };
    const resumed = talk.client(altered({ arguments: { b: [2], a: 1 }, inputResponses }));
    expect(resumed).toMatchObject({
      toServer: [response(1, accepted("a"))],
      notes: ["unwanted /params/inputResponses/extra"],
    });
    expect(talk.client({ ...good, id: 3 }).toClient[0].error.code).toBe(-32602);
    talk.server(response(sent.id, text("a")));
    talk.expectSettled();
  });

  test("a state does not fit another method with the same params", () => {
    const talk = openDown();
    talk.client(stateless(1, "tools/call", { name: "t" }));
    const { requestState } = ask(talk, 1, form("a")).toClient[0].result;
    expect(talk.client(stateless(2, "prompts/get", { name: "t", requestState })).toClient[0].error.code).toBe(-32602);
  });

  describe("an error that requires a URL elicitation", () => {
    const required = ({ id }) => failure(id, -32042, "sign in", { elicitations: [{ ...visit, elicitationId: "e" }] });

    test("becomes a round, after which the call is sent again", () => {
      const talk = openDown();
      const sent = call(talk, 1);
      const [round] = talk.server(required(sent)).toClient;
      expect(questionsIn(round)).toEqual([{ method: "elicitation/create", params: visit }]);
      const [again] = talk.client(retry(2, round, [{ action: "accept" }])).toServer;
      expect(again).toEqual({ ...sent, id: sent.id + 1 });
      const [second] = talk.server(required(again)).toClient;
      expect(talk.client(retry(3, second, [{ action: "decline" }]))).toMatchObject({
        toClient: [{ error: { code: -32603 } }],
        toServer: [],
      });
      talk.expectSettled();
    });

    test.each([[["cancel", "accept"]], [["accept", "cancel"]], [["accept", "decline"]]])(
      "is consent only if the user accepts each one, and %j is none",
      (actions) => {
        const talk = openDown();
        const elicitations = ["e", "f"].map((elicitationId) => ({ ...visit, elicitationId }));
        const [round] = talk.server(failure(call(talk, 1).id, -32042, "sign in", { elicitations })).toClient;
        const answers = actions.map((action) => ({ action }));
        expect(talk.client(retry(2, round, answers))).toMatchObject({ toClient: [{ id: 2, error: {} }], toServer: [] });
        talk.expectSettled();
      },
    );

    test("is asked again if the retry does not answer it", () => {
      const talk = openDown();
      const [round] = talk.server(required(call(talk, 1))).toClient;
      const { toClient, toServer } = talk.client(retry(2, round, []));
      expect([questionsIn(toClient[0]), toServer]).toEqual([questionsIn(round), []]);
    });

    test("is an error for a client or a method that cannot take it", () => {
      const talk = openDown();
      const sent = call(talk, 1, "t", { [key("clientCapabilities")]: {} });
      expect(talk.server(required(sent)).toClient[0].error).toMatchObject({
        code: -32021,
        data: { requiredCapabilities: { elicitation: { url: {} } } },
      });
      expect(talk.server(required(talk.client(stateless(2, "tools/list")).toServer[0])).toClient[0].error.code).toBe(
        -32603,
      );
      talk.expectSettled();
    });
  });

  test("a call has a limit on its rounds", () => {
    const talk = openDown({ maxRounds: 1 });
    const sent = call(talk, 1);
    talk.client(retry(2, ask(talk, 1, form("a")).toClient[0], [accepted("a")]));
    const { toClient, toServer } = ask(talk, 2, form("b"));
    expect(toClient[0].error.message).toMatch("maxRounds is 1");
    expect(toServer).toMatchObject([{ params: { requestId: sent.id } }, { id: 2, error: {} }]);
    talk.expectSettled();
  });

  test("a retry and a ping are taken at the limit", () => {
    const talk = openDown({ maxOpenCalls: 1 });
    call(talk, 1);
    const [round] = ask(talk, 1, form("a")).toClient;
    call(talk, 2);
    expect(talk.server(request(2, "ping")).toServer).toEqual([response(2, {})]);
    expect(talk.client(retry(3, round, [accepted("a")])).toServer).toEqual([response(1, accepted("a"))]);
  });

  test.each([false, true])("rounds that are never retried give way to new ones (withdrawn: %s)", (isWithdrawn) => {
    const talk = openDown({ maxOpenCalls: 3 });
    const sizes = [];
    const rounds = Array.from({ length: 20 }, (_, id) => {
      call(talk, id);
      sizes.push(talk.bridge.size);
      const [round] = ask(talk, id, form("a")).toClient;
      if (isWithdrawn) talk.server(cancel(id));
      return round;
    });
    expect(sizes.at(-1)).toBe(sizes[5]);
    expect(talk.client(retry(50, rounds[16], [accepted("a")])).toClient[0].error.code).toBe(-32602);
    expect(talk.client(retry(51, rounds[17], [accepted("a")])).toClient).toEqual([]);
  });
});

describe("progress, logs and cancellation", () => {
  const progress = (progressToken, value) => notification("progress", { progressToken, progress: value });

  test("progress takes the retry's token, and a new call may take the old one", () => {
    const talk = openDown();
    const a = call(talk, 1, "t", { progressToken: "p" });
    expect(talk.server(progress("p", 1)).toClient).toEqual([progress("p", 1)]);
    const [round] = ask(talk, 1, form("a")).toClient;
    expect(talk.server(progress("p", 2))).toMatchObject({ toClient: [], notes: ["unwanted"] });

    const b = call(talk, 2, "b", { progressToken: "p" });
    expect(b.params._meta.progressToken).not.toBe("p");
    talk.client(retry(3, round, [accepted("a")], { meta: { progressToken: "q" } }));
    expect(talk.server(progress("p", 3))).toMatchObject({ toClient: [progress("q", 3)], related: [3] });
    expect(talk.server(progress(b.params._meta.progressToken, 1))).toMatchObject({
      toClient: [progress("p", 1)],
      related: [2],
    });
    for (const { id } of [a, b]) talk.server(response(id, text("a")));
    talk.expectSettled();
  });

  test("a log goes only to an open request that asked for its level", () => {
    const talk = openDown();
    const log = (level) => notification("message", { level, data: "x" });
    const logging = (id, level) =>
      talk.client(stateless(id, "tools/call", { name: "t" }, { [key("logLevel")]: level })).toServer;
    const quiet = call(talk, 1);
    expect(talk.server(log("emergency"))).toMatchObject({ toClient: [], notes: ["unwanted"] });

    const [setWarning, warned] = logging(2, "warning");
    expect(setWarning).toMatchObject({ method: "logging/setLevel", params: { level: "warning" } });
    const [severe] = logging(3, "error");
    expect(severe.method).toBe("tools/call");
    expect(talk.server(log("notice")).toClient).toEqual([]);
    expect(talk.server(log("warning"))).toMatchObject({ toClient: [log("warning")], related: [2] });
    expect(talk.server(log("error"), { relatedRequestId: severe.id }).related).toEqual([3]);
    expect(talk.server(log("error"), { relatedRequestId: quiet.id }).toClient).toEqual([]);

    const [setDebug, verbose] = logging(4, "debug");
    expect(talk.server(response(setWarning.id, {})).notes).toEqual([]);
    expect(talk.server(failure(setDebug.id, -32603))).toMatchObject({ toClient: [], notes: ["loss"] });
    for (const { id } of [quiet, warned, severe, verbose]) talk.server(response(id, text("a")));
    talk.expectSettled();
  });

  test("a server that does not log is given no level", () => {
    const { toServer } = openDown({ offers: { tools: {} } }).client(
      stateless(1, "tools/list", {}, { [key("logLevel")]: "info" }),
    );
    expect(toServer).toMatchObject([{ method: "tools/list" }]);
  });

  test("cancelling the retry cancels the server's one request", () => {
    const talk = openDown();
    const sent = call(talk, 1, "t", { progressToken: 1 });
    talk.client(retry(2, ask(talk, 1, form("a")).toClient[0], [accepted("a")]));
    expect(talk.client(cancel(1)).toServer).toEqual([]);
    expect(talk.client(cancel(2, "bored")).toServer).toEqual([cancel(sent.id, "bored")]);
    talk.expectSettled();
  });

  test("a cancellation that crossed input_required ends the call and its question", () => {
    const talk = openDown();
    const sent = call(talk, 1);
    ask(talk, 1, form("a"));
    expect(talk.client(cancel(1, "bored")).toServer).toEqual([cancel(sent.id, "bored"), failure(1, -32603, "bored")]);
    talk.expectSettled();
  });

  test("once its id has been used again, a cancellation no longer means the round", () => {
    const talk = openDown();
    call(talk, 1);
    ask(talk, 1, form("a"));
    talk.client(stateless(1, "server/discover"));
    expect(talk.client(cancel(1))).toMatchObject({ toServer: [], notes: ["unwanted"] });
  });
});

describe("changes", () => {
  const offers = { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true, listChanged: true } };
  const listen = (talk, id, notifications) => talk.client(stateless(id, "subscriptions/listen", { notifications }));
  const acknowledged = (id, notifications) => notification("subscriptions/acknowledged", { notifications, ...tag(id) });

  test("each stream gets the list changes that it asked for and the server offers", () => {
    const talk = openDown({ offers });
    expect(listen(talk, "a", { toolsListChanged: true, promptsListChanged: true }).toClient).toEqual([
      acknowledged("a", { toolsListChanged: true }),
    ]);
    listen(talk, "b", { toolsListChanged: true, resourcesListChanged: false });
    const changed = talk.server(notification("tools/list_changed"));
    expect(changed.toClient).toEqual(["a", "b"].map((id) => notification("tools/list_changed", tag(id))));
    expect(changed.related).toEqual(["a", "b"]);
    expect(talk.server(notification("resources/list_changed"))).toMatchObject({ toClient: [], notes: ["unwanted"] });
    expect(talk.bridge.unanswered).toBe(0);
    talk.client(cancel("a"));
    expect(talk.server(notification("tools/list_changed")).related).toEqual(["b"]);
    expect(talk.close().toClient).toEqual([response("b", typed({}, tag("b")._meta))]);
    talk.expectSettled();
  });

  test("streams share a resource's subscription, which ends with the last of them", () => {
    const talk = openDown({ offers });
    const updated = (uri) => talk.server(notification("resources/updated", { uri })).related;
    const [good, bad] = listen(talk, "a", { resourceSubscriptions: ["a://x", "a://bad", "a://x"] }).toServer;
    expect(good).toEqual(request(2, "resources/subscribe", { uri: "a://x" }));
    expect(talk.server(response(good.id, {})).toClient).toEqual([]);
    expect(updated("a://x")).toEqual([]);
    expect(talk.server(failure(bad.id, -32002))).toMatchObject({
      toClient: [acknowledged("a", { resourceSubscriptions: ["a://x"] })],
      toServer: [],
      notes: ["loss"],
    });
    expect(listen(talk, "b", { resourceSubscriptions: ["a://x"] })).toMatchObject({
      toClient: [acknowledged("b", {})],
      toServer: [],
    });

    expect(["a://x", "a://x/part", "a://xy", "a://bad"].map(updated)).toEqual([["a", "b"], ["a", "b"], [], []]);
    expect(talk.client(cancel("a")).toServer).toEqual([]);
    const [unsubscribe] = talk.client(cancel("b")).toServer;
    expect(unsubscribe).toMatchObject({ method: "resources/unsubscribe", params: { uri: "a://x" } });
    talk.server(response(unsubscribe.id, {}));
    talk.expectSettled();
  });

  test("what the server does not offer is a reported loss", () => {
    const talk = openDown({ offers: { resources: { subscribe: false } } });
    const notifications = { resourceSubscriptions: ["a://b"], toolsListChanged: true, promptsListChanged: false };
    const { toClient, notes } = talk.client(stateless(1, "subscriptions/listen", { notifications }));
    expect(toClient[0].params.notifications).toEqual({});
    expect(notes).toEqual(
      ["resourceSubscriptions", "toolsListChanged"].map((at) => `loss /params/notifications/${at}`),
    );
  });

  test("a subscription to a folder covers what lies in it", () => {
    const talk = openDown({ offers });
    talk.server(response(listen(talk, "a", { resourceSubscriptions: ["a://x/"] }).toServer[0].id, {}));
    expect(talk.server(notification("resources/updated", { uri: "a://x/part" })).related).toEqual(["a"]);
  });

  test("one request about a resource is open at a time", () => {
    const talk = openDown({ offers });
    const [subscribe] = listen(talk, "a", { resourceSubscriptions: ["a://x"] }).toServer;
    expect(talk.client(cancel("a")).toServer).toEqual([]);
    const [unsubscribe] = talk.server(response(subscribe.id, {})).toServer;
    expect(listen(talk, "b", { resourceSubscriptions: ["a://x"] })).toMatchObject({ toClient: [], toServer: [] });
    expect(talk.server(response(unsubscribe.id, {}))).toMatchObject({
      toClient: [],
      toServer: [{ method: "resources/subscribe" }],
    });
  });

  test("resources need the capability, and have a limit", () => {
    const filter = { resourceSubscriptions: ["a://x", "a://y"] };
    expect(listen(openDown({ offers: { resources: {} } }), 1, filter).toClient).toEqual([acknowledged(1, {})]);
    expect(listen(openDown({ maxOpenCalls: 1 }), 1, filter).toClient[0].error.message).toMatch("maxOpenCalls is 1");
  });

  test("the completion of a URL elicitation is a reported loss", () => {
    expect(openDown().server(notification("elicitation/complete", { elicitationId: "e" }))).toMatchObject({
      toClient: [],
      notes: ["loss"],
    });
  });
});
