import { createLinter } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { call, empty, initialize, initialized, initializeResult, log, posted } from "./messages.js";
import { answer, brief, client, handshake, lint, NEW, OLD, server, tool } from "./support.js";

const within = (connection, lines) => lines.map((line) => ({ ...line, connection }));

describe("connection", () => {
  it("lints interleaved connections apart, and counts their lines together", () => {
    const lines = (capabilities) => [...handshake(capabilities), client.request(1, "tools/list")];
    const second = within("b", lines({ prompts: {} }));
    const mixed = within("a", lines({ tools: {} })).flatMap((line, index) => [line, second[index]]);
    expect(brief(OLD, mixed)).toEqual(["7 request-needs-server-capability /method"]);
  });

  it('tells 1, "1", 0, "" and none apart', () => {
    expect(
      brief(
        NEW,
        [1, "1", 0, "", undefined].flatMap((name) => within(name, [call(1)])),
      ),
    ).toEqual([]);
    expect(brief(NEW, within(0, [call(1), call(1)]))).toEqual(["1 request-id-unique-in-flight /id"]);
  });

  it("ends each of them, in the order of the lines", () => {
    const lines = [...within("a", [log("info")]), ...within("b", [initialize]), ...within("a", [initialize])];
    expect(brief(OLD, lines).slice(-2)).toEqual(["1 initialize-answered", "2 initialize-answered"]);
  });

  it("refuses a name of another type, and blames nothing for the lost line", () => {
    const lines = [...within("a", [call(1)]), ...within({}, [answer(1, empty)]), ...within("a", [call(1)])];
    expect(brief(NEW, lines)).toEqual(["1 schema"]);
  });
});

describe("a version before 2025-11-25", () => {
  const opening = (protocolVersion, capabilities = { tools: {} }) => [
    initialize,
    server.result(0, { ...initializeResult.message.result, protocolVersion, capabilities }),
    initialized,
  ];
  const listed = (definition) => [client.request(1, "tools/list"), server.result(1, { tools: [definition] })];
  const batch = (...lines) => ({ from: lines[0].from, message: lines.map(({ message }) => message) });
  const levels = (version, lines) => lint(OLD, [...opening(version), ...lines]).map(({ level }) => level);
  const versions = ["2024-11-05", "2025-03-26", "2025-06-18", OLD];

  it.each([
    ["a space in a tool's name", listed(tool("a b")), [[], [], [], ["should"]]],
    ["an underscore in _meta", [client.request(1, "ping", { _meta: { _a: 1 } })], [[], [], ["must"], ["must"]]],
    ["no version header", [posted(client.request(1, "ping"))], [[], [], ["must"], ["must"]]],
    [
      "no Accept",
      [
        posted(client.notify("x"), {
          accept: undefined,
          "content-type": "application/json",
          "mcp-protocol-version": "",
        }),
      ],
      [[], ["must"], ["must", "must"], ["must", "must"]],
    ],
    ["an undeclared feature", [client.request(1, "prompts/list")], [["should"], ["should"], ["must"], ["must"]]],
    [
      "undeclared completions",
      [
        client.request(1, "completion/complete", {
          ref: { type: "ref/prompt", name: "a" },
          argument: { name: "a", value: "" },
        }),
      ],
      [[], ["should"], ["must"], ["must"]],
    ],
    ["an unknown elicitation", [server.notify("elicitation/complete", { elicitationId: "e" })], [[], [], [], ["must"]]],
    ["a batch", [batch(client.request(1, "ping"), client.request(2, "ping"))], [["must"], [], ["must"], ["must"]]],
    ["a cancellation of nothing", [client.notify("cancelled", {})], [["must"], ["must"], ["must"], ["must"]]],
    ["a tool without a schema", listed({ name: "a" }), [["must"], ["must"], ["must"], ["must"]]],
  ])("judges %s by the version that the handshake settled on", (_, lines, expected) => {
    expect(versions.map((version) => levels(version, lines))).toEqual(expected);
  });

  it("checks each message of a batch, at its place", () => {
    const lines = [
      batch(client.request(1, "ping"), client.request(2, "tools/call", { name: 5 })),
      batch(server.error(2, -32602), server.result(1, { a: 1 })),
      { from: "client", message: [] },
      { from: "client", message: [5] },
    ];
    expect(brief(OLD, [...opening("2025-03-26"), ...lines])).toEqual([
      "3 schema /1/params/name",
      "4 ping-result-empty /1/result/a",
      "5 schema",
      "6 schema /0",
    ]);
  });

  it("keeps initialize out of a batch", () => {
    expect(brief(OLD, [batch(initialize)], { version: "2025-03-26" })).toContain("0 schema /0");
  });

  it("is taken from the header, or from the option, where there is no handshake", () => {
    const ping = client.request(1, "ping", { _meta: { _a: 1 } });
    expect(brief(OLD, [ping])).toHaveLength(1);
    expect(brief(OLD, [ping], { version: "2025-03-26" })).toEqual([]);
    expect(brief(OLD, [posted(ping, { "mcp-protocol-version": "2025-03-26" })])).toEqual([]);
  });

  it("is the one that the client asked for, until the server answers", () => {
    const asking = client.request(0, "initialize", { ...initialize.message.params, protocolVersion: "2025-03-26" });
    expect(
      brief(OLD, [asking, client.request(1, "ping", { _meta: { _a: 1 } }), initializeResult, initialized]),
    ).toEqual([]);
  });

  it("is refused as an option where it is unknown, or the revision has no handshake", () => {
    expect(() => createLinter(OLD, { version: "2025-01-01" })).toThrow(/cannot be linted as/);
    expect(() => createLinter(NEW, { version: "2025-03-26" })).toThrow(/cannot be linted as/);
  });
});
