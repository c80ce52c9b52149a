import { createLinter } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import {
  call,
  counted,
  empty,
  httpSession,
  initialize,
  initialized,
  initializeResult,
  listen,
  log,
  modern,
  needsInput,
  oldCall,
  on,
  posted,
  progress,
  replied,
} from "./messages.js";
import { answer, ask, brief, client, discovery, handshake, lint, listing, NEW, OLD, server, tool } from "./support.js";

const cut = (line) => ({ ...line, message: JSON.stringify(line.message).slice(0, 30) });

/** The rules that fire, where a line of the form `{ gap }` is skipped. */
function withGaps(revision, lines) {
  const linter = createLinter(revision);
  const findings = lines.flatMap((line) => (line.gap ? (linter.skip(line.gap) ?? []) : linter.push(line)));
  return [...findings, ...linter.end()].map(({ index, rule }) => `${index} ${rule}`);
}

describe("an unreadable line", () => {
  const after = [
    initialized,
    client.request(1, "tools/list"),
    server.result(1, { tools: [] }),
    server.request(1, "ping"),
  ];

  it.each([
    ["cut short", cut(initializeResult), "1 schema"],
    ["from nobody", { ...initializeResult, from: "sever" }, "1 schema"],
    ["from the other side", { ...initializeResult, from: "client" }, "1 response-id-matches-request /id"],
    ["no object", 5, "1 schema"],
  ])("is the one finding when the initialize result is %s", (_, line, expected) => {
    expect(brief(OLD, [initialize, line, ...after])).toEqual([expected]);
  });

  it("is not held to the headers of the side that it wrongly names", () => {
    const [first, second, third] = httpSession;
    const findings = lint(OLD, [first, { ...second, from: "client" }, third]);
    expect(findings).toMatchObject([{ index: 1, message: expect.stringContaining('"from" may be wrong') }]);
  });

  it("may have been the request that a response, progress or a cancellation names", () => {
    const lines = [progress("p", 1), client.notify("cancelled", { requestId: 7 }), answer(7, empty)];
    expect(brief(NEW, [...discovery({ tools: {} }), cut(call(7)), ...lines])).toEqual(["2 schema"]);
  });

  it("excuses nothing if it is stray text, which no peer reads", () => {
    const banner = { from: "server", message: "Listening." };
    expect(brief(OLD, [initialize, banner, initialized])).toContain("2 initialized-notification-order /method");
  });

  it("is no line with null for what it does not know", () => {
    const unset = { headers: null, status: null, replyStatus: null, inResponseTo: null, connection: null };
    expect(
      brief(
        OLD,
        handshake().map((line) => ({ ...line, ...unset })),
      ),
    ).toEqual([]);
  });
});

