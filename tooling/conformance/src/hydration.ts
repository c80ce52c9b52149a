import { ok, strictEqual } from "node:assert";
import { stringify } from "@mcp-schema/core";
import { childPointer, isContainer, isRecord } from "@mcp-schema/core/internal";

/** The name of the record at each pointer of `hydrated`, which was made from `input`. Fails on anything unfrozen. */
export function recordsIn(hydrated: unknown, input: unknown): Record<string, string> {
  const records: Record<string, string> = {};

  function visit(actual: unknown, source: unknown, pointer: string): void {
    if (!isContainer(source) || !isContainer(actual)) {
      strictEqual(actual, source, `"${pointer}" changed its value`);
      return;
    }
    ok(Object.isFrozen(actual), `"${pointer}" is not frozen`);
    const record = isRecord(actual) ? (actual as unknown as { get(key: string): unknown }) : undefined;
    if (record) records[pointer] = record.constructor.name;
    for (const [key, child] of Object.entries(source)) {
      visit(record ? record.get(key) : actual[key], child, childPointer(pointer, key));
    }
  }

  visit(hydrated, input, "");
  return records;
}

/** Compares text, so that the order of keys counts too. */
export function assertRoundTrip(hydrated: unknown, input: unknown): void {
  const text = JSON.stringify(input);
  strictEqual(stringify(hydrated), text);
  strictEqual(JSON.stringify(hydrated), text);
}
