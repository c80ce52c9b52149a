import { type ProtocolMethod, quote } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import type { Reply } from "../connection/dialogue.js";
import { counted } from "../output/text.js";
import type { PacketProblem } from "./rules.js";
import { describeRefusal, type Listing, spotOf, type Visit } from "./visit.js";

const MAX_PAGES = 5000;
const MAX_ITEMS = 50_000;
/** How long to go on turning the pages of one list. */
const MAX_LIST_MS = 30_000;
/** A list that is given up within so many pages may only be large or slow. */
const PLAUSIBLE_PAGES = 1000;

export type ListMethod = ProtocolMethod & { readonly listKey: string; readonly capability: readonly string[] };

/** The lists behind the server's capabilities and extensions. Those of a sub-capability, such as tasks, belong to a client. */
export function declaredLists(visit: Visit): ListMethod[] {
  return Object.values(visit.protocol.methods).filter(
    (row): row is ListMethod =>
      row?.listKey !== undefined && (row.capability?.length === 1 || !!row.extension) && visit.offers(row.method),
  );
}

/** Follows every page of a list. */
export async function list(visit: Visit, row: ListMethod): Promise<void> {
  const listing: Listing = { items: [], firstPage: await visit.demand(row.method), isWhole: false };
  visit.listings.set(row.listKey, listing);
  const deadline = performance.now() + MAX_LIST_MS;
  const cursors = new Set<string>();
  for (let page = listing.firstPage; page.response; ) {
    if (page.error !== undefined) return reportRefusal(visit, row, page, page === listing.firstPage);
    const packet = page.response;
    const values = valueAt(page.result, [row.listKey]);
    if (!Array.isArray(values)) return;
    for (const [index, value] of values.entries()) {
      listing.items.push({ value, packet, pointer: `/result/${row.listKey}/${index}` });
    }

    // An empty string is a cursor like any other.
    const cursor = valueAt(page.result, ["nextCursor"]);
    if (typeof cursor !== "string") {
      listing.isWhole = true;
      return;
    }
    const isEnough = cursors.size + 1 >= MAX_PAGES || listing.items.length >= MAX_ITEMS || performance.now() > deadline;
    const doubt = doubtAbout(cursor, cursors, isEnough);
    if (doubt) {
      const message = `the pages of ${quote(row.method)} ${doubt.message}; leave "nextCursor" out of the last page`;
      return visit.report("pages-end", doubt.level, { packet, pointer: "/result/nextCursor" }, message);
    }
    cursors.add(cursor);
    page = await visit.demand(row.method, { cursor });
  }
}

function doubtAbout(
  cursor: string,
  earlier: ReadonlySet<string>,
  isEnough: boolean,
): Pick<PacketProblem, "level" | "message"> | undefined {
  const pages = counted(earlier.size + 1, "page");
  if (earlier.has(cursor)) return { level: "must", message: `never end, since ${quote(cursor)} comes round again` };
  if (!isEnough) return undefined;
  if (earlier.size + 1 > PLAUSIBLE_PAGES) return { level: "must", message: `do not end within ${pages}` };
  return { level: "should", message: `may never end, and only ${pages} were checked` };
}

function reportRefusal(visit: Visit, { method, capability }: ListMethod, page: Reply, isFirst: boolean): void {
  // The linter knows a method that is declared and missing.
  if (isFirst && valueAt(page.error, ["code"]) === visit.protocol.errorCodes.methodNotFound) return;
  const refusal = describeRefusal(page);
  const message = isFirst
    ? `the server declares "${capability.at(-1)}" but answers "${method}" with ${refusal}; serve it, or do not declare it`
    : `the server answers its own cursor for "${method}" with ${refusal}; accept each "nextCursor" that it gives`;
  visit.report("list-succeeds", "must", spotOf(page), message);
}
