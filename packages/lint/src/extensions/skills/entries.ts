import { extensionId } from "@mcp-schema/ext-skills";
import { type Field, repeats, show } from "../../field.js";
import type { Rule } from "../../rule.js";
import { formatNumber } from "../../words.js";
import { section } from "./source.js";

const MAIN_FILE = "/SKILL.md";
const MAX_FILES = 512;
const MAX_BYTES = 16 * 2 ** 20;

/** Without percent-encoding, so that two spellings of one URI compare as equal. */
function plainUri({ string: uri }: Field): string | undefined {
  try {
    return uri && decodeURI(uri);
  } catch {
    return uri;
  }
}

/** The URI of a skill's directory, with its final slash. */
function directoryOf(skill: Field): string | undefined {
  const uri = plainUri(skill.get("uri"));
  return uri?.endsWith(MAIN_FILE) ? uri.slice(0, 1 - MAIN_FILE.length) : undefined;
}

function filesOf(skill: Field): Field[] {
  return skill.get("resources").items();
}

function isSkillName(name: string): boolean {
  return /^[\p{L}\p{M}\p{N}-]{1,64}$/u.test(name) && name === name.toLowerCase() && !/^-|--|-$/.test(name);
}

/** Rules about a server's declaration, skill entries and directories that need no file's content. */
export const entryRules: readonly Rule[] = [
  {
    id: "skills-resources-declared",
    level: "must",
    summary: "A server that declares the extension also declares `resources`.",
    source: section("capability-negotiation"),
    on: {
      "result server/discover": (result) => {
        const capabilities = result.get("capabilities");
        const isLacking = capabilities.get("extensions").has(extensionId) && !capabilities.has("resources");
        return isLacking && capabilities.fault('the files of a skill are resources, so declare "resources" too');
      },
    },
  },
  {
    id: "skills-frontmatter-valid",
    level: "must",
    summary:
      "A skill's `name` has up to 64 lowercase letters, digits and single inner hyphens, and its `description` 1 to 1,024 characters.",
    source: "https://agentskills.io/specification#frontmatter",
    on: {
      Skill: (skill) => {
        const name = skill.at(["frontmatter", "name"]);
        const description = skill.at(["frontmatter", "description"]);
        return [
          !isSkillName(name.string ?? "x") &&
            name.fault(`the name ${name.shown} is not 1 to 64 lowercase letters, digits and single inner hyphens`),
          !/^.{1,1024}$/su.test(description.string ?? "x") &&
            description.fault("the description is not 1 to 1,024 characters long"),
        ];
      },
    },
  },
  {
    id: "skills-uri-matches-name",
    level: "must",
    summary: "A skill's `uri` ends in its `name` and `/SKILL.md`.",
    source: section("resource-mapping"),
    on: {
      Skill: (skill) => {
        const uri = skill.get("uri");
        const name = skill.at(["frontmatter", "name"]).string;
        if (name === undefined || uri.string === undefined) return undefined;
        const end = `/${name}${MAIN_FILE}`;
        return !plainUri(uri)?.endsWith(end) && uri.fault(`${uri.shown} does not end in ${show(end)}`);
      },
    },
  },
  {
    id: "skills-files-listed-once",
    level: "must",
    summary: "A list of a skill's `resources` has its `SKILL.md`, and no file twice.",
    source: section("resources"),
    on: {
      Skill: (skill) => {
        const [own, resources] = [skill.get("uri"), skill.get("resources")];
        if (own.string === undefined || !Array.isArray(resources.value)) return undefined;
        const uris = filesOf(skill).map((file) => file.get("uri"));
        return [
          !uris.some(({ value }) => value === own.value) &&
            resources.fault(`the skill's own ${own.shown} is not listed`),
          repeats(uris).map((uri) => uri.fault(`${uri.shown} is listed twice`)),
        ];
      },
    },
  },
  {
    id: "skills-file-in-directory",
    level: "must",
    summary: "Each of a skill's `resources` lies in the skill's directory.",
    source: section("resources"),
    on: {
      Skill: (skill) => {
        const directory = directoryOf(skill);
        if (directory === undefined) return undefined;
        return filesOf(skill).map((file) => {
          const uri = file.get("uri");
          const path = plainUri(uri);
          const isInside = path?.startsWith(directory) && !/(^|\/)\.\.(\/|$)/.test(path.slice(directory.length));
          return path !== undefined && !isInside && uri.fault(`${uri.shown} is outside ${show(directory)}`);
        });
      },
    },
  },
  {
    id: "skills-within-limits",
    level: "should",
    summary: "A skill has at most 512 files and 16 MiB, since a host may refuse more.",
    source: section("limits"),
    on: {
      Skill: (skill) => {
        const files = filesOf(skill);
        const bytes = files.reduce((sum, file) => sum + (file.get("size").number ?? 0), 0);
        const problem = `the skill has ${formatNumber(files.length)} files of ${formatNumber(bytes)} bytes in all`;
        const isOver = files.length > MAX_FILES || bytes > MAX_BYTES;
        return isOver && skill.get("resources").fault(`${problem}; a host may refuse more than 512 files or 16 MiB`);
      },
    },
  },
  {
    id: "skills-get-matches-request",
    level: "must",
    summary: "`skills/get` returns the skill that was asked for.",
    source: section("getting-a-skill"),
    on: {
      "result skills/get": (result, { request }) => {
        const [asked, given] = [request?.params.get("uri"), result.at(["skill", "uri"])];
        if (asked?.string === undefined || given.string === undefined) return undefined;
        return (
          plainUri(asked) !== plainUri(given) && given.fault(`the request is for ${asked.shown}, not ${given.shown}`)
        );
      },
    },
  },
  {
    id: "skills-directory-children",
    level: "must",
    summary: "A `skill://` directory lists only what lies directly in it, with no slash at the end.",
    source: section("reading-directories"),
    on: {
      "result resources/directory/read": (result, { request }) => {
        const asked = request && plainUri(request.params.get("uri"));
        // Under another scheme, a child's URI need not begin with its directory's.
        if (!asked?.startsWith("skill://")) return undefined;
        const directory = asked.endsWith("/") ? asked : `${asked}/`;
        const children = result.get("resources").items();
        return children.map((child) => {
          const uri = child.get("uri");
          const path = plainUri(uri);
          const isChild = path?.startsWith(directory) && /^[^/]+$/.test(path.slice(directory.length));
          return path !== undefined && !isChild && uri.fault(`${uri.shown} is not ${show(directory)} and one name`);
        });
      },
    },
  },
];
