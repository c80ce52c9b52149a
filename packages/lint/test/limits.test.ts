import { createLinter } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { keyOf } from "../src/size.js";
import { Memory } from "../src/state/memory.js";
import { ConnectionLinter } from "../src/traffic/connection-linter.js";
import { readTranscriptLine } from "../src/transcript-line.js";
import { call, counted, empty, initialize, initializeResult, needsInput } from "./messages.js";
import { answer, brief, lint, listing, NEW, OLD, server, tool } from "./support.js";

const megabyte = "x".repeat(2 ** 20);
const times = (count, lines) => Array.from({ length: count }, (_, index) => lines(index)).flat();

/** The megabytes that a connection holds after these lines, by its own count. */
function megabytesHeld(lines, revision = NEW) {
  const linter = new ConnectionLinter(revision, {});
  for (const [index, line] of lines.entries()) linter.push(readTranscriptLine(line), { index });
  return linter.bytes / 2 ** 20;
}

describe("memory", () => {
  it("is bounded in bytes where each listing is followed by a call that is never answered", () => {
    const lines = times(100, (id) => [...listing(tool("a", { ...counted, description: megabyte })), call(id)]);
    expect(megabytesHeld(lines)).toBeLessThan(40);
    expect(brief(NEW, [...lines, answer(0, empty), answer(99, empty)])).toEqual([
      "300 message-checked /result",
      "301 tool-output-present /result",
    ]);
  });

  it.each([
    ["few large", 5, megabyte.repeat(9)],
    ["many small", 33, ""],
  ])("drops the oldest of %s listings", (_, count, description) => {
    const lines = times(count, (id) => [...listing(tool("a", { description })), call(id)]);
    expect(brief(NEW, [...lines, answer(0, empty), answer(2, empty)])).toEqual([
      `${3 * count} message-checked /result`,
    ]);
  });

  it("lets go of a listing that has changed", () => {
    const listed = listing(tool("a", { description: megabyte }));
    expect(megabytesHeld(listed)).toBeGreaterThan(1);
    expect(megabytesHeld([...listed, server.notify("tools/list_changed")])).toBeLessThan(1);
  });

  it("counts what a handshake keeps alive", () => {
    const result = server.result(0, { ...initializeResult.message.result, instructions: megabyte });
    expect(megabytesHeld([initialize, result], OLD)).toBeGreaterThan(1);
  });

  it("is bounded in bytes for open requests, and a result says when its request was dropped", () => {
    const lines = times(200, (id) => call(id, { arguments: { megabyte } }));
    expect(megabytesHeld(lines)).toBeLessThan(70);
    expect(brief(NEW, [...lines, answer(0, empty), answer(199, empty)])).toEqual(["200 message-checked"]);
  });

  it("keeps no arguments of finished rounds", () => {
    const lines = times(10, (round) => {
      const params = { arguments: { round, megabyte } };
      const [first, second] = [2 * round, 2 * round + 1];
      const requestState = `state ${round}`;
      return [
        call(first, params),
        needsInput(first, { requestState }),
        call(second, { ...params, requestState }),
        answer(second, empty),
      ];
    });
    expect(megabytesHeld(lines)).toBeLessThan(1);
  });

  it("keeps the latest entries, gives back their bytes, and knows that it forgot", () => {
    const memory = new Memory();
    const recent = memory.recent({ entries: 2 });
    for (const key of "abcd") recent.set(key, key);
    expect([recent.values(), recent.forgot]).toEqual([[..."abcd"], false]);
    recent.set("e", "e");
    expect([recent.values(), recent.forgot]).toEqual([[..."cde"], true]);
    for (const key of "cde") recent.delete(key);
    expect(memory.bytes).toBe(0);
  });

  it("stands a short key for a long one, since V8 hashes those by their length alone", () => {
    const keys = times(50, (index) => keyOf(`${"x".repeat(17_000)}${index + 10}`));
    expect(new Set(keys).size).toBe(50);
    expect(Math.max(...keys.map(({ length }) => length))).toBeLessThan(64);
  });
});

it("passes over a message of too many values with a note, and goes on", () => {
  // Reading the last row would show that the message was copied first.
  const unread = Object.defineProperty({}, "n", { enumerable: true, get: () => expect.unreachable() });
  const rows = [Array(2_000_000).fill(0), unread];
  const lines = [call(1), answer(1, { ...empty, structuredContent: rows }), call(1), answer(1, {})];
  const findings = lint(NEW, lines);
  expect(findings.map(({ index, rule }) => `${index} ${rule}`)).toEqual([
    "1 message-checked",
    "3 result-matches-request",
  ]);
  expect(findings[0]).toMatchObject({ level: "should", message: expect.stringContaining("2,000,000 values") });
});

it("loses no finding of a forgotten connection, and says so if it comes back", () => {
  const linter = createLinter(OLD);
  const found = times(2_001, (connection) => linter.push({ ...initialize, connection }));
  const rulesFor = (connection) => linter.push({ ...answer(0, {}), connection }).map(({ rule }) => rule);
  expect(rulesFor(0)).toEqual(["message-checked"]);
  expect(rulesFor(0)).not.toContain("message-checked");
  expect(rulesFor("never seen")).toEqual([]);
  expect([...found, ...linter.end()].map(({ index }) => index)).toEqual(times(2_001, (index) => index));
});
