import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { createBridge, type Revision, type Step } from "@mcp-schema/bridge";
import { stringify } from "@mcp-schema/core";

const [client, server, command, ...args] = process.argv.slice(2);
if (command === undefined) {
  console.error("usage: node dist/main.js <client's revision> <server's revision> <command> [argument...]");
  process.exit(2);
}

// Throws for anything that is not a revision.
const bridge = createBridge({
  client: client as Revision,
  server: server as Revision,
  setTimer: (milliseconds, resume) => setTimeout(() => deliver(resume()), milliseconds).unref(),
});
const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });

function deliver({ toClient, toServer, changes }: Step): void {
  for (const message of toServer) child.stdin.write(`${stringify(message)}\n`);
  for (const message of toClient) process.stdout.write(`${stringify(message)}\n`);
  for (const { cause, reason } of changes)
    if (cause === "loss") console.error(`gateway: ${reason.replace(/\p{Cc}/gu, " ")}`);
}

createInterface(child.stdout).on("line", (line) => deliver(bridge.fromServer(line)));
createInterface(process.stdin)
  .on("line", (line) => deliver(bridge.fromClient(line)))
  .on("close", () => {
    deliver(bridge.close());
    child.stdin.end();
  });

// A write fails only when the server is gone, which "close" reports.
child.stdin.on("error", () => {});
child.on("error", ({ message }) => console.error(`gateway: ${message}`));
child.on("close", (status) => {
  deliver(bridge.close("the server has exited"));
  process.exitCode = status === 0 && process.stdin.readableEnded ? 0 : 1;
  process.stdin.destroy();
});
