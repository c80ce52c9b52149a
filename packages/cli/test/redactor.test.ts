import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeHeaderValue } from "@mcp-schema/2026-07-28/http";
import { expect, test } from "vitest";
import { Redactor } from "../src/connection/redactor.js";
import { targetOf } from "../src/connection/target.js";
import { execute, folder, NEW } from "./helpers.js";
import { scriptedHandler, serve } from "./servers/index.js";

const LOCAL = "http://127.0.0.1/mcp";
const redactorOf = (given) =>
  targetOf([], given.startsWith("http") ? { url: given } : { url: LOCAL, header: [given] }).redactor;

test.each([
  ["Authorization: Bearer letmein", "letmein"],
  [`Authorization: Basic ${btoa("me:letmein")}`, "letmein"],
  ["X-Api-Key: letmein", "letmein"],
  ["X-Team-Key: letmein", "letmein"],
  ["X-Custom: Bearer letmein", "letmein"],
  ["X-Custom: 9f86d081884c7d65", "9f86d081884c7d65"],
  ["X-Custom: sk-letmein-please", "sk-letmein-please"],
  ["Cookie: theme=dark; shop=a1b2c3", "a1b2c3"],
  [`${LOCAL}?key=letmein`, "letmein"],
  [`${LOCAL}?u=9f86d081884c7d65`, "9f86d081884c7d65"],
  [`${LOCAL}/9f86d081884c7d65`, "9f86d081884c7d65"],
  ["http://me:letmein@127.0.0.1/mcp", "letmein"],
  ["http://letmein@127.0.0.1/mcp", "letmein"],
])("%s holds a credential", (given, value) => {
  expect(redactorOf(given).hide(`<${value}>`)).toBe("<REDACTED>");
});

test.each([
  ["X-Org-Id: 100", "100"],
  ["X-Max-Tokens: 4096", "4096"],
  ["X-Toolsets: issues", "list_issues"],
  ["X-Toolsets: repos,pull_requests", "repos,pull_requests"],
  ["X-Region: europe-west1", "europe-west1"],
  ["X-Api-Version: 2024-01-01", "2024-01-01"],
  ["Cookie: theme=dark; shop=a1b2c3", "dark"],
  [`${LOCAL}?org=acme`, "https://acme.example.com/login?org=acme"],
  ["http://admin:letmein@127.0.0.1/mcp", "admin"],
])("%s leaves %s alone in messages and sentences", (given, text) => {
  expect([redactorOf(given).hide(text), redactorOf(given).hideQuoted(text)]).toEqual([text, text]);
});

test("any header's value is hidden as a header", () => {
  const redactor = redactorOf("X-Org: acme");
  expect(redactor.hideQuoted('X-Org: acme, {"x-org":"acme"}, acme')).toBe(
    'X-Org: REDACTED, {"x-org":"REDACTED"}, acme',
  );
  const frame = { from: "server", bytes: Buffer.from('"acme"'), headers: { "mcp-echo": "acme", "mcp-name": "acme" } };
  expect(redactor.hideFrame(frame)).toEqual({ ...frame, headers: { "mcp-echo": "REDACTED", "mcp-name": "acme" } });
});

test("a header that mirrors a credential still agrees with its message", () => {
  const frameOf = (text) => ({ bytes: Buffer.from(text), headers: { "Mcp-Param-Note": encodeHeaderValue(text) } });
  expect(new Redactor(["letmein"]).hideFrame(frameOf("é letmein"))).toEqual(frameOf("é REDACTED"));
});

test("a setting in a header or the URL changes no saved list, recording or verdict", async () => {
  const limit = { type: "integer", maximum: 100 };
  const tools = [
    { name: "list_issues", description: "Lists.", inputSchema: { type: "object", properties: { limit } } },
  ];
  const url = `${await serve(scriptedHandler(NEW, { tools }))}?format=json`;
  const check = (...args) =>
    execute(["check", "--url", url, "-H", "X-Org-Id: 100", "-H", "X-Toolsets: issues", ...args]);
  expect((await check("--save", "tools.json", "--out", "run.jsonl")).status).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, "tools.json"), "utf8")).tools).toEqual(tools);
  expect((await execute(["lint", "run.jsonl"])).status).toBe(0);
  limit.maximum = 50;
  expect((await check("--against", "tools.json")).status).toBe(1);
});

test.each([
  ["as it is", "a/b+c=123", "<a/b+c=123>", "<REDACTED>"],
  ["escaped in JSON", "a/b+c=123", String.raw`"a\/b\u002Bc\u003d123"`, '"REDACTED"'],
  ["escaped twice", 'a"b/c-123', JSON.stringify(JSON.stringify('a"b/c-123')), String.raw`"\"REDACTED\""`],
  ["in a URL", "a/b+c=123", "?k=a%2Fb%2bc%3D123", "?k=REDACTED"],
  ["as a number", "123456", '{"n":123456}', '{"n":0}'],
  ["as a number, but not within one", "12345678", '{"n":123456789}', '{"n":123456789}'],
  ["short, as a word only", "prod", String.raw`product\nprod`, String.raw`product\nREDACTED`],
  ["cut short", "0123456789abcdef", '"key 0123456…"', '"key REDACTED…"'],
])("a secret is hidden %s", (_name, secret, text, hidden) => {
  expect(new Redactor([secret]).hideQuoted(text)).toBe(hidden);
});
