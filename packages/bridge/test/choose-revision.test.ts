import { protocol, toErrorResponse } from "@mcp-schema/2026-07-28";
import { expect, test } from "vitest";
import { chooseRevision, versionMap } from "../dist/index.js";

const [OLD, NEW] = ["2025-11-25", "2026-07-28"];
const { protocolVersion, clientCapabilities } = protocol.metaKeys;
const request = (_meta, method = "tools/list") => ({ jsonrpc: "2.0", id: 1, method, params: { _meta } });
const naming = (version) => request({ [protocolVersion]: version });
const header = (version) => ({ headers: { "mcp-protocol-version": version } });
const versions = versionMap({ "2025-06-18": OLD, [NEW]: NEW });

function refusalOf(message, options) {
  try {
    return chooseRevision(message, options);
  } catch (error) {
    return toErrorResponse(error)?.toJSON();
  }
}

test.each([
  [naming(NEW), undefined, NEW],
  [naming(NEW), header(NEW), NEW],
  [naming(OLD), {}, OLD],
  [naming(5), {}, NEW],
  [request(), header(NEW), NEW],
  [request(undefined, "server/discover"), header(OLD), OLD],
  [request(), { headers: new Headers({ "MCP-Protocol-Version": "2025-06-18" }), versions }, OLD],
  [request(undefined, "server/discover"), {}, NEW],
  [request({ [clientCapabilities]: {} }), {}, NEW],
  [request({ progressToken: 1 }), { headers: {} }, OLD],
  [{ id: 1, method: "initialize", params: { protocolVersion: NEW } }, {}, OLD],
  [{ id: 1, method: "initialize", params: { protocolVersion: "v999" } }, header(OLD), OLD],
  [{ id: 1, result: { protocolVersion: NEW, serverInfo: {} } }, {}, OLD],
  [null, {}, OLD],
  [[naming(NEW)], {}, OLD],
])("%j with %j is read as %s, from a value, text or bytes", (message, options, revision) => {
  const text = JSON.stringify(message);
  for (const input of [message, text, Buffer.from(text)]) expect(chooseRevision(input, options)).toBe(revision);
});

test("text that is not JSON is left to a decoder", () => {
  expect([chooseRevision("{"), chooseRevision(Uint8Array.of(255), header(NEW))]).toEqual([OLD, NEW]);
});

test.each([
  [NEW, "v999"],
  ["v999", NEW],
  ["v998", "v999"],
  [OLD, NEW],
])("the header %s contradicts %s in the body", (inHeader, inBody) => {
  expect(refusalOf(naming(inBody), header(inHeader))).toMatchObject({ id: 1, error: { code: -32020 } });
});

test("an unsupported version is refused with the supported ones", () => {
  expect(refusalOf(naming("v999")).error.data).toEqual({ requested: "v999", supported: [OLD, NEW] });
  expect(refusalOf(request(), { ...header(OLD), versions })).toMatchObject({
    id: 1,
    error: { code: -32022, data: { requested: OLD, supported: ["2025-06-18", NEW] } },
  });
  expect(refusalOf({ method: "notifications/initialized" }, header("v999"))).toBeUndefined();
});
