import { readFileSync } from "node:fs";
import { PROBE_RULES } from "@mcp-schema/lint/internal";
import { describe, expect, test } from "vitest";
import { check, cli, read, verdict } from "./checking.js";
import { NEW, OLD } from "./helpers.js";
import { scriptedHandler, sdkHandler, serve } from "./servers/index.js";
import { refuse, scripted } from "./servers/script.mjs";

const json = (reply, status: number, body: object) =>
  reply.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));

/** A sound server, but for the requests that `fault` answers itself. */
function serveWith(version: string, fault, options = {}, overrides = {}) {
  const sound = scriptedHandler(version, overrides);
  return serve((...args) => fault(...args) || sound(...args), options);
}

describe.each([OLD, NEW])("in %s", (version) => {
  test.each([
    ["is served", () => false, 1, "must", "DNS rebinding"],
    ["gets 400", ({ headers }, reply) => headers.origin && reply.writeHead(400).end(), 0, "should", "403"],
    [
      "is served unless the Host is foreign too",
      ({ headers }, reply) => !headers.host.startsWith("127.") && reply.writeHead(403).end(),
      0,
      "should",
      "check of Host",
    ],
    [
      "is served if it agrees with the Host",
      ({ headers: { origin, host } }, reply) => origin && origin !== `http://${host}` && reply.writeHead(403).end(),
      1,
      "must",
      "DNS rebinding",
    ],
  ])("a foreign Origin that %s", async (_name, fault, expected, level, words) => {
    const { status, findings } = await check("--url", await serveWith(version, fault, { checksOrigin: false }));
    expect([status, findings]).toMatchObject([
      expected,
      [{ rule: "http-origin-refused", level, file: "<probe>", message: expect.stringContaining(words) }],
    ]);
  });

  test("a GET that gets 404", async () => {
    const url = await serveWith(version, ({ method }, reply) => method === "GET" && reply.writeHead(404).end());
    expect((await check("--url", url)).found).toEqual([`${version === OLD ? "must" : "should"} http-get-answered`]);
  });

  test("a redirect is a warning, and the probes follow it", async () => {
    const fault = ({ url }, reply) => url === "/mcp" && reply.writeHead(307, { Location: "/mcp/" }).end();
    const { found, findings } = await check("--url", await serveWith(version, fault, { checksOrigin: false }));
    expect(found).toEqual(["should http-no-redirect", "must http-origin-refused"]);
    expect(findings[0].message).toMatch(/307.*\/mcp\/$/);
  });
});

test("a fault that both revisions have is told once, can be turned off, and stays out of the recording", async () => {
  const url = await serve(await sdkHandler("dual", "json"), { checksOrigin: false });
  expect((await check("--out", "open.jsonl", "--url", url)).found).toEqual(["must http-origin-refused"]);
  expect((await verdict("lint", "open.jsonl")).found).toEqual([]);
  expect((await check("--off", "http-origin-refused", "--url", url)).status).toBe(0);
});

test("no probe follows a redirect to another origin", async () => {
  const origins = [];
  const other = await serveWith(OLD, ({ headers }) => void origins.push(headers.origin), { checksOrigin: false });
  const { found, stderr } = await check(
    "--url",
    await serve((_, reply) => reply.writeHead(307, { Location: other }).end()),
  );
  expect([found, origins.filter(Boolean)]).toEqual([["should http-no-redirect"], []]);
  expect(stderr).toMatch(/Not tried:.*the probes of the endpoint/);
});

test("a server that takes one request at a time", async () => {
  const open = [];
  const fault = (_, reply, message) => {
    if (!/probe-[234]$/.test(message?.id)) return false;
    if (open.push(reply) === 3) for (const [at, each] of open.entries()) json(each, at > 0 ? 409 : 200, {});
    return true;
  };
  expect((await check("--url", await serveWith(OLD, fault))).found).toEqual(["should http-concurrent-requests"]);
});

