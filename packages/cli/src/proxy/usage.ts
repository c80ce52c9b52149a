import { type Host, hosts } from "@mcp-schema/tools";
import { InvalidArgumentError } from "commander";
import type { Usage } from "../usage/help.js";
import { withTarget } from "../usage/target.js";

/** An MCP tool cannot say that it is strict, which Anthropic's strict mode decides tool by tool. */
const HOSTS = hosts.filter((host) => host !== "anthropic-strict");

export const proxyUsage: Usage = {
  name: "proxy",
  examples: [
    "proxy -- node server.js",
    'proxy --url https://example.com/mcp --header "Authorization: Bearer $TOKEN"',
    "proxy --host gemini -- npx -y some-server",
    "proxy --repair --out session.jsonl -- python -m my_server",
  ],
  exitHelp: `
Exit status:
  0  the host ended the connection
  1  the server ended it, or a call was left with no answer
  2  a wrong call, or a server that cannot be started or reached`,
  declare: (command, { io, finish }) =>
    withTarget(command)
      .description("serve a host on stdio from a server of either revision")
      .option("--host <name>", `offer the tools in a form that this host takes (${HOSTS.join(", ")})`, parseHost)
      .option("--repair", "mend invalid messages and tool arguments where the right one is beyond doubt")
      .option("--strict", "refuse invalid messages, instead of passing them on with a note")
      .option("-o, --out <file>", "append both sides to a transcript")
      .action(async (words, options) => finish(await (await import("./run.js")).proxy(words, options, io))),
};

function parseHost(name: string, earlier: Host | undefined): Host {
  const host = HOSTS.find((each) => each === name);
  if (earlier) throw new InvalidArgumentError("The proxy serves one host.");
  if (host) return host;
  throw new InvalidArgumentError(
    name === "anthropic-strict"
      ? "An MCP tool cannot say that it is strict. Use --host anthropic."
      : `The known hosts are ${HOSTS.join(", ")}.`,
  );
}
