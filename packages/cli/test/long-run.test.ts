import { Readable } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { WRITERS } from "../../lint/test/read/formats.js";
import { client, collector, execute, handshake, jsonl, OLD, request, response, run, save, server } from "./helpers.js";

afterEach(() => vi.useRealTimers());

/** Feeds `lint` a ping each tenth of a second, for a second. */
async function stderrOf(isTTY: boolean) {
  vi.useFakeTimers({ toFake: ["performance"] });
  async function* slowly() {
    yield Buffer.from(jsonl(...handshake()));
    for (let id = 1; id <= 10; id++) {
      vi.advanceTimersByTime(100);
      yield Buffer.from(jsonl(client(request(id, "ping")), server(response(id, {}))));
    }
  }
  const io = { stdin: Readable.from(slowly()), stderr: Object.assign(collector(), { isTTY }) };
  return (await execute(["lint", "-"], "", io)).stderr;
}

test("a long run shows progress on a terminal and erases it, and shows none in a pipe", async () => {
  const [terminal, pipe] = [await stderrOf(true), await stderrOf(false)];
  expect(terminal).toMatch(/Checking: \d+ messages of <stdin>/);
  expect(terminal.endsWith("\r\x1b[K")).toBe(true);
  expect(pipe).toBe(`mcp-schema: note: <stdin>: using revision ${OLD}, which line 2 declares\n`);
});

test.each(["json", "html"])("a log that is larger than the heap, with many restarts, is checked for %s", (format) => {
  const call = client(request(1, "tools/call", { name: "a" }));
  const result = server(response(1, { content: [{ type: "text", text: "x".repeat(2 ** 18) }] }));
  const log = Buffer.from(WRITERS["Claude Desktop"]([...handshake(), call, result]));
  const file = save("long.log", Buffer.concat(Array(256).fill(log)));
  const { status, stdout } = run(["lint", "--format", format, file], "", { NODE_OPTIONS: "--max-old-space-size=56" });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/\b1,?280\b/)]);
});

test("a result with very many values is checked in a small heap", () => {
  const rows = Array.from({ length: 130_000 }, (_, id) => ({
    id,
    name: `row number ${id}`,
    tags: ["a", "b"],
    ok: true,
  }));
  const call = client(request(1, "tools/call", { name: "a" }));
  const input = jsonl(...handshake(), call, server(response(1, { content: [], structuredContent: { rows } })));
  const { status, stdout } = run(["lint", "--format", "json", "-"], input, {
    NODE_OPTIONS: "--max-old-space-size=110",
  });
  expect([status, JSON.parse(stdout).summary.checked]).toEqual([0, 5]);
});
