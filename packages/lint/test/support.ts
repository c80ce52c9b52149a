import { createLinter } from "@mcp-schema/lint";

export const OLD = "2025-11-25";
export const NEW = "2026-07-28";
export const key = (name) => `io.modelcontextprotocol/${name}`;

export function lint(revision, lines, options?) {
  const linter = createLinter(revision, options);
  return [...lines.flatMap((line) => linter.push(line)), ...linter.end()];
}

/** Every finding as "index rule pointer". */
export const brief = (revision, lines, options?) =>
  lint(revision, lines, options).map(({ index, rule, pointer }) => `${index} ${rule} ${pointer}`.trim());

function peer(from) {
  const line = (members) => ({ from, message: { jsonrpc: "2.0", ...members } });
  return {
    request: (id, method, params?) => line({ id, method, params }),
    notify: (name, params?) => line({ method: `notifications/${name}`, params }),
    result: (id, result = {}) => line({ id, result }),
    error: (id, code, data?) => line({ id, error: { code, message: "No.", data } }),
  };
}

export const client = peer("client");
export const server = peer("server");

const info = { name: "test", version: "1" };
const someFeature = { experimental: { weather: {} } };

/** The three lines that open a 2025-11-25 session. */
export const handshake = (serverCapabilities = someFeature, capabilities = {}) => [
  client.request(0, "initialize", { protocolVersion: OLD, capabilities, clientInfo: info }),
  server.result(0, { protocolVersion: OLD, capabilities: serverCapabilities, serverInfo: info }),
  client.notify("initialized"),
];

/** A 2026-07-28 request. */
export const ask = (id, method, params = {}, meta = {}) =>
  client.request(id, method, {
    ...params,
    _meta: { [key("protocolVersion")]: NEW, [key("clientCapabilities")]: {}, [key("clientInfo")]: info, ...meta },
  });

/** A 2026-07-28 result. */
export const answer = (id, result = {}, meta = {}) =>
  server.result(id, {
    resultType: "complete",
    ...result,
    _meta: { [key("serverInfo")]: info, ...result._meta, ...meta },
  });

export const cacheable = { ttlMs: 0, cacheScope: "public" };
export const declaring = (capabilities) => ({ [key("clientCapabilities")]: capabilities });
export const tool = (name, rest = {}) => ({ name, inputSchema: { type: "object" }, ...rest });
export const structured = (value) => ({
  content: [{ type: "text", text: JSON.stringify(value) }],
  structuredContent: value,
});

/** The two lines of a 2026-07-28 tool listing. */
export const listing = (...tools) => [ask("list", "tools/list"), answer("list", { ...cacheable, tools })];

export const discovery = (capabilities = someFeature) => [
  ask("discover", "server/discover"),
  answer("discover", { ...cacheable, supportedVersions: [NEW], capabilities }),
];
