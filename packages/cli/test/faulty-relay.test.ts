import { McpServer as LegacyServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { NEW, OLD } from "./helpers.js";
import { start } from "./proxy/host.js";
import { startClock } from "./servers/clock.js";
import { FAULTS, faultyRelay } from "./servers/faulty-relay.js";
import { fetchHandler, serve, sessionHandler } from "./servers/index.js";

vi.mock("../src/connection/wait.js", async (original) => ({
  ...(await original()),
  sleep: (await import("./servers/clock.js")).sleep,
}));

const [ROUNDS, CALLS_AT_ONCE] = [16, 5];
const FIRST_SEED = Number(process.env.MCP_SCHEMA_SEED ?? 1);

/** Lets the official server resume its streams. */
function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => `${events.push({ stream, message })}`,
    async replayEventsAfter(lastId, { send }) {
      const { stream } = events[lastId - 1];
      for (let index = Number(lastId); index < events.length; index++) {
        if (events[index].stream === stream) await send(`${index + 1}`, events[index].message);
      }
      return stream;
    },
  };
}

/** An official server, whose one tool tells `onRun` its argument. */
function handlerFor(revision, onRun) {
  const equip = (server, inputSchema) => {
    server.registerTool("add", { inputSchema }, ({ a }) => {
      onRun(a);
      return { content: [{ type: "text", text: `${a + 1}` }] };
    });
    return server;
  };
  const info = { name: "counting", version: "1.0.0" };
  if (revision === OLD) {
    const make = () => equip(new LegacyServer(info), { a: z.number() });
    return sessionHandler(make, "sse", undefined, { eventStore: eventStore() });
  }
  const make = () => equip(new McpServer(info), z.object({ a: z.int().meta({ "x-mcp-header": "A" }) }));
  return fetchHandler(createMcpHandler(make, { legacy: "reject", responseMode: "sse", logger: { warn() {} } }));
}

test.each([
  [OLD, OLD, FIRST_SEED],
  [NEW, OLD, FIRST_SEED + 1],
  [OLD, NEW, FIRST_SEED + 2],
  [NEW, NEW, FIRST_SEED + 3],
])("a %s host and a %s server get through a faulty network with seed %i", async (revision, version, seed) => {
  startClock();
  const [runs, lateRuns, answers] = [[], [], new Map()];
  const handler = await handlerFor(version, (a) => (answers.has(a) ? lateRuns : runs).push(a));
  const relay = await faultyRelay(await serve(handler), seed);
  const host = start(["--url", relay.url]);
  const call = async (id) => answers.set(id, await host.add(revision, id));
  await host.open(revision);
  await host.request(revision, "list", "tools/list");

  relay.isFaulty = true;
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(Array.from({ length: CALLS_AT_ONCE }, (_, index) => call(1 + round * CALLS_AT_ONCE + index)));
  }
  relay.isFaulty = false;
  // A new session that was begun on the faulty network may still fail.
  await host.request(revision, "first", "tools/list");
  await call(1000);

  const succeeded = [...answers].filter(([, { result }]) => result);
  expect([...relay.faults].sort()).toEqual([...FAULTS].sort());
  expect(succeeded.map(([id, { result }]) => result.content[0].text - id)).toEqual(succeeded.map(() => 1));
  expect(succeeded.length).toBeGreaterThan(answers.size / 10);
  expect(answers.get(1000)).toHaveProperty("result");
  expect(await host.end()).toBe(0);
  expect(host.others.filter(({ method }) => method === undefined)).toEqual([]);
  expect([runs, lateRuns]).toEqual([[...new Set(runs)], []]);
});
