import { type ProtocolMethod, quote } from "@mcp-schema/core";
import { isEqual, valueAt } from "@mcp-schema/core/internal";
import type { Reply } from "../connection/dialogue.js";
import { counted } from "../output/text.js";
import { codeOf, describeRefusal, type Listing, type PacketProblem, spotOf, type Visit } from "./visit.js";

const MAX_PAGES = 5000;
const MAX_ITEMS = 50_000;
/** How long to go on turning the pages of one list. */
const MAX_LIST_MS = 30_000;
/** A list that is given up within so many pages may only be large or slow. */
const PLAUSIBLE_PAGES = 1000;
const END_ADVICE = 'leave "nextCursor" out of the last page';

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
    const doubt = cursors.has(cursor) ? loopAt(cursor, values, listing, row) : isEnough && doubtAfter(cursors.size + 1);
    if (doubt) {
      const message = `the pages of ${quote(row.method)} ${doubt.message}`;
      return visit.report("pages-end", doubt.level, { packet, pointer: "/result/nextCursor" }, message);
    }
    cursors.add(cursor);
    page = await visit.demand(row.method, { cursor });
  }
}

type Doubt = Pick<PacketProblem, "level" | "message">;

function loopAt(cursor: string, values: unknown[], { firstPage }: Listing, { listKey }: ListMethod): Doubt {
  // Leaving the cursor out would hide the later pages for good.
  const advice = isEqual(values, valueAt(firstPage.result, [listKey]))
    ? 'the first page comes again, so the server ignores "cursor"; pass it on to whatever makes the pages'
    : `give each page the cursor of the next, and ${END_ADVICE}`;
  return { level: "must", message: `never end, since ${quote(cursor)} comes round again; ${advice}` };
}

function doubtAfter(count: number): Doubt {
  const pages = counted(count, "page");
  if (count > PLAUSIBLE_PAGES) return { level: "must", message: `do not end within ${pages}; ${END_ADVICE}` };
  return { level: "should", message: `may never end, and only ${pages} were checked; ${END_ADVICE}` };
}

function reportRefusal(visit: Visit, { method, capability }: ListMethod, page: Reply, isFirst: boolean): void {
  // The linter knows a method that is declared and missing.
  if (isFirst && codeOf(page) === visit.protocol.errorCodes.methodNotFound) return;
  const refusal = describeRefusal(page);
  const message = isFirst
    ? `the server declares "${capability.at(-1)}" but answers "${method}" with ${refusal}; serve it, or do not declare it`
    : `the server answers its own cursor for "${method}" with ${refusal}; accept each "nextCursor" that it gives`;
  visit.report("list-succeeds", "must", spotOf(page), message);
}