test("the manual lists each of this command's own rules", () => {
  const manual = readFileSync(new URL("../../../docs/command/check.md", import.meta.url), "utf8");
  expect(PROBE_RULES.filter((rule) => !manual.includes(`\`${rule}\``))).toEqual([]);
});

test("a probe that is turned away is named as not tried", async () => {
  const url = await serveWith(OLD, ({ method }, reply) => method === "GET" && reply.writeHead(429).end());
  expect(await check("--url", url)).toMatchObject({ found: [], stderr: expect.stringMatching(/Not tried:.*a GET/) });
});

test.each([
  [200, "", ["must http-notification-status"]],
  [400, "", ["should http-post-succeeds", "must http-notification-accepted"]],
  [202, "Accepted", ["should http-notification-accepted"]],
])("a notification that gets %i and the body %j", async (status, body, found) => {
  const url = await serveWith(
    OLD,
    (_, reply, message) => message && !("id" in message) && reply.writeHead(status).end(body),
  );
  expect((await check("--url", url)).found).toEqual(found);
});

describe("a session", () => {
  function serveSessions({ unknown = 404, deleted = 200, ended = 404 }) {
    const sessions = new Map();
    return serveWith(OLD, ({ method, headers }, reply, message) => {
      const id = headers["mcp-session-id"];
      if (message?.method === "initialize") {
        reply.setHeader("Mcp-Session-Id", `zq7-session-${sessions.size}`);
        return void sessions.set(`zq7-session-${sessions.size}`, 200);
      }
      const status = sessions.get(id) ?? unknown;
      if (status !== 200) return reply.writeHead(status).end();
      if (method === "DELETE" && deleted === 200) sessions.set(id, ended);
      return method === "DELETE" && reply.writeHead(deleted).end();
    });
  }

  test.each([
    [{}, []],
    [{ deleted: 405 }, []],
    [{ deleted: 500 }, ["should http-delete-answered"]],
    [{ unknown: 400 }, ["should http-session-not-found"]],
    [{ ended: 400 }, ["must http-session-not-found"]],
    [{ ended: 200 }, ["must http-session-not-found"]],
  ])("with the statuses %j", async (statuses, expected) => {
    const { found, findings } = await check("--url", await serveSessions(statuses));
    expect(found).toEqual(expected);
    expect(JSON.stringify(findings)).not.toContain("zq7");
  });
});