describe("skip", () => {
  const fromServer = { gap: { from: "server" } };
  const opened = [...handshake({ tools: {}, logging: {} })];
  const setLevel = [client.request(1, "logging/setLevel", { level: "error" }), server.result(1)];

  it.each([
    ["the response that frees an id", NEW, [call(1), fromServer, call(1)]],
    ["a changed list", NEW, [...listing(tool("a", counted)), fromServer, call(1), answer(1, empty)]],
    ["an acknowledgement", NEW, [listen(1), fromServer, on(1, "tools/list_changed")]],
    ["a lower log level", OLD, [...opened, ...setLevel, { gap: { from: "client" } }, log("info")]],
    ["the end of the handshake", OLD, [initialize, initializeResult, { gap: {} }, client.request(1, "x/y")]],
    ["a request before discovery", NEW, [{ gap: {} }, ...discovery(), progress("p", 1)]],
    ["the answer to initialize", OLD, [initialize, { gap: { id: 0 } }]],
    ["another round", NEW, [call(1), needsInput(1, { requestState: "x" }), fromServer, call(2, { requestState: "y" })]],
  ])("may stand for %s", (_, revision, lines) => {
    expect(withGaps(revision, lines)).toEqual([]);
    expect(
      withGaps(
        revision,
        lines.filter(({ gap }) => !gap),
      ),
    ).toHaveLength(1);
  });

  it("leaves in no doubt what the missing message cannot have changed, and takes no index", () => {
    const listed = listing(tool("a", counted));
    const result = answer(1, empty);
    expect(withGaps(NEW, [...listed, call(1), { gap: { from: "client" } }, result])).toEqual(["3 tool-output-present"]);
    const prompts = ask(2, "prompts/list");
    expect(withGaps(NEW, [...listed, call(1), prompts, { gap: { id: 2 } }, result])).toEqual(["4 tool-output-present"]);
  });

  it("holds a result to the method of a request that was cut", () => {
    const gap = { from: "client", id: 1, method: "tools/call" };
    expect(withGaps(OLD, [...opened, { gap }, server.result(1, {})])).toEqual(["3 result-matches-request"]);
  });

  it("touches only the connection that it names, or else all", () => {
    const lines = (gap) => [{ ...call(1), connection: "a" }, { gap }, { ...call(1), connection: "a" }];
    expect(withGaps(NEW, lines({ connection: "b" }))).toEqual(["1 request-id-unique-in-flight"]);
    expect(withGaps(NEW, lines({ connection: "a" }))).toEqual([]);
    expect(withGaps(NEW, lines({}))).toEqual([]);
  });
});

describe("what HTTP leaves no line for", () => {
  const tracked = (id, params = {}) => call(id, params, { progressToken: "p" });
  const reused = ["1 progress-token-unique /params/_meta/progressToken"];

  it("a broken stream frees the token for the same call", () => {
    expect(brief(NEW, [modern(tracked(1)), modern(tracked(2))])).toEqual([]);
    expect(brief(NEW, [modern(tracked(1)), modern(tracked(2, { arguments: { a: 1 } }))])).toEqual(reused);
    expect(brief(NEW, [tracked(1), tracked(2)])).toEqual(reused);
  });

  it("but not in a session, whose streams can be resumed", () => {
    const sent = (id) => posted(oldCall(id, { _meta: { progressToken: "p" } }), { "mcp-protocol-version": OLD });
    expect(brief(OLD, [sent(1), sent(2)])).toEqual(reused);
  });

  it("a request that was turned away may be sent again as it was", () => {
    const ping = client.request(1, "ping");
    expect(brief(OLD, [...handshake(), { ...ping, replyStatus: 401 }, ping, server.result(1)])).toEqual([]);
  });

  it("an unanswered initialize is reported with the status that came back", () => {
    expect(lint(OLD, [{ ...initialize, replyStatus: 401 }])[0].message).toContain("only HTTP status 401");
  });

  it("an ended session is refused without a look at the request's id", () => {
    const lines = [call(1), replied(server.error(null, 1), 404)];
    expect(brief(OLD, [...handshake({ tools: {} }), ...lines])).toEqual([]);
    expect(brief(NEW, lines)).toEqual(["1 error-response-has-id /id"]);
  });
});

describe("a line with the wrong sender", () => {
  it.each([0, 2])("is one finding, as line %i of the handshake", (index) => {
    const lines = handshake({ tools: {} }).map((line, at) => (at === index ? { ...line, from: "server" } : line));
    expect(brief(OLD, [...lines, oldCall(1)])).toEqual([`${index} method-direction /method`]);
  });

  it("does not pass for the answer to initialize", () => {
    expect(brief(OLD, [initialize, { ...initialize, from: "server" }])).toContain("0 initialize-answered");
  });
});

it("does not blame a client for a page that it may have asked for in a gap", () => {
  const linter = createLinter(OLD);
  linter.push(client.request(1, "tools/list"));
  linter.push(server.result(1, { tools: [], nextCursor: "2" }));
  linter.skip({ from: "client" });
  linter.push(client.request(3, "tools/call", { name: "a" }));
  expect(linter.end()).toEqual([]);
});
