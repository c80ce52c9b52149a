import { rules } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { answer, ask, cacheable, client, declaring, handshake, key, NEW, OLD, server, tool } from "../support.js";
import { brokenBy, check, findings, gap } from "./table.js";

const mimeType = "text/html;profile=mcp-app";
const declaration = (settings = { mimeTypes: [mimeType] }) => ({ extensions: { [key("ui")]: settings } });
const uri = "ui://kiln/chart";
const text = (value) => ({ content: [{ type: "text", text: value }] });

const dialects = {
  [OLD]: (capabilities) => ({
    open: handshake({ tools: {}, resources: {} }, capabilities),
    exchange: (id, method, params, result) => [client.request(id, method, params), server.result(id, result)],
    settings: "0 apps-mime-types-declared /params/capabilities/extensions/io.modelcontextprotocol~1ui",
  }),
  [NEW]: (capabilities) => ({
    open: [ask(0, "tools/list", {}, declaring(capabilities)), answer(0, { ...cacheable, tools: [] })],
    exchange: (id, method, params, result) => [
      ask(id, method, params, declaring(capabilities)),
      answer(id, { ...(method !== "tools/call" && cacheable), ...result }),
    ],
    settings:
      "0 apps-mime-types-declared /params/_meta/io.modelcontextprotocol~1clientCapabilities/extensions/io.modelcontextprotocol~1ui",
  }),
};

function metadataCases(dialect) {
  const { open, exchange, settings } = dialect(declaration());
  const tools = (_meta) => [...open, ...exchange(1, "tools/list", {}, { tools: [tool("a", { _meta })] })];
  const called = (_meta, result) => [...tools(_meta), ...exchange(2, "tools/call", { name: "a" }, result)];
  const listed = (rest) => [
    ...open,
    ...exchange(1, "resources/list", {}, { resources: [{ uri, name: "a", ...rest }] }),
  ];
  const read = (rest, peers = { open, exchange }) => [
    ...peers.open,
    ...peers.exchange(1, "resources/read", { uri }, { contents: [{ uri, mimeType, text: "", ...rest }] }),
  ];
  const modes = (preferredDisplayMode, availableDisplayModes) => ({
    _meta: { ui: { preferredDisplayMode, availableDisplayModes } },
  });
  const view = { ui: { resourceUri: uri } };
  const web = "https://example.com/chart";
  const csp = { connectDomains: ["https://api.example.com"] };
  const placed = "apps-csp-on-resource";
  const scheme = "apps-resource-uri-scheme";
  const type = "apps-resource-mime-type /result/contents/0";
  const blank = "apps-tool-content-present /result/content";
  return [
    ["a client that lists the type among others", dialect(declaration({ mimeTypes: ["text/plain", mimeType] })).open],
    ["a client without mimeTypes", dialect(declaration({})).open, settings],
    ["a client with other types", dialect(declaration({ mimeTypes: ["text/html"] })).open, `${settings}/mimeTypes`],

    ["a tool with a view", tools({ ...view, "ui/resourceUri": uri })],
    ["a tool for the view alone", tools({ ui: { visibility: ["app"] } })],
    [
      "a tool with a faulty ui",
      tools({ ui: { visibility: ["user"] } }),
      "apps-meta-valid /result/tools/0/_meta/ui/visibility/0",
    ],
    ["a tool with a resource's key", tools({ ui: { csp: {} } }), "apps-meta-valid /result/tools/0/_meta/ui/csp"],
    ["a policy beside a tool's ui", tools({ ...view, csp }), `${placed} /result/tools/0/_meta/csp`],
    ["a policy of another convention", tools({ csp })],
    [
      "a policy in a call's result",
      called(view, { ...text("a"), _meta: { ui: { csp } } }),
      `${placed} /result/_meta/ui/csp`,
    ],
    ["a policy on the contents", read({ _meta: { ui: { csp }, "ui/csp": csp } })],
    ["a policy under a flat key", read({ _meta: { "ui/csp": csp } }), `${placed} /result/contents/0/_meta/ui~1csp`],
    ["domains outside csp", read({ _meta: { ui: csp } }), `${placed} /result/contents/0/_meta/ui/connectDomains`],
    ["a listed policy outside _meta", listed({ mimeType, csp }), `${placed} /result/resources/0/csp`],
    [
      "a policy beside the contents",
      [
        ...open,
        ...exchange(1, "resources/read", { uri }, { contents: [{ uri, mimeType, text: "" }], _meta: { ui: { csp } } }),
      ],
      `${placed} /result/_meta/ui/csp`,
    ],
    ["a tool whose ui is a string", tools({ ui: uri }), "apps-meta-valid /result/tools/0/_meta/ui"],
    [
      "contents with a faulty ui",
      read({ _meta: { ui: { domain: 1 } } }),
      "apps-meta-valid /result/contents/0/_meta/ui/domain",
    ],
    [
      "a tool whose view is on the web",
      tools({ ui: { resourceUri: web }, "ui/resourceUri": web }),
      `${scheme} /result/tools/0/_meta/ui/resourceUri`,
    ],
    [
      "the same under the deprecated key",
      tools({ ...view, "ui/resourceUri": web }),
      `${scheme} /result/tools/0/_meta/ui~1resourceUri`,
    ],
    [
      "the deprecated key alone",
      tools({ "ui/resourceUri": uri }),
      "apps-flat-resource-uri /result/tools/0/_meta/ui~1resourceUri",
    ],

    ["a listed view", listed({ mimeType })],
    ["a web page that is no view", listed({ uri: web, mimeType: "text/html" })],
    ["a listed view on the web", listed({ uri: web, mimeType }), `${scheme} /result/resources/0/uri`],
    ["the same, known by its ui", listed({ uri: web, _meta: { ui: {} } }), `${scheme} /result/resources/0/uri`],
    ["a view's contents on the web", read({ uri: web }), `${scheme} /result/contents/0/uri`],
    ["a view's contents", read({})],
    ["contents of another type", read({ mimeType: "text/html" }), `${type}/mimeType`],
    ["a blob of no type", read({ mimeType: undefined, text: undefined, blob: "AA==" }), type],
    ["another convention's contents, without the extension", read({ mimeType: "text/html" }, dialect({}))],
    [
      "contents with a ui, without the extension",
      read({ mimeType: "text/html", _meta: { ui: {} } }, dialect({})),
      `${type}/mimeType`,
    ],

    ["a view's result with content", called(view, text("Hot."))],
    ["another tool's result without", called({}, { content: [] })],
    ["a view's result without", called(view, { content: [] }), blank],
    ["a view's result with empty text", called(view, text("")), blank],

    ["a preferred mode that is available", listed(modes("pip", ["inline", "pip"]))],
    ["a preferred mode alone", listed(modes("pip", undefined))],
    [
      "a preferred mode that is not available",
      read(modes("pip", ["inline"])),
      "apps-preferred-mode-listed /result/contents/0/_meta/ui/preferredDisplayMode",
    ],
  ];
}

