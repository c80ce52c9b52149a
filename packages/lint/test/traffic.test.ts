import { createLinter } from "@mcp-schema/lint";
import { checkPortability } from "@mcp-schema/tools";
import { describe, expect, it } from "vitest";
import { answer, ask, brief, client, handshake, lint, listing, NEW, OLD, server, tool } from "./support.js";

const bare = (lines) => lines.map(({ message }) => ({ message }));
const within = (connection, lines) => lines.map((line) => ({ ...line, connection }));
const oldListing = (name) => [
  ...handshake({ tools: {} }),
  client.request(1, "tools/list"),
  server.result(1, { tools: [tool(name)] }),
];

describe("without a revision or senders", () => {
  it.each([
    [OLD, oldListing("a b")],
    [NEW, listing(tool("a b"))],
    [OLD, [client.request(1, "tools/list"), server.result(1, { tools: [tool("a b")] })]],
  ])("the findings are those of %s with the senders given", (revision, lines) => {
    expect(lint(undefined, bare(lines))).toEqual(lint(revision, lines));
    expect(lint(revision, lines)).toHaveLength(1);
  });

  it("each connection has its own revision", () => {
    const lines = [...within("a", oldListing("a")), ...within("b", [ask(1, "tools/list"), answer(1, { tools: [] })])];
    expect(new Set(lint(undefined, lines).map(({ index }) => index))).toEqual(new Set([6]));
  });

  it("findings wait for the line that settles the revision", () => {
    const linter = createLinter();
    const [initialize, result] = handshake();
    delete initialize.message.params.clientInfo;
    expect(linter.push(initialize)).toEqual([]);
    expect(linter.push(result)).toMatchObject([{ rule: "schema", index: 0 }]);
  });

  it("a connection of an unknown version is said to go unchecked, and stops no other", () => {
    const future = JSON.parse(JSON.stringify(handshake()).replaceAll(OLD, "2099-01-01"));
    expect(brief(undefined, [...within("a", future), ...oldListing("a b")])).toEqual([
      "1 message-checked",
      "7 tool-name-characters /result/tools/0/name",
    ]);
  });

  it("a gap keeps its place among the lines that wait", () => {
    const linter = createLinter();
    const [initialize, , initialized] = handshake();
    linter.push(initialize);
    linter.skip({ from: "server", id: 0 });
    expect([...linter.push(initialized), ...linter.end()]).toEqual([]);
  });

  it("`from` names the sender of the lines that name none", () => {
    expect(brief(OLD, bare([client.request(1, "tools/list")]), { from: "server" })).toEqual([
      "0 method-direction /method",
    ]);
  });
});

it.each([
  ["at once", oldListing("a b"), "tool-name-characters", 4],
  ["by a later line", [client.request(1, "tools/list"), ...handshake()], "initialize-first", 0],
  ["at the end", handshake().slice(0, 1), "initialize-answered", 0],
  [
    "on a view's channel",
    [server.request(1, "ui/resource-teardown", {}), client.request(1, "ui/initialize", {})],
    expect.stringContaining("apps"),
    0,
  ],
])("a finding that is revealed %s carries the mark of its own line", (_, lines, rule, index) => {
  const linter = createLinter();
  const findings = [...lines.flatMap((line, at) => linter.push(line, { at })), ...linter.end()];
  expect(findings).toContainEqual(expect.objectContaining({ rule, index, mark: { at: index } }));
});

it("holds listed tools to the limits of `hosts`", () => {
  expect(lint(OLD, oldListing("a.b"), { hosts: ["vscode"] })).toMatchObject([
    { rule: "host/vscode/name-characters", index: 4, link: expect.stringContaining("https://") },
  ]);
});

it("holds all the pages of a listing to a limit on the whole list, also past an empty cursor", () => {
  const page = (id, nextCursor) => {
    const tools = Array.from({ length: 15 }, (_, index) => tool(`t${id}_${index}`, { inputSchema }));
    return [client.request(id, "tools/list"), server.result(id, { tools, nextCursor })];
  };
  const inputSchema = { type: "object", properties: { a: { type: "string" } }, additionalProperties: false };
  const expected = checkPortability([...page(1)[1].message.result.tools, ...page(2)[1].message.result.tools], {
    hosts: ["anthropic-strict"],
  });
  const findings = lint(OLD, [...page(1, ""), ...page(2)], { hosts: ["anthropic-strict"] });
  expect(expected.length).toBeGreaterThan(1);
  expect(findings.map(({ message }) => message)).toEqual(expected.map(({ message }) => message));
});

it("counts the server's name where a host puts it before a tool's", () => {
  const lines = oldListing("t".repeat(40));
  expect(brief(OLD, lines, { hosts: ["cursor"] })).toEqual([]);
  lines[1] = server.result(0, { ...lines[1].message.result, serverInfo: { name: "s".repeat(40), version: "1" } });
  expect(brief(OLD, lines, { hosts: ["cursor"] })).toEqual([expect.stringContaining("name-too-long-with-server")]);
});

it("masks a credential that a finding quotes", () => {
  const [first, ...rest] = oldListing("is s3cr3t-token");
  const findings = lint(OLD, [{ ...first, headers: { Authorization: "Bearer s3cr3t-token" } }, ...rest]);
  expect(findings.at(-1).message).toContain("is ************");
});

it("takes options in place of the revision", () => {
  const rulesWith = (options) => {
    const linter = createLinter(options);
    return [...linter.push({ message: { jsonrpc: "2.0", id: 1, method: 5 } }), ...linter.end()].map(({ rule }) => rule);
  };
  expect([rulesWith({}), rulesWith({ off: ["schema"] })]).toEqual([["schema"], []]);
});
