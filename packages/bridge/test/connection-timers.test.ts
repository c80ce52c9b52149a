import { describe, expect, test } from "vitest";
import {
  accepted,
  Conversation,
  cancel,
  failure,
  form,
  initialized,
  key,
  NEW,
  notification,
  OLD,
  openDown,
  openSame,
  openUp,
  request,
  response,
  stateless,
  text,
  typed,
} from "./conversation.js";

const NOTHING = { toClient: [], toServer: [] };
const timed = true;

describe("a round with no question", () => {
  function busy() {
    const talk = openUp({ timed });
    const [sent] = talk.client(request(1, "tools/call", { name: "t" })).toServer;
    expect(talk.server(response(sent.id, typed({ resultType: "input_required", requestState: "s" })))).toMatchObject(
      NOTHING,
    );
    return talk;
  }

  test("is retried after a pause", () => {
    const talk = busy();
    expect(talk.wait(249)).toMatchObject(NOTHING);
    const { toServer } = talk.wait(1);
    expect(toServer).toMatchObject([{ params: { requestState: "s" } }]);
    expect(talk.server(response(toServer[0].id, typed(text("a")))).toClient).toEqual([response(1, text("a"))]);
    talk.expectSettled();
  });

  test.each([
    ["cancelled", (talk) => talk.client(cancel(1))],
    ["closed", (talk) => talk.close()],
  ])("is not retried once %s", (_, end) => {
    const talk = busy();
    end(talk);
    expect(talk.wait(1000)).toMatchObject(NOTHING);
    talk.expectSettled();
  });
});

describe("the stream of list changes", () => {
  const open = () => openUp({ timed, offers: { tools: { listChanged: true } } });

  test("is opened again after a failure, ever more slowly, and the client is told to look again", () => {
    const talk = open();
    let [listen] = talk.opening.toServer;
    for (const pause of [500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]) {
      expect(talk.server(failure(listen.id, -32603, "HTTP 503")).notes).toEqual(["loss"]);
      expect(talk.wait(pause - 1)).toMatchObject(NOTHING);
      [listen] = talk.wait(1).toServer;
    }
    const params = { notifications: { toolsListChanged: true }, _meta: { [key("subscriptionId")]: listen.id } };
    expect(talk.server(notification("subscriptions/acknowledged", params)).toClient).toMatchObject([
      { method: "notifications/tools/list_changed" },
    ]);
    talk.server(response(listen.id, typed({}, params._meta)));
    expect(talk.wait(500).toServer).toMatchObject([{ method: "subscriptions/listen" }]);
  });

  test("is opened once, if a call comes before the timer", () => {
    const talk = open();
    talk.server(failure(talk.opening.toServer[0].id, -32603));
    expect(talk.client(request(1, "ping")).toServer).toHaveLength(1);
    expect(talk.wait(60_000)).toMatchObject(NOTHING);
  });

  test("stays closed if the server has no such method", () => {
    const talk = open();
    expect(talk.server(failure(talk.opening.toServer[0].id, -32601)).notes).toEqual(["loss"]);
    expect(talk.wait(60_000)).toMatchObject(NOTHING);
  });
});

