// How much `stringify` does is seen in what it asks of `JSON.stringify`.
import { parseJson } from "@mcp-schema/core";
import { afterEach, describe, expect, test, vi } from "vitest";
import { forVersion, REVISIONS } from "../dist/index.js";

afterEach(() => vi.restoreAllMocks());

function charactersSerialised(work: () => unknown): number {
  const spy = vi.spyOn(JSON, "stringify");
  work();
  const total = spy.mock.results.reduce((sum, { value }) => sum + value.length, 0);
  spy.mockRestore();
  return total;
}

describe.each(REVISIONS.map((revision) => [revision, forVersion(revision)]))("%s", (_, schema) => {
  const { decodeMessage, ListToolsResult, Result, stringify, toResultResponse } = schema;
  const tools = Array.from({ length: 50 }, (_, index) => ({ name: `tool${index}`, inputSchema: { type: "object" } }));
  const plain = { resultType: "complete", tools, ttlMs: 0, cacheScope: "public" };
  const line = (id, result = JSON.stringify(plain)) => `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
  const decode = (text) => decodeMessage(text, { from: "server", requestFor: () => "tools/list" });
  const answer = (id, result, options) => toResultResponse({ id, method: "tools/list" }, result, options);

  test.each([
    ["a built listing", () => ListToolsResult.create(plain), (listing, id) => answer(id, listing)],
    ["a decoded listing", () => decode(line(0)).result, (listing, id) => answer(id, listing)],
    ["a response under other ids", () => answer(0, plain), (response, id) => response.with({ id })],
  ])("%s keeps its text once it has been written twice", (_, make, wrap) => {
    const kept = make();
    const write = (id) => stringify(wrap(kept, id));
    expect(charactersSerialised(() => write(1))).toBeGreaterThan(2000);
    expect(write(2)).toBe(line(2));
    expect(charactersSerialised(() => write(3))).toBeLessThan(100);
    expect(write(4)).toBe(line(4));
  });

  test("a text that cannot fit in a string is refused before any of it is written", () => {
    const huge = { ...plain, parts: Array(600).fill("x".repeat(2 ** 20)) };
    for (const value of [huge, Result.create(huge), answer(1, huge)]) {
      const refuse = () => expect(() => stringify(value)).toThrow(expect.objectContaining({ reason: "too_large" }));
      expect(charactersSerialised(refuse)).toBe(0);
    }
  });

  test("a large answer keeps the digits of a big integer, and is held to the limits where it is nested", () => {
    const result = JSON.stringify(plain).replace('"object"', '"object","maximum":9223372036854775807');
    expect(stringify(answer(1, parseJson(result)))).toBe(line(1, result));
    const nested = { ...plain, inner: answer(1, plain) };
    expect([6, 5].map((maxDepth) => Result.safeFromValue(nested, { maxDepth }).ok)).toEqual([true, false]);
  });

  test("a relayed result keeps the digits of a big integer", () => {
    const result = JSON.stringify(plain).replace('"object"', '"object","maximum":9223372036854775807');
    expect(stringify(answer(2, decode(line(1, result)).result))).toBe(line(2, result));
  });

  test("a relayed result is held to the limits by what it holds, not by the text that it came in", () => {
    const relayed = () => decode(line(1)).result;
    expect(answer(2, relayed(), { maxDepth: 4 }).result.tools).toHaveLength(50);
    expect(() => answer(2, relayed(), { maxDepth: 3 })).toThrow(expect.objectContaining({ reason: "too_deep" }));
    expect(Result.safeFromValue({ ...plain, inner: answer(2, relayed()) }, { maxDepth: 6 }).ok).toBe(true);
    expect(Result.safeFromValue({ ...plain, inner: answer(2, relayed()) }, { maxDepth: 5 }).ok).toBe(false);
    expect(() => Result.create({ copies: Array(30_000).fill(relayed()) })).toThrow(
      expect.objectContaining({ reason: "too_large" }),
    );
  });
});
