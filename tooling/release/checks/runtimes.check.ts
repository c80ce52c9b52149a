import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { execa } from "execa";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { RUN_SMOKE } from "./support/jobs.js";
import { addConsumer, EVERYTHING, installTarballs, scratchFolder } from "./support/project.js";

// The folder that .ci/install-runtimes filled.
const runtimes = process.env.MCP_SCHEMA_RUNTIMES ?? "";

const WORKER = `import { smoke } from "./smoke.js"; export default { async test() { console.log(await smoke()); } };`;
const WORKERD_CONFIG = `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (services = [(name = "smoke", worker = (
    modules = [(name = "worker.js", esModule = embed "worker.js")],
    compatibilityDate = "2025-01-01",
  ))]);`;

const PAGE = '<!doctype html><body><script type="module" src="/page.js"></script></body>';
const PAGE_SCRIPT = `import { smoke } from "./smoke.js"; document.body.textContent = await smoke().catch((e) => e.stack);`;
const CHROMIUM_FLAGS = [
  "--headless",
  "--disable-gpu",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // Chromium refuses to start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

describe.skipIf(!runtimes)("the smoke script (needs MCP_SCHEMA_RUNTIMES)", () => {
  let project: string;
  beforeAll(async () => {
    project = await installTarballs("npm", EVERYTHING);
    addConsumer(project);
    writeFileSync(join(project, "main.js"), RUN_SMOKE);
  });

  async function output(program: string, args: string[]): Promise<string> {
    const env = { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
    return (await execa(program, args, { cwd: project, env, all: true, timeout: 120_000 })).all;
  }

  /** For the browser platform, so that any import of a `node:` module fails. */
  function bundle(contents: string): string {
    const stdin = { contents, resolveDir: project };
    const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false });
    return outputFiles.map(({ text }) => text).join("");
  }

  test.for([20, 24])("passes on Node %i", async (major) => {
    const node = join(runtimes, `node${major}/bin/node`);
    expect(await output(node, ["--version"])).toMatch(`v${major}.`);
    expect(await output(node, ["--disallow-code-generation-from-strings", "main.js"])).toBe(
      "smoke passed, eval forbidden",
    );
  });

  test("passes on Bun", async () => {
    expect(await output(join(runtimes, "tools/bin/bun"), ["--no-install", "main.js"])).toMatch("smoke passed");
  });

  test("passes on Deno, with no permissions", async () => {
    expect(await output(join(runtimes, "tools/bin/deno"), ["run", "main.js"])).toMatch("smoke passed");
  });

  test("passes on workerd, without Node compatibility", async () => {
    writeFileSync(join(project, "worker.js"), bundle(WORKER));
    writeFileSync(join(project, "workerd.capnp"), WORKERD_CONFIG);
    const workerd = join(runtimes, "workerd/node_modules/.bin/workerd");
    expect(await output(workerd, ["test", "workerd.capnp"])).toMatch("smoke passed, eval forbidden");
  });

  test("passes in Chromium, under a Content-Security-Policy without unsafe-eval", async () => {
    const script = bundle(PAGE_SCRIPT);
    const server = createServer((request, response) => {
      const [type, body] = request.url === "/page.js" ? ["text/javascript", script] : ["text/html", PAGE];
      response.writeHead(200, { "Content-Type": type, "Content-Security-Policy": "default-src 'self'" }).end(body);
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");

    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const flags = [...CHROMIUM_FLAGS, `--user-data-dir=${scratchFolder()}`, "--virtual-time-budget=30000"];
    expect(await output("chromium", [...flags, "--dump-dom", url])).toMatch("smoke passed, eval forbidden");
  });
});
