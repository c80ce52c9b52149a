import { SkillsCapability, skills } from "@mcp-schema/ext-skills";
import type { KnownExtension } from "../../extension.js";
import { declarationRules } from "../declaration.js";
import { entryRules } from "./entries.js";
import { fileRules } from "./files.js";
import { SkillLog } from "./skill-log.js";
import { section } from "./source.js";

const declaration = declarationRules({
  name: "skills",
  extension: skills,
  capability: SkillsCapability,
  required: Object.keys(skills.requests),
  source: section("capability-negotiation"),
});

export const skillsExtension: KnownExtension = {
  id: skills.id,
  heading: "The skills extension",
  rules: [...declaration, ...entryRules, ...fileRules].map((rule) => ({ ...rule, needs: "discovery" })),
  definition: skills,
  State: SkillLog,
};
