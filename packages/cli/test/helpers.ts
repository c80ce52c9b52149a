import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));
export const OLD = "2025-11-25";
export const NEW = "2026-07-28";
export const ENV = { PATH: process.env.PATH ?? "" };

export const folder = mkdtempSync(join(tmpdir(), "mcp-schema-cli-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export function save(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return name;
}

export function run(args: string[], input: string | Uint8Array = "", env = {}) {
  const options = { cwd: folder, input, env: { ...ENV, ...env }, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], options);
  return { status, stdout, stderr };
}

/** Runs a command on standard input, and gives its JSON report with each finding also as "line rule pointer". */
export function report(args: string[], input: string | Uint8Array) {
  const { status, stdout, stderr } = run([...args, "--format", "json", "-"], input);
  const parsed = JSON.parse(stdout);
  const found = parsed.findings.map(({ line, rule, pointer }) => `${line} ${rule} ${pointer ?? ""}`.trim());
  return { status, stderr, found, ...parsed };
}

export const jsonl = (...values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const request = (id: unknown, method: string, params?: object) => ({ jsonrpc: "2.0", id, method, params });
export const notification = (method: string, params?: object) => ({ jsonrpc: "2.0", method, params });
export const response = (id: unknown, result: unknown) => ({ jsonrpc: "2.0", id, result });
export const refusal = (id: unknown, code: number, data?: object) => ({
  jsonrpc: "2.0",
  id,
  error: { code, message: "No", data },
});
export const client = (message: unknown) => ({ from: "client", message });
export const server = (message: unknown) => ({ from: "server", message });
export const tool = (name: unknown) => ({ name, inputSchema: { type: "object" } });

const info = { name: "demo", version: "1" };

export function handshake(asked = OLD, answered = asked) {
  return [
    client(request(0, "initialize", { protocolVersion: asked, capabilities: { roots: {} }, clientInfo: info })),
    server(response(0, { protocolVersion: answered, capabilities: { tools: {} }, serverInfo: info })),
    client(notification("notifications/initialized")),
  ];
}

export function meta(version = NEW) {
  return {
    _meta: {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": {},
      "io.modelcontextprotocol/clientInfo": info,
    },
  };
}
