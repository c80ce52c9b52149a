import { valueAt } from "@mcp-schema/core/internal";
import { peerOf } from "../../line.js";
import { asSide } from "../../transcript-line.js";
import { partsOf, type Source } from "../text/source.js";
import type { Item } from "./item.js";
import { payloadItems } from "./payload.js";
import { Restarts } from "./restarts.js";

/** How many later entries are looked at for what came during a request. */
const MAX_DURING = 1000;

interface Timed {
  readonly entry: unknown;
  readonly pointer: string;
  readonly time: number;
}

export function isInspectorExport(value: unknown): value is unknown[] {
  const first: unknown = Array.isArray(value) ? value[0] : undefined;
  const direction = valueAt(first, ["direction"]);
  return (
    valueAt(first, ["message"]) !== undefined && ["request", "response", "notification"].includes(direction as string)
  );
}

/** The messages of an export from the MCP Inspector, which keeps each response in the entry of its request. */
export function inspectorItems(source: Source, entries: readonly unknown[]): Item[] {
  const timeline = entries
    .map(
      (entry, index): Timed => ({
        entry,
        pointer: `/${index}`,
        time: Date.parse(String(valueAt(entry, ["timestamp"]))),
      }),
    )
    .sort((a, b) => a.time - b.time || 0);
  const slots = timeline.flatMap(({ entry, pointer }, order) => {
    // Older exports have no origin.
    const from = asSide(valueAt(entry, ["origin"]));
    const own = { pointer: `${pointer}/message`, value: valueAt(entry, ["message"]) ?? entry, from, order };
    const value = valueAt(entry, ["response"]);
    if (value == null) return [own];
    // Of two responses after one entry, that to the later request comes first: the earlier may have waited for it.
    const answered = lastDuring(timeline, order) + 1 / (order + 2);
    return [own, { pointer: `${pointer}/response`, value, from: from && peerOf(from), order: answered }];
  });
  slots.sort((a, b) => a.order - b.order);
  const pointers = slots.map(({ pointer }) => pointer);
  const sources = partsOf(source, pointers);
  const restarts = new Restarts();
  return slots.flatMap(({ value, from }, index) => [
    ...restarts.see("", value),
    ...payloadItems({ source: sources[index] as Source, value }, { from, connection: restarts.current("") }),
  ]);
}

/** The last entry that may belong to a request, such as its progress, and that came before the response did. */
function lastDuring(timeline: readonly Timed[], index: number): number {
  const { entry: request, time } = timeline[index] as Timed;
  const answered = time + Number(valueAt(request, ["duration"]));
  let last = index;
  for (let later = index + 1; later <= index + MAX_DURING; later++) {
    const next = timeline[later];
    if (!next || !(next.time <= answered)) break;
    const isFromResponder = valueAt(next.entry, ["origin"]) !== valueAt(request, ["origin"]);
    if (isFromResponder || valueAt(next.entry, ["message", "method"]) === "notifications/cancelled") last = later;
  }
  return last;
}
