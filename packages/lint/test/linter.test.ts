import { forVersion, McpSchemaError, UnsupportedRevisionError } from "@mcp-schema/all";
import { createLinter, rules } from "@mcp-schema/lint";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { counted, empty } from "./messages.js";
import { scenarios } from "./scenarios.js";
import { answer, ask, brief, client, handshake, lint, NEW, OLD, server, tool } from "./support.js";

describe("createLinter", () => {
  it("refuses an unsupported revision and an unknown rule", () => {
    expect(() => createLinter("2025-06-18")).toThrow(UnsupportedRevisionError);
    expect(() => createLinter(OLD, { off: ["no-such-rule"] })).toThrow(McpSchemaError);
    expect(() => createLinter(OLD, { off: "schema" })).toThrow(McpSchemaError);
  });

  it("takes a rule of the other revision in `off`", () => {
    expect(brief(OLD, handshake(), { off: ["server-info-present"] })).toEqual([]);
  });

  it("keeps judging the reaction to a fault whose own rule is off", () => {
    const url = { mode: "url", message: "", url: "https://a.example", elicitationId: "e" };
    const lines = [
      ...handshake({}, { elicitation: {} }),
      server.request(1, "elicitation/create", url),
      client.result(1, { action: "cancel" }),
    ];
    expect(brief(OLD, lines, { off: ["elicitation-mode-declared"] })).toEqual([
      "4 undeclared-elicitation-mode-rejected /result",
    ]);
  });

  it("does not bring back `schema` for a specific rule that is off", () => {
    expect(brief(OLD, [client.request(null, "ping")], { off: ["request-id-string-or-integer"] })).toEqual([]);
  });
});

describe("push", () => {
  const cyclic = { jsonrpc: "2.0" };
  cyclic.params = cyclic;
  const ping = client.request(1, "ping");

  it.each([
    ["no object", null],
    ["a sender that is neither side", { ...ping, from: "host" }],
    ["no message", { from: "client" }],
    ["JSON text", { from: "client", message: JSON.stringify(ping.message) }],
    ["a batch", { from: "client", message: [ping.message] }],
    ["an empty message", { from: "client", message: {} }],
    ["a cycle", { from: "client", message: cyclic }],
    ["a bigint", client.request(1n, "ping")],
    ["an unsafe id", client.request(2 ** 53, "ping")],
    ["deep nesting", client.request(1, "ping", { a: JSON.parse(`${"[".repeat(5000)}${"]".repeat(5000)}`) })],
    [
      "a throwing getter",
      { from: "client", message: Object.defineProperty({}, "id", { enumerable: true, get: () => JSON.parse("") }) },
    ],
    ["headers as text", { ...ping, headers: "Accept: */*" }],
    ["a header that is a number", { ...ping, headers: { "content-length": 5 } }],
    ["a status as text", { ...ping, replyStatus: "202" }],
  ])("reports %s as `schema` and carries on", (_, line) => {
    const findings = lint(OLD, [line, client.request(2, "ping"), server.result(2, { a: 1 })]);
    expect(findings[0]).toMatchObject({ rule: "schema", level: "must", index: 0 });
    expect(findings.at(-1)).toMatchObject({ rule: "ping-result-empty", index: 2 });
  });

  it("does not blame the response to a request that it could not read", () => {
    expect(brief(OLD, [...handshake(), { from: "client", message: [ping.message] }, server.result(1)])).toEqual([
      "3 schema",
    ]);
  });

  it("takes records and a Headers object", () => {
    const message = forVersion(NEW).ListToolsRequest.fromValue(ask(1, "tools/list").message);
    const headers = new Headers({ accept: "application/json, text/event-stream", "mcp-protocol-version": NEW });
    expect(brief(NEW, [{ from: "client", message, headers }])).toEqual(["0 http-method-header-present"]);
  });

  it("is not misled by later changes to a pushed message", () => {
    const linter = createLinter(OLD);
    const request = client.request(1, "tasks/get", { taskId: "a" });
    linter.push(request);
    request.message.params.taskId = "b";
    const times = { createdAt: "2026-01-01T00:00:00Z", lastUpdatedAt: "2026-01-01T00:00:00Z" };
    expect(linter.push(server.result(1, { taskId: "a", status: "working", ttl: null, ...times }))).toEqual([]);
  });

  it("shortens and escapes text from the traffic, and escapes pointers", () => {
    const name = `~/\u001b[2J${"x".repeat(500)}`;
    const [finding] = lint(OLD, [client.request(1, "ping", { _meta: { [name]: 1 } })]);
    expect(finding.pointer).toBe(`/params/_meta/~0~1${name.slice(2)}`);
    expect(finding.message).toContain("\\u001b");
    expect(finding.message.length).toBeLessThan(250);
  });

  it("reports one rule at most 100 times on a line", () => {
    const _meta = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`_${index}`, 1]));
    expect(lint(OLD, [client.request(1, "ping", { _meta })])).toHaveLength(100);
  });

  it("survives any damage to the scenarios, and reports it safely", () => {
    const ids = new Set(rules.map(({ id }) => id));
    const replacement = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, "\u001b\n", "__proto__", { toString: 1 }, [null]),
    );
    const damage = fc.array(fc.tuple(fc.nat(), replacement), { minLength: 1, maxLength: 3 });
    const places = (value) =>
      typeof value === "object" && value
        ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
        : [];
    fc.assert(
      fc.property(fc.constantFrom(...Object.values(scenarios).flat()), damage, ([, revision, original], changes) => {
        const lines = structuredClone(original);
        const all = places(lines);
        for (const [position, value] of changes) Reflect.set(...all[position % all.length], structuredClone(value));
        const isSafe = ({ rule, index, message }) => ids.has(rule) && index < lines.length && !/\p{Cc}/u.test(message);
        expect(lint(revision, lines).filter((finding) => !isSafe(finding))).toEqual([]);
      }),
      { seed: 6, numRuns: 2000 },
    );
  });
});

