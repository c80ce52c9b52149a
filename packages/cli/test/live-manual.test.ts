// Runs the pages' commands and host configurations, with a sound server wherever they name one.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { WRITERS } from "../../lint/test/read/formats.js";
import { ENV, folder, handshake, jsonl, MAIN, NEW, OLD, save } from "./helpers.js";
import { scriptedHandler, serve } from "./servers/index.js";

const SERVER = new URL("servers/stdio.mjs", import.meta.url);
save("server.js", `process.argv[2] = "${OLD}"; import(${JSON.stringify(SERVER)});`);
save("mcp-server-weather.log", WRITERS["Claude Desktop"](handshake()));

async function blocksOf(page: string, language: string) {
  const url = await serve(scriptedHandler(NEW));
  const text = readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8").replace(/https?:\S+\/mcp\b/g, url);
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, block]) => block);
}

test.each(["README.md", "docs/command/check.md"])("the commands of %s succeed", async (page) => {
  const commands = (await blocksOf(page, "sh")).flatMap((block) => block.match(/^mcp-schema .*/gm) ?? []);
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    const script = `${command.replace("mcp-schema", 'node "$0"')} < /dev/null`;
    await promisify(execFile)("sh", ["-c", script, MAIN], { cwd: folder, env: { ...ENV, TOKEN: "a-long-token" } });
  }
});

test.each(["docs/command/tap.md", "docs/command/proxy.md"])("the configurations of %s serve a host", async (page) => {
  const configurations = (await blocksOf(page, "json")).map((block) => JSON.parse(block));
  expect(configurations).not.toEqual([]);
  for (const { args } of configurations) {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: folder, env: ENV });
    child.stdin.write(jsonl(handshake()[0].message));
    const [line] = await once(createInterface({ input: child.stdout }), "line");
    child.stdin.end();
    expect([JSON.parse(line).result.serverInfo.name, await once(child, "close")]).toEqual(["scripted", [0, null]]);
  }
});
