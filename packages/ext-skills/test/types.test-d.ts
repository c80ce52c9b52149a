import { decodeMessage, decodeResult, type JsonValue, toResultResponse } from "@mcp-schema/2026-07-28";
import { type GetSkillRequest, Skill, type SkillResource, skills } from "@mcp-schema/ext-skills";
import { expectTypeOf, test } from "vitest";

const options = { extensions: [skills] };

test("a message narrows by its method, and a result is typed by it", () => {
  const message = decodeMessage("", { from: "client", ...options });
  if (message.method === "skills/get") expectTypeOf(message).toEqualTypeOf<GetSkillRequest>();
  const { skill } = decodeResult("skills/get", {}, options);
  expectTypeOf(skill.resources).toEqualTypeOf<readonly SkillResource[] | "dynamic">();
  expectTypeOf(skill.frontmatter.name).toBeString();
  expectTypeOf(skill.frontmatter.license).toEqualTypeOf<JsonValue | undefined>();
});

test("a response takes records or plain data", () => {
  const plain = { uri: "", frontmatter: { name: "", description: "", license: "MIT" }, resources: "dynamic" } as const;
  const list = { id: 1, method: "skills/list" } as const;
  toResultResponse(list, { skills: [plain, Skill.create(plain)], ttlMs: 0, cacheScope: "public" }, options);
  // @ts-expect-error: no skills
  toResultResponse(list, { ttlMs: 0, cacheScope: "public" }, options);
});
