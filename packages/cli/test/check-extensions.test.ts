import { expect, test } from "vitest";
import { check, stdio } from "./checking.js";
import { NEW } from "./helpers.js";

test("check reads the lists of the extensions that a server declares", async () => {
  const overrides = `{
    capabilities: { extensions: { "io.modelcontextprotocol/skills": {}, "io.modelcontextprotocol/events": {} } },
    "events/list": ({ cursor }) => ({ result: {
      resultType: "complete",
      _meta: { "io.modelcontextprotocol/serverInfo": { name: "scripted", version: "1.0.0" } },
      events: [{ name: cursor ?? "a", delivery: ["poll"], inputSchema: {}, payloadSchema: { type: cursor && "int" } }],
      nextCursor: cursor ? undefined : "b",
    } }),
  }`;
  const { status, found, stderr } = await check(...stdio(NEW, overrides));
  expect([status, found]).toEqual([
    1,
    [
      "must skills-resources-declared /result/capabilities",
      "must skills-method-served /error/code",
      "must events-schema-valid /result/events/0/payloadSchema/type",
    ],
  ]);
  expect(stderr).toContain("listed 2 events");
});