describe("a request that stands alone", () => {
  const key = (name: string) => `io.modelcontextprotocol/${name}`;
  const served = (reply, message) => json(reply, 200, scripted(NEW, { anyVersion: true })(message));

  test.each([
    ["no Mcp-Method header", (headers) => !headers["mcp-method"], "http-bad-headers-rejected"],
    ["Mcp-Method contradicts", (headers) => headers["mcp-method"] === "TOOLS/LIST", "http-bad-headers-rejected"],
    ["no MCP-Protocol-Version", (headers) => !headers["mcp-protocol-version"], "http-bad-headers-rejected"],
    [
      "MCP-Protocol-Version contradicts",
      (headers, { _meta }) => headers["mcp-protocol-version"] === NEW && _meta?.[key("protocolVersion")] > NEW,
      "http-bad-headers-rejected",
    ],
    [
      "MCP-Protocol-Version contradicts",
      (headers) => headers["mcp-protocol-version"] === OLD,
      "http-bad-headers-rejected",
    ],
    ['no "_meta"', (_, { _meta }) => !_meta, "missing-request-meta-rejected"],
    [
      "clientCapabilities",
      (_, { _meta }) => _meta && !_meta[key("clientCapabilities")],
      "missing-request-meta-rejected",
    ],
  ])("is refused if it has a fault: %s", async (words, isOverlooked, rule) => {
    const fault = ({ headers }, reply, message) =>
      /list|discover/.test(message?.method) && isOverlooked(headers, message.params) && served(reply, message);
    const { status, findings } = await check("--url", await serveWith(NEW, fault));
    expect([status, findings]).toMatchObject([1, [{ rule, message: expect.stringContaining(words) }]]);
  });

  test("may be refused for the version in its header before its body is read", async () => {
    const fault = ({ headers: { "mcp-protocol-version": requested = NEW } }, reply, message) =>
      requested !== NEW &&
      json(reply, 400, { jsonrpc: "2.0", id: message.id, ...refuse(-32022, { requested, supported: [NEW] }) });
    expect(await check("--url", await serveWith(NEW, fault))).toMatchObject({ status: 0, found: [] });
  });

  test("whose body has another version than its header is not refused for that version", async () => {
    const fault = ({ headers }, reply, message) => {
      const version = message?.params?._meta?.[key("protocolVersion")];
      return version > NEW && headers["mcp-protocol-version"] === NEW && json(reply, 400, scripted(NEW)(message));
    };
    expect((await check("--url", await serveWith(NEW, fault))).found).toEqual(["should http-refusal-has-error"]);
  });

  test("for a method that the server lacks shows nothing of its headers, and the summary says so", async () => {
    const fault = (_, reply, message) =>
      message?.method === "prompts/get" && json(reply, 404, { jsonrpc: "2.0", id: message.id, ...refuse(-32601) });
    const { stdout } = await cli("check", "--format", "json", "--url", await serveWith(NEW, fault));
    expect(JSON.parse(stdout)).toMatchObject({
      findings: [],
      files: [{ notTried: expect.stringContaining("no Mcp-Name header") }],
    });
  });

  test.each([
    [
      "the wrong error",
      (reply, id) => json(reply, 400, { jsonrpc: "2.0", id, ...refuse(-32602) }),
      "must http-bad-headers-rejected /error/code",
    ],
    [
      "the wrong status",
      (reply, id) => json(reply, 200, { jsonrpc: "2.0", id, ...refuse(-32020) }),
      "must http-error-status-400",
    ],
    ["no error", (reply) => reply.writeHead(400).end(), "should http-refusal-has-error"],
  ])("is not refused with %s for a missing Mcp-Name", async (_name, answer, finding) => {
    const fault = ({ headers }, reply, message) =>
      message?.params?.name && !headers["mcp-name"] && answer(reply, message.id);
    expect((await check("--url", await serveWith(NEW, fault))).found).toEqual([finding]);
  });

  test("is reported as served, whatever else is wrong with the result", async () => {
    const fault = ({ headers }, reply, message) =>
      message && !headers["mcp-method"] && json(reply, 200, { jsonrpc: "2.0", id: message.id, result: {} });
    expect((await check("--url", await serveWith(NEW, fault))).found).toEqual([
      "must http-bad-headers-rejected /result",
    ]);
  });

  test("does not end the server", async () => {
    let isDown = false;
    const fault = (incoming, _, message) => {
      isDown ||= message?.method === "server/discover" && !message.params._meta;
      return isDown && incoming.socket.destroy();
    };
    expect((await check("--url", await serveWith(NEW, fault))).findings).toMatchObject([
      { rule: "request-answered", message: expect.stringContaining('from a request with no "_meta" on') },
    ]);
  });

  test("need not name its client", async () => {
    const fault = (_, reply, { id, params: { _meta } = {} } = {}) =>
      _meta && !_meta[key("clientInfo")] && json(reply, 400, { jsonrpc: "2.0", id, ...refuse(-32602) });
    expect((await check("--url", await serveWith(NEW, fault))).found).toEqual(["must client-info-optional"]);
  });

  test("is not served for a removed method", async () => {
    const url = await serveWith(NEW, () => false, {}, { ping: () => ({ result: { resultType: "complete" } }) });
    expect((await check("--url", url)).found).toEqual(["should unknown-method-refused"]);
  });

  test("is acknowledged first if it subscribes", async () => {
    const fault = (_, reply, message) => {
      if (message?.method !== "subscriptions/listen") return false;
      const params = { _meta: { [key("subscriptionId")]: message.id } };
      const changed = JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed", params });
      return reply.writeHead(200, { "Content-Type": "text/event-stream" }).write(`data: ${changed}\n\n`) || true;
    };
    const url = await serveWith(NEW, fault, {}, { capabilities: { tools: { listChanged: true } } });
    expect((await check("--url", url)).findings).toMatchObject([
      { level: "must", message: expect.stringMatching(/acknowledg.*a subscription to list changes/) },
    ]);
  });

  test("calls no tool without --exercise", async () => {
    const methods = new Set();
    await check(
      "--out",
      "alone.jsonl",
      "--url",
      await serveWith(NEW, (_, __, message) => void methods.add(message?.method)),
    );
    expect([methods.has("tools/call"), read("alone.jsonl")]).toEqual([false, expect.not.stringContaining("probe")]);
  });
});

