import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../src/limited-buffer.js";
import { serveStdio } from "../src/stdio.js";
import { main, request, startHttp } from "./support.js";

const ping = (id = 1) => JSON.stringify(request("ping", undefined, id));
const run = (args, input?) => spawnSync(process.execPath, [main, ...args], { input, encoding: "utf8" });

describe("stdio", () => {
  function exchange(...parts) {
    const { status, stdout, stderr } = run(["--stdio"], Buffer.concat(parts.map((part) => Buffer.from(part))));
    expect([status, stderr]).toEqual([0, ""]);
    const replies = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    return replies.map(({ id, error }) => error?.code ?? id).sort((a, b) => a - b);
  }

  test("takes a byte order mark, CRLF, blank lines and a missing last newline", () => {
    expect(exchange(`\ufeff${ping(1)}\r\n\r\n  \n${ping(2)}`)).toEqual([1, 2]);
  });

  test("goes on after each bad line", () => {
    expect(exchange("{\n", [0x22, 0xff, 0x22, 0x0a], `${"[".repeat(1e6)}\n`, ping())).toEqual([
      -32700, -32700, -32700, 1,
    ]);
  });

  test("takes a line at the limit and refuses a longer one once", () => {
    const padded = (id, length) => `${ping(id).padEnd(length)}\n`;
    expect(exchange(padded(1, MAX_MESSAGE_BYTES), padded(2, MAX_MESSAGE_BYTES + 1), ping(3))).toEqual([-32600, 1, 3]);
  });

  test("answers all that it read before it exits", () => {
    const ids = Array.from({ length: 5000 }, (_, id) => id);
    expect(exchange(ids.map(ping).join("\n"))).toEqual(ids);
  });

  test("a slow answer holds up no other, and is waited for", async () => {
    const output = new PassThrough();
    async function router(line) {
      if (`${line}` === "slow") await setImmediate();
      return { status: 200, body: `${line}` };
    }
    await serveStdio(router, Readable.from([Buffer.from("slow\nqui"), Buffer.from("ck\n")]), output);
    expect(`${output.read()}`).toBe("quick\nslow\n");
  });
});

describe("http", () => {
  let server: Awaited<ReturnType<typeof startHttp>>;
  beforeAll(async () => {
    server = await startHttp();
  });
  afterAll(() => server.stop());

  function open({ headers, ...options } = {}) {
    return httpRequest(server.url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      ...options,
    });
  }

  async function post(body, options?) {
    const [response] = await once(open(options).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }

  test.each([
    [{}, 200],
    [{ headers: { host: "localhost:1", origin: "http://[::1]:3000" } }, 200],
    [{ headers: { "content-type": "Application/JSON; charset=utf-8" }, path: "/mcp?a=1" }, 200],
    [{ headers: { host: "example.com" } }, 403],
    [{ headers: { host: "localhost.example.com" } }, 403],
    [{ headers: { origin: "http://127.0.0.1.example.com" } }, 403],
    [{ headers: { origin: "null" } }, 403],
    [{ headers: { "content-type": "text/plain" } }, 415],
    [{ headers: { "mcp-protocol-version": "2025-03-26" } }, 400],
    [{ path: "/" }, 404],
  ])("%j gets %i", async (options, status) => {
    const reply = await post(ping(), options);
    expect([reply.status, reply.headers["content-type"]]).toEqual([status, "application/json"]);
    expect(JSON.parse(reply.body)).toHaveProperty(status === 200 ? "result" : "error");
  });

  test.each(["GET", "DELETE"])("%s is not allowed", async (method) => {
    expect(await post(undefined, { method })).toMatchObject({ status: 405, headers: { allow: "POST" } });
  });

  test("accepts a notification with no body", async () => {
    expect(await post('{"jsonrpc":"2.0","method":"notifications/initialized"}')).toMatchObject({
      status: 202,
      body: "",
    });
  });

  test("outlives a bad body, a large one and one that is cut off", async () => {
    for (const body of ["", "{", Buffer.from([0xff])]) {
      const reply = await post(body);
      expect([reply.status, JSON.parse(reply.body).error.code]).toEqual([400, -32700]);
    }
    expect((await post(ping().padEnd(MAX_MESSAGE_BYTES + 1))).status).toBe(413);

    const cutOff = open().on("error", () => {});
    await new Promise((written) => cutOff.write("{", written));
    cutOff.destroy();
    expect((await post(ping().padEnd(MAX_MESSAGE_BYTES))).status).toBe(200);
  });

  test("says so when its port is taken", () => {
    expect(run(["--http", server.url.port])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("EADDRINUSE"),
    });
  });
});

test.each([[[]], [["--http"]], [["--http", "70000"]], [["--http", "x"]], [["--stdio", "--http", "0"]], [["--other"]]])(
  "the arguments %j get the usage",
  (args) => {
    expect(run(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("usage:") });
  },
);
