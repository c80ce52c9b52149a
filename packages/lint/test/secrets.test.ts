import { createLinter, Secrets } from "@mcp-schema/lint";
import { lintText } from "@mcp-schema/lint/read";
import { describe, expect, test } from "vitest";
import { client, handshake, jsonl, OLD, request, response, server } from "./read/lines.js";

const mask = (text) => new Secrets().mask(text);

describe("a credential that is written as one", () => {
  test.each([
    '{"githubToken":"§"}',
    '{"passwd": "§"}',
    '{"passphrase":"one \\" § two"}',
    '{"apiKeys":["a","§"]}',
    JSON.stringify(JSON.stringify({ client_secret: "§" })),
    "{'api_key': '§'}",
    'API_KEY="§"',
    "export STRIPE_KEY=§",
    "SECRET_KEY_BASE = §",
    "password: one § two",
    "  token: §",
    "Authorization: Bearer §",
    "Cookie: a=b; c=§",
    "X-Team-Key: §",
    "https://a.example/b?sv=1&sig=§&x=1",
    "https://a.example/b?X-Amz-Signature=§",
    "redirect=%2Fa%3Faccess_token%3D§",
    "postgres://me:§@db/a",
    "serve --api-key § --port 1",
    '["--token", "§"]',
    "curl -u me:§",
    '{"name":"DB_PASS","value":"§"}',
    "password: \x1b[32m'§'\x1b[39m",
    '{"adminToken":"§"}',
    "DEVELOPER_TOKEN=§",
    "https://a.example/?page_access_token=§",
    '{"db_pass":"§"}',
    "Server=a;Pwd=§;",
    '{"jwt":"§"}',
    '{"API Key":"§"}',
    '{"private_key_pem":"§"}',
    '{"passwordConfirm":"§"}',
    "Incorrect API key provided: §§",
    "using token §§",
    "<password>§§</password>",
    "token => §",
    "Basic §§==",
    "https://§§@a.example/b",
    "https://a.example/?code=§§",
    "?a=1&amp;sig=§",
    "?a=1\\u0026sig=§",
    "?to=a%3Fsig%3D§",
    "hf_§§§§",
    "failed with ghp_§0123456789",
    "-----BEGIN PRIVATE KEY-----\nMIIE§\nMIIE§\n-----END PRIVATE KEY-----",
  ])("is masked in %j, which keeps its length", (form) => {
    const text = form.replaceAll("§", "Zq7xWv9k");
    expect(mask(text)).not.toContain("Zq7");
    expect(mask(text)).toHaveLength(text.length);
  });

  test.each([
    '{"progressToken":"abcdef123","progress_token":123456,"maxTokens":100000,"nextPageToken":"abcdef123"}',
    '{"sort_key":"abcdef123","key":"abcdef123","token_type":"abcdef123","secret":true,"tokenizer":"abcdef123"}',
    '{"password":{"type":"string"},"required":["password","token"]}',
    "/params/arguments/api_key: expected string",
    'Bearer resource_metadata="https://a.example/b"',
    "X-Token-Limit: 4096",
    "Open this for authorization: https://a.example/auth?response_type=code&client_id=abc123&code_challenge=abcdef1234567890abc&state=abcdef123",
    "Access-Control-Allow-Credentials: true",
    '{"pwd":"/home/user1","auth":"oauth","pass":"first","compass":"north123","syncToken":"abcdef123"}',
    '{"properties":{"password":"string"}}',
    "Uses Bearer authentication, or Basic authentication",
    "the progress token: abcdef123 is unknown",
    "-----END PRIVATE KEY-----\nand then the server stopped",
  ])("is not seen in %s", (text) => expect(mask(text)).toBe(text));
});