describe("a server that wants a sign-in", () => {
  const WELL_KNOWN = "/.well-known/oauth-protected-resource";
  const metadata = (resource: string) => ({ resource, authorization_servers: ["https://login.example"] });

  async function refusal(challengeOf, documentsOf) {
    const requests = [];
    const url = await serve((incoming, reply) => {
      requests.push(incoming);
      const { origin } = new URL(url);
      const [challenge, document] = [challengeOf(origin), documentsOf(origin)[incoming.url]];
      if (typeof document === "string") return reply.writeHead(302, { Location: document }).end();
      if (document) return json(reply, 200, document);
      reply.writeHead(incoming.url === "/mcp" ? 401 : 404, challenge && { "WWW-Authenticate": challenge }).end();
    });
    const { status, stderr } = await cli("check", "--url", url, "--header", "X-Api-Key: zq7-old-key");
    expect(status).toBe(2);
    expect(requests.filter(({ url, headers }) => url !== "/mcp" && headers["x-api-key"])).toEqual([]);
    return stderr;
  }
  const naming = (origin) => `Bearer resource_metadata="${origin}/meta"`;

  test.each([
    ["no challenge", () => undefined, () => ({}), /no WWW-Authenticate.*no protected-resource metadata/],
    ["a challenge that leads nowhere", naming, () => ({}), /OAuth, there is no protected-resource metadata at \/meta/],
    ["a relative address", () => naming(""), () => ({}), /no absolute URL/],
    [
      "another origin as its resource",
      naming,
      () => ({ "/meta": metadata("https://a.example/mcp") }),
      /"resource".*not this endpoint/,
    ],
    [
      "another path as its resource",
      () => "Bearer",
      (origin) => ({ [WELL_KNOWN]: metadata(`${origin}/mc`) }),
      /not this endpoint/,
    ],
    [
      "no authorization server",
      naming,
      (origin) => ({ "/meta": { resource: origin } }),
      /OAuth, its metadata names no "authorization_servers"/,
    ],
  ])("with %s is told so", async (_name, challenge, documents, words) => {
    expect(await refusal(challenge, documents)).toMatch(words);
  });

  test.each([
    [naming, "/meta"],
    [() => "Bearer", `${WELL_KNOWN}/mcp`],
    [() => "Bearer", WELL_KNOWN],
  ])("with sound metadata gets no more than the refusal, case %#", async (challenge, path) => {
    expect(await refusal(challenge, (origin) => ({ [path]: metadata(`${origin}/mcp`) }))).not.toContain("For clients");
  });

  test("sends this command to no other origin", async () => {
    let requests = 0;
    const other = await serve((_, reply) => reply.end(`${++requests}`));
    expect(
      await refusal(
        () => naming(other),
        () => ({}),
      ),
    ).toContain("another origin");
    expect(await refusal(naming, () => ({ "/meta": other }))).toContain("another origin");
    expect(requests).toBe(0);
  });
});
