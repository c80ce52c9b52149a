import { quote } from "@mcp-schema/core";
import { isEqual } from "@mcp-schema/core/internal";
import { counted } from "../words.js";
import type { AnswerFault } from "./answers.js";

const MAX_PAGES = 5000;
const MAX_ITEMS = 50_000;
const MAX_LIST_MS = 30_000;
/** A list that is given up within so many pages may only be large or slow. */
const PLAUSIBLE_PAGES = 1000;
const END_ADVICE = 'leave "nextCursor" out of the last page';

/**
 * Makes a judge for the pages of one list. Give it each page that has a cursor, and the time since the first. A fault
 * means that the cursor is not to be followed.
 */
export function pageJudge(method: string): (items: unknown[], cursor: string, ms: number) => AnswerFault | undefined {
  const cursors = new Set<string>();
  let firstItems: unknown[] | undefined;
  let count = 0;
  const fault = (level: AnswerFault["level"], what: string): AnswerFault => {
    const message = `the pages of ${quote(method)} ${what}`;
    return { rule: "pages-end", level, pointer: "/result/nextCursor", message };
  };
  return (items, cursor, ms) => {
    firstItems ??= items;
    count += items.length;
    if (cursors.has(cursor)) {
      // Leaving the cursor out would hide the later pages for good.
      const advice = isEqual(items, firstItems)
        ? 'the first page comes again, so the server ignores "cursor"; pass it on to whatever makes the pages'
        : `give each page the cursor of the next, and ${END_ADVICE}`;
      return fault("must", `never end, since ${quote(cursor)} comes round again; ${advice}`);
    }
    cursors.add(cursor);
    if (cursors.size < MAX_PAGES && count < MAX_ITEMS && ms <= MAX_LIST_MS) return undefined;
    const pages = counted(cursors.size, "page");
    return cursors.size > PLAUSIBLE_PAGES
      ? fault("must", `do not end within ${pages}; ${END_ADVICE}`)
      : fault("should", `may never end, and only ${pages} were checked; ${END_ADVICE}`);
  };
}