describe("a question for the roots, with no call to carry it", () => {
  const roots = { roots: [{ uri: "file:///a" }] };
  const call = (id, params = {}) => stateless(id, "tools/call", { name: "t", ...params });
  function asked() {
    const talk = openDown({ timed });
    expect(talk.server(request(7, "roots/list"))).toMatchObject(NOTHING);
    return talk;
  }
  function answer(talk) {
    const { toClient, toServer } = talk.client(call(2));
    const { inputRequests, requestState } = toClient[0].result;
    const [name] = Object.keys(inputRequests);
    expect([inputRequests[name].method, toServer]).toEqual(["roots/list", []]);
    return talk.client(call(3, { inputResponses: { [name]: roots }, requestState }));
  }

  test("waits for the next call, which the server gets after the roots", () => {
    const talk = asked();
    talk.server(response(talk.client(stateless(1, "tools/list")).toServer[0].id, { tools: [] }));
    expect(talk.wait(60_000)).toMatchObject(NOTHING);
    expect(answer(talk).toServer).toEqual([response(7, roots)]);
    const [sent] = talk.wait(250).toServer;
    expect(talk.server(response(sent.id, text("a"))).toClient).toMatchObject([{ id: 3, result: text("a") }]);
    talk.expectSettled();
  });

  test("is waited for, if the call is what opens the connection", () => {
    const talk = new Conversation({ client: NEW, server: OLD, timed });
    const [handshake] = talk.client(call(1)).toServer;
    expect(talk.server(response(handshake.id, initialized())).toServer).toMatchObject([
      { method: "notifications/initialized" },
    ]);
    expect([talk.client(stateless(2, "tools/list")), talk.server(request(7, "roots/list"))]).toMatchObject([
      NOTHING,
      NOTHING,
    ]);
    expect(talk.wait(250)).toMatchObject({
      toClient: [{ id: 1, result: { resultType: "input_required" } }],
      toServer: [{ method: "tools/list" }],
    });
  });

  test("does not let a call run that is cancelled meanwhile", () => {
    const talk = asked();
    answer(talk);
    talk.client(cancel(3));
    expect(talk.wait(1000)).toMatchObject(NOTHING);
    talk.expectSettled();
  });

  test("is refused if the server holds a listing back for it", () => {
    const talk = asked();
    talk.client(stateless(1, "tools/list"));
    expect(talk.wait(5000).toServer).toMatchObject([{ id: 7, error: {} }]);
  });

  test("is forgotten once the server cancels it", () => {
    const talk = asked();
    talk.server(cancel(7));
    expect(talk.client(call(1)).toServer).toMatchObject([{ method: "tools/call" }]);
  });

  test("is the only kind that waits, and only for a client that has roots", () => {
    const { method, params } = form("a");
    expect(openDown({ timed }).server(request(7, method, params)).toServer).toMatchObject([{ id: 7, error: {} }]);
    expect(openDown({ timed, declares: {} }).server(request(7, "roots/list")).toServer[0].error.code).toBe(-32601);
  });
});

describe("a message that shares its line", () => {
  const line = (id, value = 'a } " \\') => JSON.stringify(response(id, text(value)));
  function calling() {
    const talk = openSame(OLD, { timed });
    for (const id of [1, 2]) talk.client(request(id, "tools/call", { name: "t" }));
    return talk;
  }

  test.each([
    [`Working... ${line(1)}`, [1]],
    [`${line(1)}done`, [1]],
    [`{"id": it's " {${line(2)}`, [2]],
    [line(1) + line(2), [1, 2]],
  ])("arrives from %s", (written, ids) => {
    const talk = calling();
    expect(talk.server(written)).toMatchObject({ ...NOTHING, notes: ["loss"] });
    expect(talk.wait(1000).toClient).toEqual(ids.map((id) => JSON.parse(line(id))));
  });

  test("fails its call if it is invalid", () => {
    const talk = calling();
    talk.server(`oops${JSON.stringify(response(1, { content: 1 }))}`);
    expect(talk.wait(1000).toClient).toMatchObject([{ id: 1, error: { code: -32603 } }]);
  });

  test.each([
    ["pass", { result: text("caf\ufffd") }],
    ["refuse", { error: { code: -32603 } }],
  ])("with bytes that are not UTF-8 is for the bridge to %s", (invalid, answer) => {
    const talk = openSame(OLD, { timed, invalid });
    talk.client(request(1, "tools/call", { name: "t" }));
    const { toClient } = talk.bridge.fromServer(Buffer.from(line(1, "café"), "latin1"));
    expect([...toClient, ...talk.wait(1000).toClient]).toMatchObject([answer]);
  });

  test("gives way to one on a line of its own", () => {
    const talk = calling();
    talk.server(`upstream said ${line(1, "logged")}`);
    expect(talk.server(line(1, "real")).toClient).toEqual([response(1, text("real"))]);
    expect(talk.wait(1000)).toMatchObject({ ...NOTHING, notes: [] });
  });

  test("may be a question, which is asked once even if the server's log repeats it", () => {
    const talk = calling();
    const [hidden, logged] = ["a", "b"].map((id) => request(id, "roots/list"));
    talk.server(`Working... ${JSON.stringify(hidden)}`);
    talk.server(`sending ${JSON.stringify(logged)}`);
    expect(talk.server(logged).toClient).toEqual([logged]);
    talk.client(response("b", { roots: [] }));
    expect(talk.wait(1000).toClient).toEqual([hidden]);
  });

  test("is not the client's own message in the server's log", () => {
    const talk = calling();
    talk.server(request(1, "elicitation/create", form("a").params));
    talk.client(response(1, accepted("b")));
    talk.server(`got ${JSON.stringify(response(1, accepted("b")))}`);
    talk.server(`got ${JSON.stringify(request(2, "tools/call", { name: "t", arguments: response(2, text("a")) }))}`);
    expect([talk.wait(1000).toClient, talk.bridge.unanswered]).toEqual([[], 2]);
  });
});
