import { createHash } from "node:crypto";
import { rules } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { ack, listen, on } from "../messages.js";
import { answer, ask, cacheable, discovery, key, NEW, server } from "../support.js";
import { brokenBy, check, gap } from "./table.js";

const declaring = (settings = {}) => discovery({ resources: {}, extensions: { [key("skills")]: settings } });
const root = "skill://pots/glazing";
const uri = `${root}/SKILL.md`;
const frontmatter = { name: "glazing", description: "Mixes a glaze" };
const withYaml = (more = "") => `---\nname: glazing\ndescription: Mixes a glaze\n${more}---\nSieve à la main.\n`;
const text = withYaml();
const file = (address, content = "") => ({
  uri: address,
  digest: `sha256:${createHash("sha256").update(content).digest("hex")}`,
  size: Buffer.byteLength(content),
});
const skill = (rest = {}) => ({ uri, frontmatter, resources: [file(uri, text)], ...rest });
const withFiles = (...files) => skill({ resources: [file(uri, text), ...files] });
const named = (name) =>
  skill({ uri: `skill://${encodeURI(name)}/SKILL.md`, frontmatter: { ...frontmatter, name }, resources: "dynamic" });

const served = (id, method, params, result) => [ask(id, method, params), answer(id, { ...cacheable, ...result })];
const list = (...skills) => served(1, "skills/list", {}, { skills });
const get = (entry, asked = uri) => served(2, "skills/get", { uri: asked }, { skill: entry });
const read = (content, address = uri) =>
  served(3, "resources/read", { uri: address }, { contents: [{ uri: address, ...content }] });
const directory = (...uris) =>
  served(4, "resources/directory/read", { uri: root }, { resources: uris.map((each) => ({ uri: each, name: "a" })) });
/** Reads a generated skill, which has nothing but its frontmatter to be held to. */
const readDynamic = (content, more = {}) => [
  ...list(skill({ resources: "dynamic", frontmatter: { ...frontmatter, ...more } })),
  ...read({ text: content }),
];

const tampered = text.replace("Sieve", "Sieze");
const image = Buffer.from([0xff, 0, 0x80]);
const withImage = list(withFiles(file(`${root}/a.png`, image)));
const first = "/result/skills/0";
const content = "/result/contents/0/text";
const differs = `skills-frontmatter-matches ${content}`;

const groups = {
  declaration: [
    [
      "a sound session",
      [...declaring({ directoryRead: true }), ...list(skill()), ...get(skill()), ...read({ text }), ...directory(uri)],
    ],
    [
      "a setting of the wrong type",
      declaring({ directoryRead: 1 }),
      "skills-capability-valid /result/capabilities/extensions/io.modelcontextprotocol~1skills/directoryRead",
    ],
    [
      "no resources",
      discovery({ extensions: { [key("skills")]: {} } }),
      "skills-resources-declared /result/capabilities",
    ],
    ["a list that is not declared", [...discovery(), ask(1, "skills/list")], "skills-method-declared /method"],
    ["a directory read that is not declared", [...declaring(), directory()[0]], "skills-method-declared /method"],
    [
      "a declared method that is missing",
      [...declaring(), ask(1, "skills/list"), server.error(1, -32601)],
      "skills-method-served /error/code",
    ],
    ["a missing method, where no declaration was seen", [ask(1, "skills/list"), server.error(1, -32601)]],
  ],
  entries: [
    [
      "a malformed digest",
      list(skill({ resources: [{ uri, digest: "0a", size: 1 }] })),
      `result-matches-request ${first}/resources/0/digest`,
    ],
    ...["Glazing", "a--b", "-a", "a_b", "a".repeat(65)].map((name) => [
      `the name ${name}`,
      list(named(name)),
      `skills-frontmatter-valid ${first}/frontmatter/name`,
    ]),
    ["a name beyond ASCII", list(named("émail-2"))],
    [
      "an empty description",
      list(skill({ frontmatter: { ...frontmatter, description: "" } })),
      `skills-frontmatter-valid ${first}/frontmatter/description`,
    ],
    [
      "a directory of another name",
      list(skill({ frontmatter: { ...frontmatter, name: "lazing" } })),
      `skills-uri-matches-name ${first}/uri`,
    ],
    ["no SKILL.md among the files", list(skill({ resources: [] })), `skills-files-listed-once ${first}/resources`],
    ["a file twice", list(withFiles(file(uri, text))), `skills-files-listed-once ${first}/resources/1/uri`],
    ...[`${root}-2/a.md`, `${root}/%2E%2E/a.md`].map((address) => [
      `the file ${address}`,
      list(withFiles(file(address))),
      `skills-file-in-directory ${first}/resources/1/uri`,
    ]),
    [
      "too many bytes",
      list(withFiles({ ...file(`${root}/a`), size: 2 ** 24 })),
      `skills-within-limits ${first}/resources`,
    ],
    [
      "another skill than was asked for",
      get(skill(), "skill://glazing/SKILL.md"),
      "skills-get-matches-request /result/skill/uri",
    ],
    [
      "a directory that lists a grandchild",
      directory(uri, `${root}/a/b.md`),
      "skills-directory-children /result/resources/1/uri",
    ],
  ],
  files: [
    [
      "other text of the same size",
      [...list(skill()), ...read({ text: tampered })],
      `skills-file-matches-digest ${content}`,
    ],
    ["text of another size", [...get(skill()), ...read({ text: `${text}.` })], `skills-file-matches-size ${content}`],
    ["the listed bytes", [...withImage, ...read({ blob: image.toString("base64") }, `${root}/a.png`)]],
    [
      "other bytes",
      [...withImage, ...read({ blob: "AAAA" }, `${root}/a.png`)],
      "skills-file-matches-digest /result/contents/0/blob",
    ],
    [
      "a file that changed with its entry",
      [...list(skill()), ...get(skill({ resources: [file(uri, tampered)] })), ...read({ text: tampered })],
    ],
    [
      "a skill that became dynamic",
      [...list(skill()), ...get(skill({ resources: "dynamic" })), ...read({ text: tampered })],
    ],
    ["a change that may lie in a gap", [...list(skill()), gap, ...read({ text: tampered })]],
    ...[["resources/updated", { uri }], ["resources/list_changed"]].map(([name, params]) => {
      const filter = { resourceSubscriptions: [uri], resourcesListChanged: true };
      return [
        `a change that ${name} announced`,
        [...list(skill()), listen("s", filter), ack("s", filter), on("s", name, params), ...read({ text: tampered })],
      ];
    }),
  ],
  frontmatter: [
    ["none", readDynamic("Sieve."), differs],
    ["another description", readDynamic(text, { description: "Fires a kiln" }), differs],
    ["a field that the entry leaves out", readDynamic(withYaml("allowed-tools: Bash\n")), differs],
    ["a field that only the entry has", readDynamic(text, { metadata: { a: "1" } }), differs],
    ["another number", readDynamic(withYaml("cones: [6]\n"), { cones: [7] }), differs],
    [
      "scalars that parsers read differently",
      readDynamic(withYaml("a: [1.0, 1.0, 0x10, yes, yes, ~]\nb: >\n  c\n"), {
        a: [1, "1.0", 16, true, "yes", null],
        b: "c",
      }),
    ],
    ["as Windows saves it", readDynamic(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
  ],
};

describe.each(Object.entries(groups))("%s", (_, cases) => check(NEW, cases));

it("has a case that breaks each rule", () => {
  const ids = rules.map(({ id }) => id).filter((id) => id.startsWith("skills-"));
  expect(brokenBy(Object.values(groups).flat())).toEqual(expect.arrayContaining(ids));
});