const info = { name: "test", version: "1" };
const protocolVersion = "2026-01-26";
const initialize = (availableDisplayModes?, id = 0) =>
  client.request(id, "ui/initialize", { protocolVersion, appInfo: info, appCapabilities: { availableDisplayModes } });
const accepted = (hostContext = {}, id = 0) =>
  server.result(id, { protocolVersion, hostInfo: info, hostCapabilities: {}, hostContext });
const notifier =
  (from) =>
  (name, params = {}) => ({
    from,
    message: { jsonrpc: "2.0", method: `ui/notifications/${name}`, params },
  });
const [view, host] = [notifier("client"), notifier("server")];
const opened = (modes?, context?) => [initialize(modes), accepted(context), view("initialized")];
const input = host("tool-input", { arguments: {} });
const partial = host("tool-input-partial", { arguments: {} });
const result = host("tool-result", text("Hot."));
const sandbox = [view("sandbox-proxy-ready"), host("sandbox-resource-ready", { html: "" })];
const ownCall = client.request(1, "tools/call", { name: "a" });
const wish = (mode) => client.request(1, "ui/request-display-mode", { mode });
const changed = (context) => host("host-context-changed", context);
const offering = { displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };
const early = "apps-host-waits-for-initialized /method";

const viewCases = [
  [
    "a whole life",
    [
      ...sandbox,
      ...opened(),
      partial,
      partial,
      input,
      result,
      server.request(0, "ui/resource-teardown", {}),
      client.result(0),
    ],
  ],
  [
    "a message that does not decode",
    [...opened(), client.request(1, "ui/open-link", { url: 1 })],
    "schema /params/url",
  ],
  ["a message from the wrong side", [...opened(), view("tool-input"), input], "3 method-direction /method"],
  [
    "contents that the host passes on",
    [...opened(), client.request(1, "resources/read", { uri }), server.result(1, { contents: [{ uri, text: "" }] })],
    "apps-resource-mime-type /result/contents/0",
  ],

  [
    "a refused wish, which keeps the mode",
    [
      ...opened(["inline"], { displayMode: "pip" }),
      wish("inline"),
      server.error(1, -32000),
      changed({ displayMode: "pip" }),
    ],
  ],
  ["input before initialized", [initialize(), accepted(), input], early],
  ["a request before initialized", [initialize(), accepted(), server.request(0, "ping")], early],
  ["input while the sandbox loads", [...sandbox, input, initialize()], `2 ${early}`],
  ["input before the view has spoken", [input, initialize()], `0 ${early}`],
  ["the end of an earlier view", [input, view("size-changed"), ...opened()]],
  ["a transcript that starts late", [result, changed({ displayMode: "pip" }), wish("pip")]],
  ["a gap that may hold initialized and the input", [initialize(), accepted(), gap, result]],

  ["input twice", [...opened(), input, input], "apps-tool-input-once /method"],
  ["input twice in a transcript that starts late", [input, input], "apps-tool-input-once /method"],
  ["input for a view that has reloaded", [...opened(), input, ...opened(), input]],
  ["input for the view's own call", [...opened(), input, ownCall, partial, input, result]],
  ["input twice for that call", [...opened(), input, ownCall, input, input], "apps-tool-input-once /method"],
  [
    "input after that call",
    [...opened(), input, ownCall, server.result(1, text("Hot.")), input],
    "apps-tool-input-once /method",
  ],
  ["a part after the input", [...opened(), input, partial], "apps-no-partial-after-input /method"],
  ["a result without input", [...opened(), partial, result], "apps-input-before-result /method"],
  ["the same from `initialized` on", [opened().at(-1), result], "apps-input-before-result /method"],
  ["the same after a gap", [...opened().slice(0, -1), gap, opened().at(-1), result]],
  ["a cancellation without input", [...opened(), host("tool-cancelled")]],

  ["a mode on offer", [...opened(undefined, offering), wish("fullscreen")]],
  ["a mode where the host lists none", [...opened(), wish("pip")]],
  [
    "a mode not on offer",
    [...opened(undefined, offering), changed({ theme: "dark" }), wish("pip")],
    "apps-display-mode-offered /params/mode",
  ],
  [
    "a mode that came on offer",
    [...opened(undefined, offering), changed({ availableDisplayModes: ["pip"] }), wish("pip")],
  ],
  ["a switch to a listed mode", [...opened(["inline", "pip"]), changed({ displayMode: "pip" })]],
  ["a switch where the view lists none", [...opened([]), changed({ displayMode: "pip" })]],
  [
    "a switch to an unlisted mode",
    [...opened(["inline"]), changed({ displayMode: "pip" })],
    "apps-display-mode-declared /params/displayMode",
  ],
  [
    "the same in an answer, and then announced",
    [...opened(["inline"]), wish("pip"), server.result(1, { mode: "pip" }), changed({ displayMode: "pip" })],
    "4 apps-display-mode-declared /result/mode",
  ],
  [
    "an answer that keeps the mode",
    [...opened(["pip"], { displayMode: "fullscreen" }), wish("pip"), server.result(1, { mode: "fullscreen" })],
  ],
];

describe.each([OLD, NEW])("in %s", (revision) => {
  describe("metadata", () => check(revision, metadataCases(dialects[revision])));
  describe("a view and its host", () => check(revision, viewCases));
});

it("takes no connection for a view's because of a method that MCP has, or had", () => {
  expect(findings(NEW, [client.request(1, "ping")])).toContain("0 removed-method /method");
  expect(findings(OLD, [...handshake(), client.request(1, "ui/open-link")])).toEqual([]);
});

it("breaks every rule of the extension", () => {
  const own = rules.map(({ id }) => id).filter((id) => id.startsWith("apps-"));
  expect(new Set(brokenBy([...metadataCases(dialects[NEW]), ...viewCases]).filter((id) => own.includes(id)))).toEqual(
    new Set(own),
  );
});