describe("a credential that was seen before", () => {
  const secret = 'pa/ss "wörd"+1';
  test.each([
    ["as it is", secret],
    ["in JSON within JSON", JSON.stringify(JSON.stringify(secret)).slice(3, -3)],
    ["as other writers escape it", String.raw`pa\/ss \u0022w\u00F6rd\u0022\u002B1`],
    ["in a pointer", secret.replace("/", "~1")],
    ["cut short", "pa/ss…"],
  ])("is masked %s", (_how, text) => {
    const secrets = new Secrets();
    secrets.read({ arguments: { password: secret } });
    expect(secrets.mask(`got <${text}>`)).toMatch(/^got <[*"]+…?>$/);
  });

  test("may be the default in a schema, whose other words stay", () => {
    const secrets = new Secrets();
    secrets.read({ api_key: { type: "string", description: "From the console", default: "Zq7xWv9k" } });
    expect(secrets.mask("string, From the console, Zq7xWv9k")).toBe("string, From the console, ********");
  });

  test("may be a part of an object of credentials, whose names and schema stay", () => {
    const secrets = new Secrets();
    secrets.read({ credentials: { user: "someone", key: "Zq7xWv9k" }, auth: { pass: "Zq7xWv9j" } });
    secrets.read({ password: { type: "string", pattern: "^[a-z0-9]+$", $ref: "#/$defs/Word1" } });
    const rest = "someone ^[a-z0-9]+$ #/$defs/Word1";
    expect(secrets.mask(`Zq7xWv9k Zq7xWv9j ${rest}`)).toBe(`******** ******** ${rest}`);
  });

  test("may be in a key, which a pointer escapes", () => {
    const secrets = new Secrets();
    secrets.read({ "db://me:Zq7xWv9k@a": 1 });
    expect(secrets.mask("/db:~1~1me:Zq7xWv9k@a")).toBe("/db:~1~1me:********@a");
  });

  test("leaves the name of a password that is the word itself", () => {
    const text = '/params/password {"password":"password"}';
    expect(mask(text)).toBe('/params/password {"password":"********"}');
  });

  test("hides no common word if it is short, and no path that starts alike", () => {
    const secrets = new Secrets();
    secrets.read({ token: "list", APP_CREDENTIALS: "/home/someone/project/key.json" });
    const text = "tools/list in /home/someone/project/log.txt";
    expect(secrets.mask(`${text}, got "list"`)).toBe(`${text}, got "****"`);
  });

  test("is masked in JSON that stays JSON", () => {
    expect(new Secrets().maskJson({ token: "Zq7xWv9k", list: [1, { Zq7xWv9k: "a Zq7xWv9k" }] })).toEqual({
      token: "********",
      list: [1, { "********": "a ********" }],
    });
  });
});

test("an argument that breaks its schema is masked in the finding that quotes it", () => {
  const inputSchema = { type: "object", properties: { api_key: { type: "string", pattern: "^k-" } } };
  const linesWith = (key) => [
    ...handshake(),
    client(request(1, "tools/list")),
    server(response(1, { tools: [{ name: "a", description: "Does a.", inputSchema }] })),
    client(request(2, "tools/call", { name: "a", arguments: { api_key: key } })),
    server(response(2, { content: [{ type: "text", text: "done" }] })),
  ];
  for (const key of ["Zq7", "Zq7xWv9k", "Zq7x Wv9k".repeat(50)]) {
    const linter = createLinter(OLD);
    for (const findings of [
      lintText(jsonl(...linesWith(key))).findings,
      linesWith(key).flatMap((line) => linter.push(line)),
    ]) {
      expect(findings.map(({ message }) => message).join()).toMatch(/api_key.*got "\*{3}/);
      expect(JSON.stringify(findings)).not.toMatch(/Zq7|Wv9/);
    }
  }
});

// Quadratic time would take minutes for any of these.
test.each([
  'token":[',
  'token":"',
  "password: ",
  "\\",
  "://a:",
  '"value":"',
  "a",
  "sk-",
  "eyJ",
  "--token ",
  "token ",
  "pwd=",
  'auth":[',
])("a long run of %j is masked to its end", (part) => {
  const secrets = new Secrets();
  secrets.hide(`${"a".repeat(200)}b`);
  expect(secrets.mask(`${part.repeat(200_000 / part.length)}"]\n API_KEY=Zq7xWv9k`)).not.toContain("Zq7");
});
