import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { conformanceTools } from "./conformance-tools.js";
import { serveHttp } from "./http.js";
import { createRouter } from "./router.js";
import { serveStdio } from "./stdio.js";
import { tools } from "./tools.js";

const USAGE = "usage: node dist/main.js --stdio | --http <port>    (port 0 picks a free one)";

/** The port to listen on, or undefined for stdio. */
function chosenPort(): number | undefined {
  const { stdio, http } = parseArgs({ options: { stdio: { type: "boolean" }, http: { type: "string" } } }).values;
  if ((stdio === undefined) === (http === undefined)) throw new Error("choose one transport");
  if (http === undefined) return undefined;
  if (!/^\d+$/.test(http) || Number(http) > 65535) throw new Error("the port is a number from 0 to 65535");
  return Number(http);
}

function exit(status: number, message: string): never {
  console.error(message);
  process.exit(status);
}

let port: number | undefined;
try {
  port = chosenPort();
} catch (error) {
  exit(2, `${(error as Error).message}\n${USAGE}`);
}

const router = createRouter([...tools, ...conformanceTools]);
try {
  if (port === undefined) await serveStdio(router, process.stdin, process.stdout);
  else {
    const server = await serveHttp(router, port);
    console.error(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  }
} catch (error) {
  exit(1, (error as Error).message);
}
