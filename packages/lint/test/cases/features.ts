import {
  askRoots,
  assistant,
  call,
  counted,
  elicit,
  empty,
  form,
  giveRoots,
  needsInput,
  rootsCall,
  sample,
  sampled,
  text,
  urlMode,
  use,
  used,
  user,
  withInput,
} from "../messages.js";
import { answer, ask, client, declaring, handshake, key, server, structured, tool } from "../support.js";
import { called, listed, refused, rule, served } from "./table.js";

const long = "x".repeat(300);
const embedded = (rest = {}) => ({ type: "resource", resource: { uri: "a:b", text: "", ...rest } });
const prompted = (r, content) => served(r, "prompts/get", { name: "a" }, { messages: [{ role: "user", content }] });
const read = (r, contents) => served(r, "resources/read", { uri: "a:b" }, { contents });
const subscribing = (r, verbs) =>
  verbs.flatMap((verb, id) => served(r, `resources/${verb}`, { uri: "a:b" }, {}, id + 1));
const history = (r, messages, rest = {}) => r.asks("sampling/createMessage", { messages, maxTokens: 1, ...rest });
const retried = (asked, params) => [rootsCall(1), needsInput(1, asked), rootsCall(2, params)];
/** A rule, and its twin for input that travels inside results. */
const inEitherForm = (id, ...rest) => [rule(id, ...rest), rule(`mrtr-${id}`, ...rest)];

