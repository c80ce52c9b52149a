import { counted, empty, withInput } from "../messages.js";
import { client, server, structured, tool } from "../support.js";
import { called, listed, refused, rule, served } from "./table.js";

const search = withInput({ row: { type: "string" }, at: { format: "date" }, filter: { type: "object" } });
const withOutput = (properties) => tool("a", { outputSchema: { type: "object", properties } });
const page = (r, id, cursor, names, nextCursor?) =>
  served(r, "tools/list", { cursor }, { tools: names.map((name) => tool(name)), nextCursor }, id);
const templates = (r, ...list) =>
  served(
    r,
    "resources/templates/list",
    {},
    { resourceTemplates: list.map((uriTemplate) => ({ name: "t", uriTemplate })) },
    9,
  );

export const adviceCases = [
  rule(
    "tool-refused-arguments",
    "/error",
    ([args, code], r) => [...listed(r, search), ...refused(r, "tools/call", { name: "a", arguments: args }, code)],
    [
      [{ row: null }, -32602],
      [{ row: 1, filter: [] }, -32603],
      [{ at: "tomorrow" }, 0],
      [{ filter: "none" }, -32602],
    ],
    [
      [{ row: "7" }, -32602],
      [{ row: null }, -32601],
      // tool-argument-not-text has named it.
      [{ filter: "{}" }, -32602],
    ],
  ),
  rule(
    "tool-refused-arguments",
    "/result",
    ([row, isError], r) => [...listed(r, search), ...called(r, { ...empty, isError }, { arguments: { row } })],
    [[null, true]],
    [
      ["7", true],
      [null, false],
    ],
  ),
  rule(
    "refused-uri-fits-template",
    "/error",
    ([uri, code = -32602, between = []], r) => [
      ...templates(r, "a:{broken", "a://rows/{row}{?kind,age}", "a://files/{+path}.md"),
      ...between,
      ...refused(r, "resources/read", { uri }, code),
    ],
    [["a://rows/7"], ["a://rows/7?age=3&kind=a%20b"], ["a://files/a/b.md", -32002], ["a://rows/7", 0]],
    [
      ["a://rows/7/8"],
      ["a://files/a_md"],
      ["a://rows/7", -32601],
      ["a://rows/7", -32602, [server.notify("resources/list_changed")]],
    ],
  ),
  rule(
    "cursor-not-ignored",
    "/nextCursor",
    ([first, second, next], r) => [...page(r, 1, undefined, first, "2"), ...page(r, 2, "2", second, next)],
    [
      [["a"], ["a"], "2"],
      [["a", "b"], ["a", "b"], "fresh"],
    ],
    [
      [["a"], ["b"], "2"],
      [["a"], ["a", "b"], "3"],
      [[], [], "3"],
    ],
  ),
  rule(
    "next-page-requested",
    "1 /nextCursor",
    (rest, r) => [...page(r, 1, undefined, ["a"], "2"), ...rest(r)],
    [
      (r) => [r.request(2, "tools/call", { name: "a" })],
      (r) => page(r, 2, undefined, ["a"], "2"),
      (r) => [
        ...served(r, "prompts/list", {}, { prompts: [], nextCursor: "2" }, 2),
        r.request(3, "prompts/list", { cursor: "2" }),
      ],
    ],
    [
      () => [],
      () => [client.request(2, "ping")],
      (r) => [r.request(2, "tools/call", { name: "a" }), ...page(r, 3, "2", ["b"])],
      (r) => page(r, 2, undefined, ["a", "b"]),
    ],
  ),
  rule(
    "tool-output-matches-format",
    "/structuredContent/at",
    ([format, at], r) => [
      ...listed(r, withOutput({ at: { type: "string", format } })),
      ...called(r, structured({ at })),
    ],
    [
      ["date-time", "2026-03-01T09:30:00"],
      ["uuid", ""],
    ],
    [
      ["date-time", "2026-03-01T09:30:00+01:00"],
      ["date-time", 1],
      ["path", "?"],
    ],
  ),
  rule(
    "tool-format-known",
    "/format",
    (definition, r) => listed(r, definition),
    [
      withOutput({ a: { format: "uint64" }, b: { format: "uint64" } }),
      withInput({ a: { anyOf: [{ items: { format: "path" } }] } }),
    ],
    [
      withOutput({ a: { format: "int64" }, b: { format: "date" } }),
      withInput({ format: { default: { format: "pdf" } } }),
    ],
  ),
  rule(
    "tool-error-structured-content",
    "/structuredContent",
    ([fields, result], r) => [...listed(r, tool("a", fields)), ...called(r, { ...result, isError: true })],
    [[counted, structured({ problem: "none left" })]],
    [
      [counted, structured({ n: 0 })],
      [counted, empty],
      [{}, structured({ problem: "none left" })],
    ],
  ),
  rule(
    "content-type-in-version",
    "/content/0/type",
    ([protocolVersion, block], r) => [
      client.request(0, "initialize", { protocolVersion }),
      server.result(0, { protocolVersion }),
      ...called(r, { content: [block] }),
    ],
    [
      ["2025-03-26", { type: "resource_link", name: "a", uri: "a:b" }],
      ["2024-11-05", { type: "audio", data: "AAAA", mimeType: "audio/wav" }],
    ],
    [
      ["2025-06-18", { type: "resource_link", name: "a", uri: "a:b" }],
      ["2025-03-26", { type: "audio", data: "AAAA", mimeType: "audio/wav" }],
    ],
  ),
];
