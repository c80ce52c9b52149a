import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const main = fileURLToPath(new URL("../dist/main.js", import.meta.url));

export const meta = (capabilities = {}, version = "2026-07-28") => ({
  "io.modelcontextprotocol/protocolVersion": version,
  "io.modelcontextprotocol/clientCapabilities": capabilities,
});

export const request = (method, params, id = 1) => ({ jsonrpc: "2.0", id, method, params });

export const initialize = (protocolVersion, capabilities = {}) =>
  request("initialize", { protocolVersion, capabilities, clientInfo: { name: "test", version: "1" } });

export async function startHttp() {
  const child = spawn(process.execPath, [main, "--http", "0"], { stdio: ["ignore", "ignore", "pipe"] });
  const [line] = await once(createInterface(child.stderr), "line");
  return { url: new URL(line.replace("listening on ", "")), stop: () => child.kill() };
}