export const featureCases = [
  rule("embedded-schema-valid", "/minimum", (minimum, r) => listed(r, withInput({ a: { minimum } })), ["1"], [1]),
  rule(
    "embedded-schema-refs-local",
    "/$ref",
    ($ref, r) => listed(r, withInput({ a: { $ref }, b: {} })),
    ["#/properties/c"],
    ["#/properties/b"],
  ),
  rule(
    "embedded-schema-usable",
    "/$schema",
    ($schema, r) => listed(r, tool("a", { inputSchema: { type: "object", $schema } })),
    ["https://a.example/dialect"],
    [undefined],
  ),

  rule("tool-name-length", "/name", (name, r) => listed(r, tool(name)), ["", "a".repeat(129)], ["a", "a".repeat(128)]),
  rule("tool-name-characters", "/name", (name, r) => listed(r, tool(name)), ["a b", "a/b"], ["aZ0_-."]),
  rule(
    "tool-name-unique",
    "/tools/1/name",
    ([a, b], r) => listed(r, tool(a), tool(b)),
    [
      ["a", "a"],
      [`${long}a`, `${long}a`],
    ],
    [
      ["a", "A"],
      [`${long}a`, `${long}b`],
    ],
  ),
  rule(
    "tool-order-stable",
    "/tools",
    (names, r) => [...listed(r, tool("a"), tool("b")), ...listed(r, ...[...names].map((name) => tool(name)))],
    ["ba"],
    ["ab", "bac", "ca"],
  ),
  rule(
    "structured-content-mirrored",
    "/structuredContent",
    (text, r) => called(r, { content: [{ type: "text", text }], structuredContent: { a: 1, result: 2 } }),
    ["", "2", '{"a":1}'],
    ['{ "result": 2, "a": 1.0 }'],
  ),
  rule(
    "tool-output-present",
    "/result",
    (result, r) => [...listed(r, tool("a", counted)), ...called(r, result)],
    [empty],
    [structured({}), { ...empty, isError: true }],
  ),
  rule(
    "tool-output-matches-schema",
    "/structuredContent/n",
    (result, r) => [...listed(r, tool("a", counted)), ...called(r, result)],
    [structured({ n: "1" })],
    [structured({ n: 1 }), { ...structured({ n: "1" }), isError: true }],
  ),
  rule(
    "tool-invalid-arguments-refused",
    "/result",
    ([n, isError], r) => [
      ...listed(r, withInput({ n: { type: "integer" } })),
      ...called(r, { ...empty, isError }, { arguments: { n } }),
    ],
    [["x", false]],
    [
      ["x", true],
      [1, false],
    ],
  ),
  rule(
    "unknown-tool-is-protocol-error",
    "/isError",
    ([name, isError], r) => [...listed(r, tool(name)), ...called(r, { ...empty, isError })],
    [["b", true]],
    [
      ["a", true],
      ["b", false],
    ],
  ),

  rule(
    "tool-required-is-defined",
    "/required/0",
    (schema, r) => listed(r, tool("a", { inputSchema: { type: "object", ...schema } })),
    [
      { required: ["a"] },
      { properties: { a: { type: "array", items: { properties: { b: {} }, required: ["a"] } } } },
      { $defs: { o: { properties: { b: {} }, required: ["a"] } } },
      { properties: { o: { anyOf: [{ type: "object", required: ["a"] }, { type: "null" }] } } },
    ],
    [
      { properties: { o: { properties: { a: {} }, anyOf: [{ required: ["a"] }] } } },
      { $defs: { mixin: { required: ["a"] } } },
      { required: ["a"], properties: { a: {} } },
      { required: ["a"], allOf: [{ properties: { a: {} } }] },
    ],
  ),
  rule(
    "tool-array-has-items",
    "/properties/a",
    (a, r) => listed(r, withInput({ a })),
    [{ type: "array" }, { type: ["array", "null"] }, { type: "array", items: false }],
    [{ type: "array", items: {} }, { default: { type: "array" } }],
  ),
  rule(
    "tool-schema-root-plain",
    "Of",
    (schema, r) => listed(r, tool("a", { inputSchema: { type: "object", ...schema } })),
    [{ anyOf: [{}] }, { oneOf: [{}] }, { allOf: [{}] }],
    [{ properties: { a: { anyOf: [{}] } } }, { if: {} }],
  ),
  rule(
    "tool-parameters-in-schema",
    "/annotations",
    ([annotations, properties], r) => listed(r, { ...withInput(properties), annotations }),
    [[{ properties: { day: {} } }], [{ day: { type: "string" } }, {}], [{ day: { _def: {} } }]],
    [[{ title: "A", type: "x" }], [{ day: { type: "string" } }, { day: {} }]],
  ),
  rule(
    "tool-argument-not-text",
    "/arguments/v",
    ([v, value], r) => [
      ...listed(r, withInput({ v, o: { type: "object" } })),
      r.request(1, "tools/call", { name: "a", arguments: { v: value } }),
    ],
    [
      [{ type: "object" }, "{}"],
      [{ type: ["array", "null"] }, "[1]"],
      [{ type: "number" }, "5"],
      [{ allOf: [{ $ref: "#/properties/%6F" }] }, "{}"],
      [{ anyOf: [{ $ref: "#/properties/o" }, { type: "null" }] }, "{}"],
    ],
    [
      [{ type: "object" }, {}],
      [{ type: "object" }, "[]"],
      [{ type: "integer" }, "0.5"],
      [{ type: ["object", "string"] }, "{}"],
      [{ anyOf: [{ type: "object" }, {}] }, "{}"],
      [{ $ref: "#/properties/v" }, "{}"],
      [{ $ref: "#/properties/%" }, "{}"],
    ],
  ),
  rule(
    "tool-result-not-nested",
    "/content/0",
    ([inner, outer], r) => called(r, { content: structured(inner).content, ...outer }),
    [
      [{ content: [text] }],
      [{ isError: true, content: [text] }],
      [{ meta: null, content: [text] }],
      [{ content: [], isError: true }],
      [{ content: [{ type: "image", data: "AAAA" }] }],
    ],
    [
      [{ content: [] }],
      [{ content: [{ type: "paragraph", text: "Hi." }] }],
      [{ content: "Hi." }],
      [{ content: [text], author: "a" }],
      [{ content: [text] }, { structuredContent: { content: [text] } }],
    ],
  ),

  rule(
    "prompt-name-unique",
    "/prompts/1/name",
    (name, r) => served(r, "prompts/list", {}, { prompts: [{ name: "a" }, { name }] }),
    ["a"],
    ["b"],
  ),
  rule(
    "prompt-media-mime-type",
    "/mimeType",
    ([type, mimeType], r) => prompted(r, { type, data: "AAAA", mimeType }),
    [
      ["image", "png"],
      ["audio", ""],
    ],
    [["image", "image/png"]],
  ),
  rule(
    "prompt-resource-mime-type",
    "/mimeType",
    (mimeType, r) => prompted(r, embedded({ mimeType })),
    ["", "text"],
    ["text/plain"],
  ),
  rule(
    "bad-prompt-request-rejected",
    "/error/code",
    ([params, code], r) => [
      ...served(
        r,
        "prompts/list",
        {},
        { prompts: [{ name: "a", arguments: [{ name: "x", required: true }, { name: "y" }] }] },
        9,
      ),
      ...refused(r, "prompts/get", params, code),
    ],
    [
      [{ name: "b" }, 1],
      [{ name: "a" }, 1],
    ],
    [
      [{ name: "b" }, -32602],
      [{ name: "a", arguments: { x: "" } }, 1],
    ],
  ),

  rule("uri-well-formed", "/uri", (uri, r) => [r.request(1, "resources/read", { uri })], ["", "a", "a:b c"], ["a:b"]),
  rule(
    "uri-well-formed",
    "/src",
    (src, r) => listed(r, tool("a", { icons: [{ src }] })),
    ["https://a.example/a b.png"],
    ["https://a.example/a.png", "a b.png"],
  ),
  rule(
    "uri-template-well-formed",
    "/uriTemplate",
    (uriTemplate, r) => served(r, "resources/templates/list", {}, { resourceTemplates: [{ name: "a", uriTemplate }] }),
    ["a:{b", "", "{}", "a}", "{a{b}}", "{a,}", "{a..b}", "{a-b}", "{a:0}", "{a*:1}", "{=a}", "a b", "%"],
    ["a:{b}", "{a.b}", "x:é/{+p}{/a*,b:12}{?%41}", "a".repeat(100_001)],
  ),
  rule(
    "resource-text-xor-blob",
    "/contents/0",
    (members, r) => read(r, [{ uri: "a:b", ...members }]),
    [{ text: "a", blob: "AAAA" }],
    [{ text: "" }, { blob: "" }],
  ),
  rule(
    "resource-contents-not-empty",
    "/contents",
    (contents, r) => read(r, contents),
    [[]],
    [[{ uri: "a:b", text: "" }]],
  ),
  rule(
    "embedded-resource-needs-capability",
    "/content/0",
    (resources, r) => [...r.open({ tools: {}, resources }), ...called(r, { content: [embedded()] })],
    [undefined],
    [{}],
  ),
  rule(
    "resource-update-needs-subscription",
    "/uri",
    (verbs, r) => [...r.open(), ...subscribing(r, verbs), server.notify("resources/updated", { uri: "a:b" })],
    [[], ["subscribe", "unsubscribe"]],
    [["subscribe"]],
  ),
  rule(
    "unsubscribe-follows-subscribe",
    "/uri",
    (uri, r) => [...r.open(), ...subscribing(r, ["subscribe"]), r.request(9, "resources/unsubscribe", { uri })],
    ["a:c"],
    ["a:b"],
  ),
  rule(
    "root-uri-file-scheme",
    "/uri",
    (uri, r) => r.answers("roots/list", undefined, { roots: [{ uri }] }),
    ["https://a.example", ""],
    ["file:///a"],
  ),

  rule(
    "sampling-tool-results-alone",
    "/content/1",
    (block, r) => history(r, [assistant(use("u"), use("v")), user(used("u"), block)]),
    [text],
    [used("v")],
  ),
  rule(
    "sampling-tool-use-answered",
    "/content/0/id",
    (next, r) => history(r, [assistant(use("u")), ...next]),
    [[], [user(used("v"))], [user()]],
    [[user(used("u"))]],
  ),
  rule(
    "sampling-tool-result-has-use",
    "/toolUseId",
    (id, r) => history(r, [assistant(use("u")), user(used(id))]),
    ["v"],
    ["u"],
  ),
  rule(
    "sampling-tool-block-role",
    "/role",
    (message, r) => history(r, [message]),
    [user(use("u")), assistant(used("u"))],
    [assistant(use("u")), user(used("u"))],
  ),
  rule(
    "sampling-tool-use-id-unique",
    "/content/1/id",
    (id, r) => history(r, [assistant(use("u"), use(id))]),
    ["u"],
    ["v"],
  ),
  rule(
    "sampling-tool-result-matches-schema",
    "/n",
    (n, r) =>
      history(r, [assistant(use("u")), user(used("u", { structuredContent: { n } }))], { tools: [tool("a", counted)] }),
    ["1"],
    [1],
  ),
  rule(
    "sampling-include-context-avoided",
    "/includeContext",
    (includeContext, r) => history(r, [], { includeContext }),
    ["thisServer", "allServers"],
    ["none"],
  ),
  rule(
    "sampling-bad-history-rejected",
    "/error/code",
    ([messages, code]) => [sample(1, messages), client.error(1, code)],
    [
      [[assistant(use("u"))], 1],
      [[user(used("u"), text)], 1],
    ],
    [
      [[assistant(use("u"))], -32602],
      [[], 1],
    ],
  ),
  ...inEitherForm(
    "sampling-tool-choice-honoured",
    "/content/0",
    (mode, r) =>
      r.answers(
        "sampling/createMessage",
        { messages: [], maxTokens: 1, toolChoice: { mode } },
        sampled(assistant(use("u"))),
      ),
    ["none"],
    ["auto", "required"],
  ),

  rule(
    "elicitation-enum-shape",
    "/properties/a",
    (a, r) => r.asks("elicitation/create", form({ a })),
    [
      { type: "number", enum: [1] },
      { type: "string", enum: [] },
      { type: "array", items: { type: "string", enum: [] } },
      { type: "string", enum: ["a"], enumNames: [1] },
    ],
    [{ type: "string", enum: ["a"] }, { type: "string", oneOf: [{ const: "a", title: "A" }] }, { type: "string" }],
  ),
  rule(
    "elicitation-schema-flat",
    "/allOf",
    (rest, r) =>
      r.asks("elicitation/create", form({ a: { type: "string", oneOf: [{ const: "a", title: "A" }] } }, rest)),
    [{ allOf: [{}] }],
    [{}],
  ),
  rule(
    "elicitation-form-has-no-links",
    "/message",
    (message, r) => r.asks("elicitation/create", { ...form({}), message }),
    ["See http://a.example"],
    ["Start with https://"],
  ),
  rule(
    "elicitation-url-https",
    "/url",
    (url, r) => r.asks("elicitation/create", urlMode(url, "e")),
    ["http://a.example"],
    ["https://a.example", "http://localhost:1"],
  ),
  rule(
    "elicitation-content-only-on-accept",
    "/content",
    (action, r) => r.answers("elicitation/create", form({}), { action, content: {} }),
    ["decline", "cancel"],
    ["accept"],
  ),
  ...inEitherForm(
    "elicitation-content-matches-schema",
    "/content/a",
    (a, r) =>
      r.answers("elicitation/create", form({ a: { type: "string", format: "email" } }), {
        action: "accept",
        content: { a },
      }),
    [1, "a", "a@"],
    ["a@b"],
  ),
  ...inEitherForm(
    "elicitation-url-has-no-content",
    "/content",
    (params, r) => r.answers("elicitation/create", params, { action: "accept", content: {} }),
    [urlMode("https://a.example", "e")],
    [form({})],
  ),
  rule(
    "elicitation-id-unique",
    "/elicitationId",
    (path) => [elicit(1, urlMode("https://a.example/1", "e")), elicit(2, urlMode(`https://a.example/${path}`, "e"))],
    [2],
    [1],
  ),
  rule(
    "elicitation-complete-known-id",
    "/elicitationId",
    (elicitationId) => [
      ...handshake(),
      elicit(1, urlMode("https://a.example", "e")),
      server.notify("elicitation/complete", { elicitationId }),
    ],
    ["f"],
    ["e"],
  ),

  rule(
    "result-type-known",
    "/resultType",
    ([resultType, ...ids]) => [
      call(1, {}, declaring({ extensions: Object.fromEntries(ids.map((id) => [id, {}])) })),
      answer(1, { resultType }),
    ],
    [["later"], [""], ["completed", key("tasks")], ["task", key("events")], ["later", key("events"), key("tasks")]],
    [["complete"], ["input_required"], ["task", key("tasks")], ["later", key("tasks"), "com.example/later"]],
  ),
  rule(
    "input-required-method-allowed",
    "/resultType",
    (method) => [ask(1, method), needsInput(1, askRoots)],
    ["tools/list"],
    ["tools/call", "prompts/get", "resources/read", "x/y"],
  ),
  rule(
    "input-required-not-empty",
    "/result",
    (members) => [call(1), needsInput(1, members)],
    [{}, { inputRequests: {} }, { requestState: "" }],
    [askRoots, { inputRequests: {}, requestState: "x" }],
  ),
  rule(
    "input-required-no-cache-hints",
    "/cacheScope",
    (cacheScope) => [call(1), needsInput(1, { ...askRoots, cacheScope })],
    ["public"],
    [undefined],
  ),
  rule(
    "mrtr-state-echoed",
    "/requestState",
    (requestState) => retried({ requestState: `${long}x` }, { requestState }),
    [`${long}y`, ""],
    [`${long}x`],
  ),
  rule(
    "mrtr-state-not-invented",
    "/requestState",
    (requestState) => retried(askRoots, { ...giveRoots, requestState }),
    ["x"],
    [undefined],
  ),
  rule(
    "mrtr-state-stays-with-request",
    "/requestState",
    (params) => retried({ requestState: "x" }, { ...params, requestState: "x" }),
    [{ name: "b" }, { arguments: { a: 1 } }],
    [{ arguments: {} }],
  ),
  rule(
    "mrtr-inputs-answered",
    "/inputResponses",
    (inputResponses) => retried(askRoots, { inputResponses }),
    [{}, { r: {} }, { s: { roots: [] } }],
    [giveRoots.inputResponses],
  ),
  rule(
    "mrtr-response-kind-matches",
    "/inputResponses/r",
    (r) => retried(askRoots, { inputResponses: { r } }),
    [{ action: "cancel" }],
    [{ roots: [] }],
  ),
  rule(
    "mrtr-retry-new-id",
    "/id",
    (id) => [
      ...retried({ requestState: "x" }, { requestState: "x" }),
      needsInput(2, { requestState: "y" }),
      call(id, { requestState: "y" }),
    ],
    [1, 2],
    [3],
  ),
];
