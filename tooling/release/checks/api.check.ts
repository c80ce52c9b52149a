import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { execa } from "execa";
import { expect, test } from "vitest";
import { type EntryPoint, entryPointsOf, type Package } from "../src/workspace.js";
import { scratchFolder } from "./support/project.js";
import { PACKAGES, ROOT } from "./support/repository.js";

const SNAPSHOTS = join(ROOT, "tooling/release/api");

/** What a module exports, and the types behind it: sorted, and without documentation. */
function declarationsOf({ directory }: Package, { types }: EntryPoint): string {
  const folder = scratchFolder();
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: directory,
      mainEntryPointFilePath: types,
      compiler: { overrideTsconfig: { compilerOptions: { module: "nodenext", types: [] }, files: [types] } },
      apiReport: {
        enabled: true,
        reportFileName: "report",
        reportFolder: folder,
        reportTempFolder: folder,
        includeForgottenExports: true,
      },
      newlineKind: "lf",
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: join(directory, "package.json"),
  });
  Extractor.invoke(config, { localBuild: true, messageCallback: (message) => (message.handled = true) });
  const lines = readFileSync(join(folder, "report.api.md"), "utf8").split("\n");
  return lines
    .slice(lines.indexOf("```ts") + 1, lines.lastIndexOf("```"))
    .map((line) => line.replace(/\/\/.*@deprecated.*/, "/** @deprecated */"))
    .filter((line) => !/^\s*(\/\/|$)/.test(line))
    .join("\n");
}

/** A command's help, and that of each subcommand that it lists. */
async function helpOf(program: string): Promise<string> {
  const help = async (...args: string[]): Promise<string> =>
    (await execa(process.execPath, [program, ...args, "--help"], { env: { NO_COLOR: "1" } })).stdout;
  const overview = await help();
  const commands = /^Commands:\n(.+?)\n\n/ms.exec(overview)?.[1]?.match(/(?<=^ {2})(?!help)\w+/gm) ?? [];
  return [overview, ...(await Promise.all(commands.map((command) => help(command))))].join("\n\n");
}

test.for(PACKAGES)("the API of $manifest.name is as committed (pnpm api:update accepts a change)", async (subject) => {
  const sections = entryPointsOf(subject).map(
    (entry) => `## ${entry.specifier}\n\n\`\`\`ts\n${declarationsOf(subject, entry)}\n\`\`\`\n`,
  );
  for (const [name, path] of Object.entries(subject.manifest.bin ?? {})) {
    sections.push(`## ${name}\n\n\`\`\`text\n${await helpOf(join(subject.directory, path))}\n\`\`\`\n`);
  }
  await expect(sections.join("\n")).toMatchFileSnapshot(join(SNAPSHOTS, `${subject.id}.md`));
});

test("no package with a snapshot has gone", () => {
  expect(PACKAGES.map(({ id }) => `${id}.md`)).toEqual(expect.arrayContaining(readdirSync(SNAPSHOTS)));
});
