import type { Usage } from "../usage/help.js";
import { withTarget } from "../usage/target.js";
import { proxy } from "./run.js";

export const proxyUsage: Usage = {
  name: "proxy",
  examples: [
    "proxy -- node server.js",
    'proxy --url https://example.com/mcp --header "Authorization: Bearer $TOKEN"',
    "proxy --repair --out session.jsonl -- python -m my_server",
  ],
  exitHelp: `
Exit status:
  0  the host ended the connection
  1  the server ended it
  2  a wrong call, or a server that cannot be started or reached`,
  declare: (command) =>
    withTarget(command)
      .description("serve a host on stdio from a server of either revision")
      .option("--repair", "mend invalid messages where the right one is beyond doubt")
      .option("-o, --out <file>", "record both sides as a transcript, replacing the file")
      .action((words, options) => proxy(words, options)),
};
