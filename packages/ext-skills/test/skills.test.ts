import {
  decodeMessage,
  decodeResult,
  Resource,
  safeDecodeMessage,
  stringify,
  toResultResponse,
} from "@mcp-schema/2026-07-28";
import { headersFor } from "@mcp-schema/2026-07-28/http";
import * as ext from "@mcp-schema/ext-skills";
import { expect, test } from "vitest";

const extensions = [ext.skills];
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
const uri = "skill://glazing/SKILL.md";
const file = { uri, digest: `sha256:${"0a".repeat(32)}`, size: 12 };
const skill = { uri, frontmatter: { name: "glazing", description: "Mixes a glaze" }, resources: [file] };
const hints = { ttlMs: 0, cacheScope: "public" };
const request = (method, params) => ({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
const pointersOf = ({ error }) => (error.cause ?? error).issues.map(({ pointer }) => pointer);

test.each([
  ["skills/list", { cursor: "2" }, { skills: [skill], ...hints }, "ListSkills"],
  ["skills/get", { uri }, { skill: { ...skill, resources: "dynamic" }, ...hints }, "GetSkill"],
  ["resources/directory/read", { uri: "skill://glazing" }, { resources: [] }, "ReadResourceDirectory"],
])("%s is a client's request, known only with the extension", (method, params, result, name) => {
  const text = JSON.stringify(request(method, params));
  const decoded = decodeMessage(text, { from: "client", extensions });
  expect(decoded.constructor.name).toBe(`${name}Request`);
  expect(stringify(decoded)).toBe(text);
  expect(toResultResponse(decoded, result, { extensions }).result.constructor.name).toBe(`${name}Result`);
  expect(Object.keys(headersFor(decoded))).toEqual(["MCP-Protocol-Version", "Mcp-Method"]);
  expect(safeDecodeMessage(text, { from: "client" }).error.rpcCode).toBe(-32601);
  expect(safeDecodeMessage(text, { from: "server", extensions }).error.rpcCode).toBe(-32601);
});

test("a request without its uri is refused with -32602", () => {
  const outcome = safeDecodeMessage(request("skills/get"), { from: "client", extensions });
  expect([outcome.error.rpcCode, pointersOf(outcome)]).toEqual([-32602, ["/params/uri"]]);
});

test.each([
  [{ resources: undefined }, "/resources"],
  [{ resources: "static" }, "/resources"],
  [{ resources: [{ ...file, size: -1 }] }, "/resources/0/size"],
  [{ resources: [{ ...file, digest: `sha256:${"0A".repeat(32)}` }] }, "/resources/0/digest"],
  [{ resources: [{ ...file, digest: `${file.digest}\n` }] }, "/resources/0/digest"],
  [{ frontmatter: { name: "glazing" } }, "/frontmatter/description"],
])("a skill with %j is refused at %s", (change, pointer) => {
  expect(pointersOf(ext.Skill.safeFromValue({ ...skill, ...change }))).toEqual([pointer]);
});

test("an error says what a digest looks like", () => {
  expect(() => ext.SkillResource.fromValue({ ...file, digest: "0a" })).toThrow(
    "/digest: expected sha256: and 64 lowercase hexadecimal digits (SkillResource, 2026-07-28)",
  );
});

test("frontmatter keeps every field, in order and with a big integer's digits", () => {
  const text = `{"uri":"${uri}","frontmatter":{"with":[1],"name":"a","__proto__":1,"description":"","n":9007199254740993},"resources":[]}`;
  expect(stringify(ext.Skill.fromJson(text))).toBe(text);
});

test("a directory holds the revision's own resources", () => {
  const result = { resultType: "complete", resources: [{ uri, name: "SKILL.md" }] };
  expect(decodeResult("resources/directory/read", result, { extensions }).resources[0]).toBeInstanceOf(Resource);
});
