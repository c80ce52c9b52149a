import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { checkTranscript } from "../src/tap/checking-process.js";
import {
  client,
  collector,
  execute,
  handshake,
  jsonl,
  notification,
  OLD,
  request,
  response,
  save,
  server,
} from "./helpers.js";
import { fakeServer, useFastClock } from "./proxy/fake-stdio.js";
import { opened } from "./proxy/host.js";

vi.mock("../src/connection/stdio.js", () => import("./proxy/fake-stdio.js"));

/** Every part of a planted credential has this, so that any piece that shows is found. */
const MARK = "Zq7";
const word = fc.stringMatching(/^[A-Za-z0-9]{3,5}$/).map((text) => MARK + text);
const joined = (glue) =>
  fc
    .tuple(fc.array(word, { minLength: 2, maxLength: 14 }), fc.constantFrom(...glue))
    .map(([words, between]) => words.join(between));
const WRITTEN = [
  "Bearer §",
  "API_KEY=§",
  'GH_TOKEN="§"',
  "password: §",
  "https://a.example/?sig=§",
  '{"passwd":"§"}',
  "db://me:§@a",
];

const plants = fc.record({
  name: fc.constantFrom("api_key", "githubToken", "passphrase", "client-secret", "STRIPE_KEY"),
  /** Has that name in a call and in a schema, and comes back without it. */
  named: joined(["", "-", " ", "/", '"', "\\", "é", "\n"]),
  /** Text that has a credential with its name. */
  written: fc
    .tuple(fc.constantFrom(...WRITTEN), joined(["", "-", "_", "."]))
    .map(([form, key]) => form.replace("§", key)),
  /** Moves a credential to where a quotation is cut. */
  lead: fc.nat(60).map((length) => `${"x".repeat(length)} `),
});

function toolOf({ name, named, written, lead }) {
  const properties = {
    [name]: { type: "string", pattern: "^k$", default: named },
    note: { enum: ["a", lead + written], description: written },
    size: { type: lead + written },
  };
  return { name: "fire", description: lead + written, inputSchema: { type: "object", properties } };
}

function soundToolOf(plant) {
  const tool = toolOf(plant);
  tool.inputSchema.properties.size = { type: "number" };
  return tool;
}

function trafficOf(plant) {
  const { name, named, written, lead } = plant;
  return [
    ...handshake(),
    server(lead + written),
    client(request(1, "tools/list")),
    server(response(1, { tools: [soundToolOf(plant), { ...toolOf(plant), name: lead + written }] })),
    client(request(2, "tools/call", { name: "fire", arguments: { [name]: named, note: written, size: lead + named } })),
    server(response(2, { content: [{ type: "text", text: named }] })),
    client(request(3, "tools/call", { name: named, arguments: lead + written, _meta: { [named]: 1 } })),
    server(response(3, { content: lead + named, isError: written })),
    server(response(named, {})),
    server(notification(written, { [written]: named })),
    server(notification("notifications/message", { level: lead + named, data: written })),
  ];
}

/** `run` gives all that a command printed. */
async function holds(run) {
  const numRuns = Number(process.env.FUZZ_RUNS ?? 10);
  let all = "";
  const property = fc.asyncProperty(plants, async (plant) => {
    const printed = await run(plant);
    expect(printed.split("\n").filter((line) => line.includes(MARK))).toEqual([]);
    all += printed;
  });
  await fc.assert(property, { seed: 21, numRuns, endOnFailure: true });
  // Or else no report came near a credential.
  expect(all).toContain("***");
}

async function printedBy(args, input = "", io = {}) {
  const { stdout, stderr } = await execute(args, input, io);
  if (args.includes("json")) JSON.parse(stdout);
  return stdout + stderr;
}

describe("no planted credential is printed by", () => {
  test.each([
    ["lint", "text"],
    ["lint", "json"],
    ["lint", "html"],
    ["validate", "text"],
    ["validate", "json"],
  ])("%s as %s", (command, format) =>
    holds((plant) => {
      const text = jsonl(...trafficOf(plant));
      const torn = text.split("\n")[6].slice(0, -plant.lead.length - 3);
      return printedBy([command, "--format", format, "--host", "gemini", "-"], `${text}${torn}\n`);
    }),
  );

  test.each(["text", "json"])("tap as %s", (format) =>
    holds(async (plant) => {
      const io = { stdin: Readable.from([Buffer.from(jsonl(...trafficOf(plant)))]), stdout: collector(), env: {} };
      await checkTranscript({ options: { format }, style: { color: false, width: 120 } }, io);
      return io.stdout.text;
    }),
  );

  test.each(["text", "json"])("diff as %s", (format) =>
    holds((plant) => {
      const changed = {
        name: "fire",
        inputSchema: {
          type: "object",
          properties: { [plant.name]: { enum: ["k"], default: "k" }, note: { enum: ["a"] } },
        },
      };
      const before = soundToolOf(plant);
      before.inputSchema.properties[plant.name] = { enum: ["k", plant.named], default: plant.named };
      return printedBy(["diff", "--format", format, save("before.json", jsonl(before)), "-"], jsonl(changed));
    }),
  );

  test("a wrong call", () =>
    holds(async ({ written }) => {
      const calls = [["lint", "--format", written, "-"], ["lint", written], ["lint", "--off", written, "-"], [written]];
      let printed = "";
      for (const args of calls) printed += await printedBy(args);
      return printed;
    }));

  describe("a command with a server:", () => {
    useFastClock();
    const serverOf = (plant) =>
      fakeServer(OLD, {
        tools: [soundToolOf(plant), { ...toolOf(plant), name: plant.lead + plant.written, title: 1 }],
        "tools/call": () => ({ result: { content: plant.lead + plant.named, isError: plant.written } }),
        frame: (text) => `${plant.lead}${plant.written}\n${text}`,
      });

    test.each(["text", "json", "html"])("check as %s", async (format) => {
      await Promise.all([import("../src/check/run.js"), import("../src/output/html/page.js")]);
      await holds((plant) => {
        const call = `fire=${JSON.stringify({ [plant.name]: plant.named })}`;
        return printedBy(["check", "--format", format, "--call", call, ...serverOf(plant).args]);
      });
    });

    test.each([[[]], [["--strict"]], [["--repair", "--host", "gemini"]]])(
      "proxy %j, which relays it as it is",
      (options) =>
        holds(async (plant) => {
          const upstream = serverOf(plant);
          const host = await opened(OLD, upstream, ...options);
          const params = { name: "fire", arguments: { [plant.name]: plant.named } };
          await host.request(OLD, 1, "tools/list");
          await host.request(OLD, 2, "tools/call", params);
          await host.request(OLD, 3, "tools/call", { name: "fire", arguments: plant.lead + plant.written });
          await host.end();
          if (options.length === 0) expect(upstream.calls()[0].params).toEqual(params);
          return host.stderr;
        }),
    );
  });
});
