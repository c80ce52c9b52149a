import { EXIT_HELP, type Usage } from "../usage/help.js";
import { formatOption, fromOption, hostOption, offOption, revisionOption } from "../usage/options.js";

export const lintUsage: Usage = {
  name: "lint",
  examples: [
    "lint session.jsonl",
    "lint --host openai --format html mcp-server.log > report.html",
    "lint --revision 2026-07-28 --off server-info-present --format json session.jsonl",
  ],
  exitHelp: EXIT_HELP,
  declare: (command, { io, finish }) =>
    command
      .description("check a transcript, log or paste against the schema and the specification's prose")
      .argument(
        "<files...>",
        "transcripts, hosts' logs, HAR files, Inspector exports, curl output or Markdown; - is standard input",
      )
      .addOption(revisionOption())
      .addOption(fromOption())
      .addOption(offOption())
      .addOption(hostOption())
      .addOption(formatOption("html"))
      .action(async (files, options) => finish(await (await import("./run.js")).lint(files, options, io))),
};
