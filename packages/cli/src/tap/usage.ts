import type { Usage } from "../usage/help.js";
import { formatOption, offOption, revisionOption } from "../usage/options.js";

export const tapUsage: Usage = {
  name: "tap",
  examples: ["tap --out session.jsonl -- node server.js", "tap --fail --revision 2025-11-25 -- python -m my_server"],
  exitHelp: "\nThe exit status is the server's, or 2 if it cannot be started. With --fail it is 1 after an error.",
  declare: (command, { entry }) =>
    command
      .description("run a stdio server, pass its traffic through and lint it on stderr")
      .usage("[options] -- <command> [arguments...]")
      .argument("<command>", "the server's program, started without a shell")
      .argument("[arguments...]", "its arguments")
      .passThroughOptions()
      .option("-o, --out <file>", "append the traffic to a transcript")
      .option("--fail", "exit 1 if an error was found, and 2 if some traffic could not be checked")
      .addOption(revisionOption())
      .addOption(offOption())
      .addOption(formatOption())
      .action(async (program, commandArgs, options) =>
        (await import("./run.js")).tap(program, commandArgs, options, entry),
      ),
};
