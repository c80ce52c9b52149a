import { PROBE_RULES } from "@mcp-schema/lint/internal";
import { InvalidArgumentError } from "commander";
import type { Usage } from "../usage/help.js";
import { formatOption, hostOption, offOption } from "../usage/options.js";
import { collect, withTarget } from "../usage/target.js";

const DEFAULT_TIMEOUT_SECONDS = 15;

export const checkUsage: Usage = {
  name: "check",
  examples: [
    "check -- node server.js",
    "check --exercise -- node server.js",
    'check --url http://localhost:3000/mcp --header "Authorization: Bearer $TOKEN"',
    `check --against tools.json --call add='{"a":1}' -- python -m my_server`,
  ],
  exitHelp: `
Exit status:
  0  all that was asked for was checked, with no errors
  1  errors
  2  the server, or something that an option names, could not be checked`,
  declare: (command, { io, finish }) =>
    withTarget(command)
      .description("talk to a server and say what is wrong with it")
      .option("--exercise", "also read resources, get prompts and call the tools that are marked read-only")
      .option("--call <name=json>", "call a tool and check its result; repeatable", collect)
      .option("--save <file>", "write the server's tool list")
      .option("--against <file>", "compare the tools with a saved list; a breaking change is an error")
      .option("-o, --out <file>", "record a transcript, replacing the file")
      .option("--timeout <seconds>", "how long to wait for each answer", parseSeconds, DEFAULT_TIMEOUT_SECONDS)
      .addOption(hostOption())
      .addOption(offOption(PROBE_RULES))
      .addOption(formatOption("html"))
      .action(async (words, options) => finish(await (await import("./run.js")).check(words, options, io))),
};

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && Number.isFinite(seconds)) return seconds;
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}
