import { isRevision, REVISIONS, type Revision } from "@mcp-schema/all";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import { diff } from "./commands/diff.js";
import { lint } from "./commands/lint.js";
import { tap } from "./commands/tap.js";
import { validate } from "./commands/validate.js";
import { EXIT, reasonOf, UsageError } from "./errors.js";
import { unknownName } from "./names.js";
import { remark } from "./output/terminal.js";
import { printable, styleOf } from "./output/text.js";
import { SIDES } from "./traffic/entry.js";
import { RULE_IDS } from "./traffic/lint-check.js";

const EXAMPLES = {
  validate: [
    "validate --revision 2026-07-28 --type Tool tool.json",
    "validate --revision 2025-11-25 --from client - < requests.jsonl",
  ],
  lint: ["lint session.jsonl", "lint --revision 2026-07-28 --off server-info-present --format json session.jsonl"],
  tap: ["tap --out session.jsonl -- node server.js", "tap --revision 2025-11-25 -- python -m my_server"],
  diff: ["diff 2025-11-25 2026-07-28", "diff 2025-11-25 2026-07-28 CallToolResult"],
};

const EXIT_HELP = `
Exit status:
  0  nothing is wrong, or only a "should" is broken
  1  a value is invalid, or a "must" is broken
  2  a wrong call, or a file that cannot be read`;

/** Runs the command line and gives its exit status. `entry` is the program's own module, which `tap` loads again. */
export async function run(args: readonly string[], entry: URL): Promise<number> {
  let status: number = EXIT.clean;
  const program = new Command("mcp-schema")
    .description("Says what is wrong with Model Context Protocol traffic, where, and which page says so.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
    .showHelpAfterError("(add --help for usage and examples)")
    .addHelpText("after", `${examples(Object.values(EXAMPLES).flatMap((each) => each.slice(0, 1)))}\n${EXIT_HELP}`);

  program
    .command("validate")
    .description("check JSON or JSON Lines against a revision's schema")
    .argument("<files...>", "files to check; - is standard input")
    .addOption(revisionOption())
    .option("-t, --type <Definition>", "check each value as this definition, not as a whole message")
    .addOption(fromOption().conflicts("type"))
    .addOption(new Option("--extensions", "accept methods and result types that the revision lacks").conflicts("type"))
    .addOption(formatOption())
    .addHelpText("after", `${examples(EXAMPLES.validate)}\n${EXIT_HELP}`)
    .action(async (files, options) => {
      status = await validate(files, options);
    });

  program
    .command("lint")
    .description("check a transcript against the schema and the specification's prose")
    .argument("<transcripts...>", 'lines of {"from":…,"message":…}, or bare messages; - is standard input')
    .addOption(revisionOption())
    .addOption(fromOption())
    .addOption(offOption())
    .addOption(formatOption())
    .addHelpText("after", `${examples(EXAMPLES.lint)}\n${EXIT_HELP}`)
    .action(async (files, options) => {
      status = await lint(files, options);
    });

  program
    .command("tap")
    .description("run a stdio server, pass its traffic through and lint it on stderr")
    .usage("[options] -- <command> [arguments...]")
    .argument("<command>", "the server's program, started without a shell")
    .argument("[arguments...]", "its arguments")
    .passThroughOptions()
    .option("-o, --out <file>", "record a transcript, replacing the file")
    .addOption(revisionOption())
    .addOption(offOption())
    .addOption(formatOption())
    .addHelpText("after", `${examples(EXAMPLES.tap)}\n\nThe exit status is the server's, or 2 if it cannot be started.`)
    .action((command, commandArgs, options) => tap(command, commandArgs, options, entry));

  program
    .command("diff")
    .description("list the methods, definitions and fields that differ between revisions")
    .argument("<from>", REVISIONS.join(" or "), parseRevision)
    .argument("<to>", REVISIONS.join(" or "), parseRevision)
    .argument("[Definition]", "only this definition and those that it uses")
    .addOption(formatOption())
    .addHelpText("after", examples(EXAMPLES.diff))
    .action(async (from, to, only, options) => {
      status = await diff(from, to, only, options.format);
    });

  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.unusable;
    const text = error instanceof UsageError ? error.message : `internal fault: ${reasonOf(error)}`;
    process.stderr.write(remark(styleOf(process.stderr), "error", text));
    return EXIT.unusable;
  }
}

function examples(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  mcp-schema ${line}`).join("\n")}`;
}

function revisionOption(): Option {
  const help = `${REVISIONS.join(" or ")} (default: the one that the traffic declares)`;
  return new Option("-r, --revision <revision>", help).argParser(parseRevision);
}

function fromOption(): Option {
  return new Option("--from <side>", "who sent the bare messages").choices(SIDES);
}

function formatOption(): Option {
  return new Option("--format <format>", "how to print").choices(["text", "json"]).default("text");
}

function offOption(): Option {
  return new Option("--off <rule>", "turn a rule off; repeat it, or separate rules by commas").argParser(parseRules);
}

function parseRevision(text: string): Revision {
  if (isRevision(text)) return text;
  throw new InvalidArgumentError(`The supported revisions are exactly ${REVISIONS.join(" and ")}.`);
}

function parseRules(text: string, earlier: readonly string[] = []): string[] {
  const ids = text.split(",").map((id) => id.trim());
  for (const id of ids) if (!RULE_IDS.includes(id)) throw unknownName("there is no rule", id, RULE_IDS);
  return [...earlier, ...ids];
}
