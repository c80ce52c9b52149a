import { isObject } from "@mcp-schema/core/internal";
import { SkillDigest } from "@mcp-schema/ext-skills";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Field } from "../../field.js";
import type { Check, Rule } from "../../rule.js";
import { base64Problem } from "../../syntax/text.js";
import { counted } from "../../words.js";
import { frontmatterProblem } from "./frontmatter.js";
import { SkillLog } from "./skill-log.js";
import { section } from "./source.js";

/** A check of each file that a read gives. `content` is its `text` or `blob`, and the check returns what is wrong. */
function onFiles(
  check: (content: Field, uri: string | undefined, log: SkillLog) => string | false | undefined,
): Record<string, Check> {
  return {
    ReadResourceResult: (result, _, connection) =>
      result
        .get("contents")
        .items()
        .map((file) => {
          const content = file.get(file.has("text") ? "text" : "blob");
          const problem = check(content, file.get("uri").string, connection.stateOf(SkillLog));
          return !!problem && content.fault(`a host must refuse this file: ${problem}`);
        }),
  };
}

/** Undefined for content that breaks another rule. */
function bytesIn({ key, string: text }: Field): Uint8Array | undefined {
  if (text === undefined) return undefined;
  if (key === "text") return new TextEncoder().encode(text);
  if (base64Problem(text)) return undefined;
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** Rules that compare a file that was read with the skill's latest entry. */
export const fileRules: readonly Rule[] = [
  {
    id: "skills-file-matches-size",
    level: "must",
    summary: "A skill's file has as many bytes as its entry says.",
    source: section("verification-on-read"),
    on: onFiles((content, uri, log) => {
      const size = log.fileAt(uri)?.size;
      const bytes = size === undefined ? undefined : bytesIn(content);
      return (
        bytes &&
        bytes.length !== size &&
        `it has ${counted(bytes.length, "byte")}, but the skill's entry gives the size ${size}`
      );
    }),
  },
  {
    id: "skills-file-matches-digest",
    level: "must",
    summary: "A skill's file has the SHA-256 digest that its entry says.",
    source: section("verification-on-read"),
    on: onFiles((content, uri, log) => {
      const listed = log.fileAt(uri);
      const bytes = listed && SkillDigest.isValid(listed.digest ?? "") ? bytesIn(content) : undefined;
      // A wrong size already says that the file differs.
      if (!bytes || bytes.length !== listed?.size) return undefined;
      const digest = `sha256:${bytesToHex(sha256(bytes))}`;
      return digest !== listed.digest && `its digest is ${digest}, but the skill's entry has ${listed.digest}`;
    }),
  },
  {
    id: "skills-frontmatter-matches",
    level: "must",
    summary: "A `SKILL.md` begins with the same frontmatter as its entry has.",
    source: section("frontmatter-verification"),
    on: onFiles((content, uri, log) => {
      const listed = log.frontmatterAt(uri);
      const bytes = isObject(listed) ? bytesIn(content) : undefined;
      return bytes && frontmatterProblem(new TextDecoder().decode(bytes), listed);
    }),
  },
];
