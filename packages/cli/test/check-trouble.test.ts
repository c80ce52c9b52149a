import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { check, cli, read, start, stdio } from "./checking.js";
import { folder, NEW, OLD, save } from "./helpers.js";
import { expectGone, isAlive, PATIENT } from "./processes.js";
import { scriptedCommand, scriptedHandler, serve } from "./servers/index.js";
import { ADD, refuse } from "./servers/script.mjs";

vi.mock("../src/connection/wait.js", async (original) => ({ ...(await original()), sleep: async () => {} }));

describe("exit status 2", () => {
  test("a crash at the start shows the server's stderr, and costs no earlier recording", async () => {
    const crash = 'console.error("DATABASE_URL is not set\\x1b[2J"); process.exit(3)';
    const { status, stderr, summary } = await check(
      "--out",
      save("kept.jsonl", "kept"),
      "--",
      process.execPath,
      "-e",
      crash,
    );
    expect([status, summary.errors, read("kept.jsonl")]).toEqual([2, 0, "kept"]);
    expect(stderr).toMatch(/exited with status 3.*DATABASE_URL is not set/s);
    expect(stderr).not.toContain("\x1b");
  });

  test("a program that floods its output is cut off at the limit", async () => {
    // Each line raises an error, and most of that time goes to stack traces.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    onTestFinished(() => void Object.assign(Error, { stackTraceLimit }));
    const { status, stderr, summary } = await check(...stdio(OLD, '(console.log("y\\n".repeat(50_001)), {})'));
    expect([status, summary.errors, stderr]).toEqual([2, 1000, expect.stringContaining("limit of 50,000")]);
  });

  test("credentials in a crashed server's last words are masked", async () => {
    const crash = '(console.error("API_KEY=zq7Xk9zq7\\nAuthorization: Bearer zq7Yk8zq7"), process.exit(1), {})';
    const { status, stderr } = await cli("check", ...stdio(OLD, crash));
    expect([status, stderr]).toEqual([2, expect.stringMatching(/API_KEY=\*+\n/)]);
    expect(stderr).not.toContain("zq7");
  });

  test("a missing program", async () => {
    expect(await cli("check", "--", "no-such-server")).toEqual({
      status: 2,
      stdout: "",
      stderr: 'mcp-schema: error: cannot start "no-such-server": no such file or directory\n',
    });
  });

  test("a refused connection", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}/mcp`;
    await once(server.close(), "close");
    expect(await check("--url", url)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("connection refused"),
    });
  });

  test.each([
    [401, "every request", /401.*--header[^*]*$/],
    [401, "tools/list", /401.*--header/],
    [429, "tools/list", /429/],
    [404, "every request", /404.*Streamable HTTP endpoint/],
  ])("HTTP %i for %s", async (code, refused, cause) => {
    const correct = scriptedHandler(OLD);
    const url = await serve((incoming, outgoing, message) =>
      [message?.method, "every request"].includes(refused)
        ? outgoing.writeHead(code).end()
        : correct(incoming, outgoing, message),
    );
    expect(await check("--url", url)).toMatchObject({ status: 2, found: [], stderr: expect.stringMatching(cause) });
  });
});

test.each([429, 502, 503, 504])("HTTP %i for one revision gives no all-clear for the other", async (code) => {
  const correct = scriptedHandler(OLD);
  const url = await serve((incoming, outgoing, message) =>
    message?.method === "server/discover" ? outgoing.writeHead(code).end() : correct(incoming, outgoing, message),
  );
  expect(await check("--url", url)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`whether the server speaks ${NEW}`),
  });
});

test("an error makes the status 1 even if a later request is turned away", async () => {
  const correct = scriptedHandler(OLD, { tools: [{ name: "a" }] });
  const url = await serve((incoming, outgoing, message) =>
    message?.method === "ping" ? outgoing.writeHead(429).end() : correct(incoming, outgoing, message),
  );
  expect(await check("--url", url)).toMatchObject({ status: 1, stderr: expect.stringContaining("429") });
});

describe("a header's value", () => {
  const token = `zq7/${"Xk9+".repeat(40)}`;
  const headers = [
    "--header",
    `Authorization: Bearer ${token}`,
    "-H",
    "X-Tenant-Key: zq7-tenant",
    "-H",
    "X-Api-Version: 2.0",
  ];

  test.each(["text", "json", "html"])(
    "is sent, and is in no %s output or file when the server repeats it",
    async (format) => {
      const seen = new Set();
      const url = await serve((incoming, outgoing, message) => {
        const { authorization, "x-tenant-key": tenant } = incoming.headers;
        seen.add(`${authorization} ${tenant}`);
        outgoing.setHeader("Mcp-Echo", tenant);
        const inputSchema = { type: "object", properties: { [tenant]: { type: token } } };
        const overrides = {
          tools: [ADD, { name: authorization, description: encodeURIComponent(token), inputSchema }],
          initialize: (_, { result }) => ({ result: { ...result, serverInfo: { name: tenant, version: token } } }),
          unknown: () => ({ error: { code: 1, message: `Denied for ${authorization}` } }),
        };
        scriptedHandler(OLD, overrides)(incoming, outgoing, message);
      });
      const files = ["--out", "echo.jsonl", "--save", "echo.json"];
      const { status, stdout, stderr } = await cli("check", "--format", format, ...files, "--url", url, ...headers);
      expect([status, [...seen]]).toEqual([1, [`Bearer ${token} zq7-tenant`]]);
      expect([stdout, stderr, read("echo.jsonl"), read("echo.json")].join()).not.toMatch(/zq7|Xk9/);
      expect(read("echo.jsonl")).toContain('"jsonrpc":"2.0"');
    },
  );

  test.each([
    ["a 401's page", (outgoing) => outgoing.writeHead(401).end(`No such token: ${token}`)],
    [
      "a refused handshake",
      (outgoing, id) =>
        outgoing
          .writeHead(200, { "Content-Type": "application/json" })
          .end(JSON.stringify({ jsonrpc: "2.0", id, ...refuse(1, token) })),
    ],
  ])("is not repeated from %s", async (_name, reply) => {
    const url = await serve((_, outgoing, message) => reply(outgoing, message?.id));
    const { status, stdout, stderr } = await cli("check", "--url", url, ...headers);
    expect([status, stdout + stderr]).toEqual([2, expect.not.stringMatching(/zq7|Xk9/)]);
  });

  test.each([[["--header", token]], [["--header", "Authorization:", "Bearer", token]], [[`--headers=A: ${token}`]]])(
    "is not repeated from wrong call %#",
    async (args) => {
      const { status, stderr } = await cli("check", "--url", await serve(scriptedHandler(NEW)), ...args);
      expect([status, stderr]).toEqual([2, expect.not.stringMatching(/zq7|Xk9/)]);
    },
  );

  test("does not follow a redirect to another origin", async () => {
    const seen = [];
    const correct = scriptedHandler(OLD);
    const other = await serve((...args) => seen.push(args[0].rawHeaders) && correct(...args));
    const url = await serve((_, outgoing) => outgoing.writeHead(307, { Location: other }).end());
    expect(await check("--url", url, ...headers)).toMatchObject({ status: 0, versions: [OLD] });
    expect(seen.join()).not.toMatch(/zq7|Xk9/);
  });
});

describe.concurrent("no process is left of a server that ignores SIGTERM", () => {
  const stubborn = (file: string, overrides = "{}") =>
    `(process.on("SIGTERM", () => {}), setInterval(() => {}, 1000),
      import("node:fs").then((fs) => fs.appendFileSync("${file}", process.pid + " ")), ${overrides})`;
  const pidsIn = (file: string) => (existsSync(join(folder, file)) ? read(file).split(" ").slice(0, -1) : []);

  test.for([
    ["directly", []],
    ["by a wrapper", ["sh", "-c", '"$@"; true', "sh"]],
  ] as const)("started %s", async ([how, wrapper]) => {
    expect((await check("--", ...wrapper, ...scriptedCommand(NEW, stubborn(how)))).status).toBe(0);
    expect(pidsIn(how).map(isAlive)).toEqual([false, false]);
  });

  test.for(["SIGINT", "SIGKILL"] as const)("when the command gets %s", async (signal) => {
    const child = start(
      "check",
      "--timeout",
      "100",
      "--",
      ...scriptedCommand(NEW, stubborn(signal, '{ "tools/list"() {} }')),
    );
    await vi.waitFor(() => expect(pidsIn(signal)).toHaveLength(1), PATIENT);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    await Promise.all(pidsIn(signal).map(expectGone));
  });
});