describe("a finding that rests on a listing", () => {
  const messageAfter = (ttlMs) => {
    const listed = answer(1, { tools: [tool("a", counted)], ttlMs, cacheScope: "public" });
    const [finding] = lint(NEW, [ask(1, "tools/list"), listed, ask(2, "tools/call", { name: "a" }), answer(2, empty)]);
    expect(finding).toMatchObject({ rule: "tool-output-present", level: "must" });
    return finding.message;
  };

  it("says that the tool may have changed, if the listing was stale on arrival", () => {
    expect(messageAfter(0)).toContain("may have changed since");
    expect(messageAfter(1)).not.toContain("may have changed since");
  });
});

describe("extensions", () => {
  const wholeNumber = {
    "~standard": {
      version: 1,
      vendor: "test",
      validate: (value) => (Number.isInteger(value.n) ? { value } : { issues: [{ message: "no", path: ["n"] }] }),
    },
  };
  const requests = { "com.example/double": { from: "client", params: wholeNumber, result: wholeNumber } };

  it.each([OLD, NEW])("are checked in %s once they are given", (revision) => {
    const extensions = [forVersion(revision).defineExtension({ id: "com.example/sums", requests })];
    const lines = (n) => [ask(1, "com.example/double", { n }), answer(1, { n })];
    expect(brief(revision, lines("1"))).toEqual([]);
    expect(brief(revision, lines(1), { extensions })).toEqual([]);
    expect(brief(revision, lines("1"), { extensions })).toEqual([
      "0 schema /params/n",
      "1 result-matches-request /result/n",
    ]);
  });

  it("are used only in their own revision, where that is left to be found", () => {
    const extensions = [forVersion(NEW).defineExtension({ id: "com.example/sums", requests })];
    expect(brief(undefined, [ask(1, "com.example/double", { n: "1" })], { extensions })).toEqual([
      "0 schema /params/n",
    ]);
    expect(brief(undefined, handshake(), { extensions })).toEqual([]);
  });

  it("are a list", () => {
    expect(() => createLinter(NEW, { extensions: true })).toThrow(/is a list/);
  });
});

describe("a transcript without its start", () => {
  const call = ask(5, "tools/call", { name: "a" });
  const progress = server.notify("progress", { progressToken: "p", progress: 1 });

  it("leaves a doubtful fault to end()", () => {
    const linter = createLinter(NEW);
    expect([call, progress].flatMap((line) => linter.push(line))).toEqual([]);
    expect(linter.end()).toMatchObject([{ rule: "progress-token-known", index: 1 }]);
    expect(linter.end()).toEqual([]);
  });

  it("drops it once an earlier request shows itself", () => {
    expect(brief(NEW, [call, progress, answer(4)])).toEqual([]);
    expect(brief(NEW, [call, progress, answer("f3a"), answer(5, { content: [] })])).toEqual([]);
    expect(brief(NEW, [progress, call])).toEqual([]);
  });

  it("still blames an id that cannot be an earlier one", () => {
    expect(brief(NEW, [progress, call, answer(6)])).toEqual(["2 response-id-matches-request /id"]);
    expect(brief(NEW, [ask("abc", "tools/list"), answer("ABC")])).toEqual(["1 response-id-matches-request /id"]);
  });
});

describe("a long session", () => {
  it("remembers every counted id, and blames nothing that it has forgotten", () => {
    const linter = createLinter(OLD);
    const push = (...lines) => lines.flatMap((line) => linter.push(line)).map(({ rule }) => rule);
    const found = push(...handshake(), client.request("slow", "ping"));
    for (let id = 1; id <= 21_000; id++)
      found.push(...push(client.request(id, "ping", { _meta: { progressToken: id } }), server.result(id)));
    expect(found).toEqual([]);
    expect(push(server.result(1), server.notify("progress", { progressToken: 1, progress: 1 }))).toEqual([]);
    expect(push(server.result("slow", { a: 1 }), client.request(1, "ping"))).toEqual([
      "ping-result-empty",
      "request-id-unique-in-session",
    ]);
  });
});
