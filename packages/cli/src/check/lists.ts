import type { ProtocolMethod } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { pageJudge } from "@mcp-schema/lint/internal";
import type { Reply } from "../connection/dialogue.js";
import { codeOf, describeRefusal, type Listing, spotOf, type Visit } from "./visit.js";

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
  const [judge, start] = [pageJudge(row.method), performance.now()];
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
    const fault = judge(values, cursor, performance.now() - start);
    if (fault) return visit.report(fault.rule, fault.level, { packet, pointer: fault.pointer }, fault.message);
    page = await visit.demand(row.method, { cursor });
  }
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
