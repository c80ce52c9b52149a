import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { checkUsage } from "./check/usage.js";
import { diffUsage } from "./diff/usage.js";
import { EXIT, reasonOf, UsageError } from "./errors.js";
import type { Io } from "./io.js";
import { lintUsage } from "./lint/usage.js";
import { secretsOf } from "./output/secrets.js";
import { remark } from "./output/terminal.js";
import { printable } from "./output/text.js";
import { proxyUsage } from "./proxy/usage.js";
import { tapUsage } from "./tap/usage.js";
import { type Context, closingHelp, EXIT_HELP, type Usage } from "./usage/help.js";
import { validateUsage } from "./validate/usage.js";

const USAGES: readonly Usage[] = [checkUsage, validateUsage, lintUsage, tapUsage, proxyUsage, diffUsage];

/** Runs the command line and gives its exit status. `entry` is the program's own module, which `tap` loads again. */
export async function run(args: readonly string[], io: Io, entry: URL): Promise<number> {
  let status: number = EXIT.clean;
  // An error may repeat an argument, and so may the server that is given it.
  secretsOf(io).read([...args, args.join(" ")]);
  const program = new Command("mcp-schema")
    .description("Says what is wrong with Model Context Protocol traffic, where, and which page says so.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text, write) => write(safeError(secretsOf(io).mask(text))),
    })
    .showHelpAfterError("(add --help for usage and examples)")
    .addHelpText(
      "after",
      closingHelp(
        USAGES.flatMap(({ examples }) => examples.slice(0, 1)),
        EXIT_HELP,
      ),
    );

  const context: Context = {
    io,
    entry,
    finish(outcome) {
      status = outcome;
    },
  };
  for (const { name, examples, exitHelp, declare } of USAGES) {
    declare(program.command(name).addHelpText("after", closingHelp(examples, exitHelp)), context);
  }

  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.unusable;
    const text = error instanceof UsageError ? error.message : `internal fault: ${reasonOf(error)}`;
    io.stderr.write(remark(io, "error", text));
    return EXIT.unusable;
  }
}

/** The value of a misspelt option may be a secret, as in `--headers=…`. */
function safeError(text: string): string {
  const withoutValue = text.replace(/(unknown option '(?:--[^= ']*(?=[= ])|-\w)).*'/s, "$1'");
  return withoutValue.split("\n").map(printable).join("\n");
}
