import { call, httpSession, marked, mirroring, modern, posted, replied, withInput } from "../messages.js";
import { answer, client, declaring, key, listing, NEW, OLD, server } from "../support.js";
import { rule } from "./table.js";

const errorWithStatus = ([code, status]) => [replied(server.error(1, code), status)];
const sending = (header) => (value) => [modern(call(1), { [header]: value })];
const mirrored = ([s, sent]) => [...mirroring, modern(call(1, { arguments: { s } }), { "Mcp-Param-S": sent })];

export const httpCases = [
  rule(
    "http-accept-both",
    "",
    (accept, r) => [posted(r.request(1, "x/y"), { accept })],
    [undefined, "", "application/json", "text/event-stream"],
    ["Text/Event-Stream;q=0.5, application/json"],
  ),
  rule(
    "http-accept-both",
    "",
    (headers, r) => [{ ...r.request(1, "x/y"), headers }],
    [{ "Content-Type": "application/json", "Mcp-Method": "x/y" }],
    [{ "Mcp-Method": "x/y" }],
  ),
  rule(
    "http-response-content-type",
    "",
    (type, r) => [replied(r.result(1), 200, { "Content-Type": type })],
    ["text/plain", "", undefined],
    ["application/json; charset=utf-8", "text/event-stream"],
  ),
  rule(
    "http-notification-status",
    "",
    (replyStatus) => [{ ...client.notify("x"), replyStatus }],
    [200, 204],
    [202, 400, undefined],
  ),
  rule(
    "http-protocol-version-present",
    "",
    (version, r) => [...r.open(), posted(r.request(1, "x/y"), { "mcp-protocol-version": version })],
    [undefined, ""],
    [OLD],
  ),
  rule(
    "http-protocol-version-negotiated",
    "",
    (version) => [...httpSession, posted(client.notify("x"), { "mcp-protocol-version": version })],
    ["2025-06-18"],
    [OLD, undefined],
  ),
  rule(
    "http-invalid-version-rejected",
    "",
    ([version, status]) => [
      posted(client.request(1, "ping"), { "mcp-protocol-version": version }),
      replied(server.result(1), status),
    ],
    [["1", 200]],
    [
      ["1", 400],
      ["1", 404],
      ["1", 401],
      [OLD, 200],
    ],
  ),
  rule(
    "http-session-id-characters",
    "",
    (id) => [replied(server.result(1), 200, { "mcp-session-id": id })],
    ["a b", "é", ""],
    ["!~", undefined],
  ),
  rule(
    "http-session-id-echoed",
    "",
    (id) => [...httpSession, posted(client.notify("x"), { "mcp-session-id": id })],
    ["s2", "", undefined],
    ["s1"],
  ),
  rule("http-no-session-id", "", (id) => [replied(answer(1), 200, { "mcp-session-id": id })], ["s"], [undefined]),
  rule(
    "http-error-status-400",
    "",
    errorWithStatus,
    [
      [-32020, 200],
      [-32021, 200],
      [-32022, 500],
    ],
    [
      [-32020, 400],
      [-32603, 200],
    ],
  ),
  rule(
    "http-missing-meta-status-400",
    "",
    ([capabilities, status]) => [call(1, {}, declaring(capabilities)), replied(server.error(1, -32602), status)],
    [[undefined, 200]],
    [
      [undefined, 400],
      [undefined, 401],
      [{}, 200],
    ],
  ),
  rule(
    "http-method-not-found-status-404",
    "",
    errorWithStatus,
    [[-32601, 200]],
    [
      [-32601, 404],
      [-32602, 200],
    ],
  ),
  rule(
    "http-sse-unbuffered",
    "",
    (value) => [replied(answer(1), 200, { "Content-Type": "text/event-stream", "X-Accel-Buffering": value })],
    [undefined, "yes"],
    ["No"],
  ),

  rule(
    "x-mcp-header-token",
    "/x-mcp-header",
    (name) => listing(withInput({ a: marked("string", name) })),
    ["", "A B"],
    ["A-b"],
  ),
  rule(
    "x-mcp-header-unique",
    "/b/x-mcp-header",
    (name) => listing(withInput({ a: marked("string", "A"), b: marked("string", name) })),
    ["a"],
    ["B"],
  ),
  rule(
    "x-mcp-header-primitive-type",
    "/x-mcp-header",
    (type) => listing(withInput({ a: marked(type, "A") })),
    ["number"],
    ["boolean", ["string", "null"]],
  ),
  rule(
    "x-mcp-header-reachable",
    "/x-mcp-header",
    (a) => listing(withInput({ a })),
    [{ items: marked("string", "A") }],
    [{ properties: { b: marked("string", "A") } }],
  ),
  rule(
    "http-protocol-version-matches-body",
    "",
    sending("MCP-Protocol-Version"),
    [OLD],
    [NEW, ` ${NEW}`, "", undefined],
  ),
  rule(
    "http-protocol-version-matches-body",
    "",
    (version) => [modern(call(1, {}, { [key("protocolVersion")]: version }), { "MCP-Protocol-Version": OLD })],
    [NEW],
    [undefined],
  ),
  rule("http-method-header-present", "", sending("Mcp-Method"), [undefined, ""], ["x"]),
  rule("http-method-header-matches", "", sending("Mcp-Method"), ["Tools/Call"], ["tools/call", undefined]),
  rule(
    "http-method-header-matches",
    "",
    (method) => [posted(client.notify("x"), { "Mcp-Method": method })],
    ["x"],
    ["notifications/x", undefined],
  ),
  rule("http-name-header-present", "", sending("Mcp-Name"), [undefined, ""], ["b"]),
  rule("http-name-header-matches", "", sending("Mcp-Name"), ["b"], ["a", "=?base64?YQ==?=", undefined]),
  rule(
    "http-param-header-present",
    "",
    mirrored,
    [
      ["x", undefined],
      ["x", ""],
      ["", undefined],
    ],
    [
      ["", ""],
      [null, undefined],
    ],
  ),
  rule(
    "http-param-header-omitted",
    "",
    mirrored,
    [
      [undefined, "x"],
      [null, "null"],
    ],
    [
      ["x", "x"],
      [null, undefined],
    ],
  ),
  rule(
    "http-param-header-matches",
    "",
    mirrored,
    [
      ["x", "y"],
      [true, "True"],
    ],
    [
      [true, "true"],
      [42, "42.0"],
    ],
  ),
  rule(
    "http-param-integer-safe",
    "/arguments/s",
    mirrored,
    [
      [2 ** 53, "1"],
      [-(2 ** 53), "1"],
    ],
    [[2 ** 53 - 1, "1"]],
  ),
  rule("http-unsafe-value-encoded", "", mirrored, [["é", "é"]], [["é", "=?base64?w6k=?="]]),
  rule("http-encoded-value-well-formed", "", mirrored, [["é", "=?base64?w6k?="]], [["é", "=?base64?w6k=?="]]),
  rule(
    "http-bad-headers-rejected",
    "/error/code",
    ([name, code]) => [...sending("Mcp-Name")(name), server.error(1, code)],
    [
      ["b", 1],
      [undefined, 1],
    ],
    [
      ["b", -32020],
      ["a", 1],
    ],
  ),
];
