import { show } from "../field.js";
import type { Rule } from "../rule.js";
import { keyOf } from "../size.js";
import { digestOf } from "../state/pages.js";

export const paginationRules: readonly Rule[] = [
  {
    id: "cursor-was-issued",
    level: "must",
    summary: "A `cursor` repeats a `nextCursor` from the same method and session.",
    source: "server/utilities/pagination#implementation-guidelines",
    needs: "handshake",
    on: {
      request: (params, { method, known, to }, connection) => {
        const cursor = params.get("cursor");
        const { pages } = connection.session;
        if (cursor.string === undefined || !known?.listKey || pages.forgotCursors) return undefined;
        return (
          connection.coverage === "whole" &&
          !pages.find(to, method, cursor.string) &&
          cursor.fault(
            `no ${show(method)} result gave the cursor ${cursor.shown}; send a "nextCursor" back unchanged, or start without one`,
          )
        );
      },
    },
  },
  {
    id: "cache-scope-same-across-pages",
    level: "must",
    summary: "Later pages keep the `cacheScope` of the first.",
    source: "server/utilities/caching#interaction-with-pagination",
    needs: "cacheHints",
    on: {
      result: (result, line, { session }) => {
        const first = session.pages.askedFor(line)?.cacheScope;
        const scope = result.get("cacheScope");
        const differs = first !== undefined && scope.exists && keyOf(scope.value) !== first;
        return differs && scope.fault(`this page is ${scope.shown}, but an earlier one is ${show(first)}`);
      },
    },
  },
  {
    id: "completion-max-values",
    level: "should",
    summary: "A completion holds at most 100 values.",
    source: "server/utilities/completion#completion-results",
    // Later revisions have the limit in their schema.
    needs: "handshake",
    on: {
      CompleteResult: (result) => {
        const values = result.at(["completion", "values"]);
        const { length } = values.items();
        return (
          length > 100 &&
          values.fault(`there are ${length} values; the limit is 100; send the best 100, with "hasMore"`)
        );
      },
    },
  },
];

/** Warnings about legal traffic that leaves a part of a list unread. */
export const paginationAdvice: readonly Rule[] = [
  {
    id: "cursor-advances",
    level: "should",
    summary: "`nextCursor` leads to a page that has not been read, or the client never finishes.",
    source: "server/utilities/pagination#response-format",
    on: {
      result: (result, { known, method, from, request }, { session: { pages } }) => {
        const asked = request?.params.get("cursor").string;
        const next = result.get("nextCursor");
        if (!known?.listKey || asked === undefined || next.string === undefined) return undefined;
        const [here, there] = [asked, next.string].map((cursor) => pages.find(from, method, cursor));
        const leadsBack = asked === next.string || (here && here.listing === there?.listing && there.page < here.page);
        const advice = "give the cursor of the following page, and none only if no items remain";
        return leadsBack && next.fault(`${next.shown} leads to a page that the client has already read; ${advice}`);
      },
    },
  },
  {
    id: "cursor-not-ignored",
    level: "should",
    summary: "A request with a `cursor` gets the next page, and not the same one again.",
    source: "server/utilities/pagination#request-format",
    replaces: ["cursor-advances", "tool-name-unique", "prompt-name-unique"],
    on: {
      result: (result, line, { session: { pages } }) => {
        const before = pages.askedFor(line)?.digest;
        const next = result.get("nextCursor");
        if (before === undefined || !next.exists || digestOf(line) !== before) return undefined;
        const advice = 'read "params.cursor" in the server, and pass it on in any proxy';
        return next.fault(`the same page came again, so the cursor seems to be ignored; ${advice}`);
      },
    },
  },
  {
    id: "next-page-requested",
    level: "should",
    summary: "A client that goes on after a page with a `nextCursor` asks for the next page at some time.",
    source: "server/utilities/pagination#implementation-guidelines",
    on: {},
    atEnd: ({ session }) =>
      session.pages.takeAbandoned().map(({ method, asker, position, pointer }) => ({
        position,
        pointer,
        message: `the ${asker} went on without following this "nextCursor", so it lacks the rest of "${method}"; have it ask until a page has none, or put all items on one page`,
      })),
  },
];
