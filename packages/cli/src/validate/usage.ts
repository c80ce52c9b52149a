import { Option } from "commander";
import { EXIT_HELP, type Usage } from "../usage/help.js";
import { formatOption, fromOption, hostOption, revisionOption } from "../usage/options.js";

export const validateUsage: Usage = {
  name: "validate",
  examples: [
    "validate --host vscode tools.json",
    "validate --revision 2026-07-28 --type Tool tool.json",
    "validate --revision 2025-11-25 --from client - < requests.jsonl",
  ],
  exitHelp: EXIT_HELP,
  declare: (command, { io, finish }) =>
    command
      .description("check messages or tools, in JSON or JSON Lines, against a revision's schema")
      .argument("<files...>", "files to check; - is standard input")
      .addOption(revisionOption())
      .option("-t, --type <Definition>", "check each value as this definition, not as a whole message")
      .addOption(fromOption().conflicts("type"))
      .addOption(
        new Option("--extensions", "accept methods and result types that the revision lacks").conflicts("type"),
      )
      .addOption(hostOption())
      .addOption(formatOption())
      .action(async (files, options) => finish(await (await import("./run.js")).validate(files, options, io))),
};
