import type { Side } from "@mcp-schema/core";
import { canonical } from "@mcp-schema/core/internal";
import type { Line } from "../line.js";
import { keyOf } from "../size.js";
import type { Position } from "../types.js";
import type { Memory, Recent } from "./memory.js";

/** A cursor that was handed out. */
interface Cursor {
  /** Identifies its listing: the line of the first page seen. */
  readonly listing: number;
  /** How many pages came before it. */
  readonly page: number;
  readonly cacheScope: string | undefined;
  /** The `digestOf` the page that it came with. */
  readonly digest: string | undefined;
}

/** A page whose `nextCursor` nobody has asked for. */
interface LastRead {
  readonly method: string;
  readonly asker: Side;
  readonly position: Position;
  readonly pointer: string;
  askerWentOn: boolean;
}

/** The cursors of every paginated list. */
export class Pages {
  readonly #cursors: Recent<string, Cursor>;
  /** By asker and method. */
  readonly #lastRead = new Map<string, LastRead>();

  constructor(memory: Memory) {
    this.#cursors = memory.recent();
  }

  get forgotCursors(): boolean {
    return this.#cursors.forgot;
  }

  /** The last page read of each list whose reader went on to other requests. Each is returned only once. */
  takeAbandoned(): LastRead[] {
    const abandoned = [...this.#lastRead.values()].filter(({ askerWentOn }) => askerWentOn);
    this.#lastRead.clear();
    return abandoned;
  }

  find(issuer: Side, method: string | undefined, cursor: string | undefined): Cursor | undefined {
    return cursor === undefined ? undefined : this.#cursors.get(`${issuer} ${method} ${cursor}`);
  }

  /** The cursor in the request that a result answers. */
  askedFor({ from, method, request }: Line): Cursor | undefined {
    return this.find(from, method, request?.params.get("cursor").string);
  }

  record(line: Line): void {
    if (line.kind === "request") this.#recordRequest(line);
    if (line.kind === "result") this.#recordResult(line);
  }

  /** An unread message may have asked for any page. */
  lose(): void {
    this.#lastRead.clear();
  }

  #recordRequest({ from, method, body }: Line): void {
    if (body.has("cursor")) this.#lastRead.delete(`${from} ${method}`);
    for (const page of this.#lastRead.values()) page.askerWentOn ||= page.asker === from && method !== "ping";
  }

  #recordResult(line: Line): void {
    const { from, to: asker, method = "", body, position } = line;
    const next = body.get("nextCursor");
    const list = `${asker} ${method}`;
    if (next.string === undefined) {
      this.#lastRead.delete(list);
      return;
    }
    const {
      listing = line.index,
      page = 0,
      cacheScope = keyOf(body.get("cacheScope").string),
    } = this.askedFor(line) ?? {};
    const digest = digestOf(line);
    this.#cursors.set(
      `${from} ${method} ${next.string}`,
      { listing, page: page + 1, cacheScope, digest },
      digest?.length,
    );
    if (line.known?.listKey && !this.#lastRead.has(list))
      this.#lastRead.set(list, { method, asker, position, pointer: next.pointer, askerWentOn: false });
  }
}

/** A short text that is the same for pages with the same items. An empty page has none. */
export function digestOf({ body, known }: Line): string | undefined {
  const items = body.get(known?.listKey);
  return items.hasContent ? keyOf(canonical(items.value)) : undefined;
}
