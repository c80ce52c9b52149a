import type { Field } from "../field.js";
import type { Line } from "../line.js";

const maxItems = 100_000;

/** The pages of one pass through `tools/list` or `prompts/list`. */
export class Listing {
  readonly items = new Map<string, Field>();
  nextCursor: string | undefined;
  /** Whether the server has announced a change since. */
  stale = false;

  constructor(readonly fromFirstPage: boolean) {}

  /** Whether a name that is not in it is known not to exist. */
  get complete(): boolean {
    return this.fromFirstPage && this.nextCursor === undefined && !this.stale;
  }

  find(name: Field): Field | undefined {
    return this.stale || name.string === undefined ? undefined : this.items.get(name.string);
  }

  isContinuedBy({ request }: Line): boolean {
    const cursor = request?.params.get("cursor").string;
    return cursor !== undefined && cursor === this.nextCursor && !this.stale && this.items.size < maxItems;
  }
}

/** What a server has listed of one kind. */
export class Catalogue {
  latest: Listing | undefined;
  /** The last listing that was read from its first page to its last. */
  lastComplete: Listing | undefined;

  constructor(readonly key: "tools" | "prompts") {}

  record(line: Line): void {
    if (line.is("notification", `notifications/${this.key}/list_changed`)) {
      for (const listing of [this.latest, this.lastComplete]) if (listing) listing.stale = true;
    }
    const page = line.body.get(this.key);
    if (!line.is("result", `${this.key}/list`) || !Array.isArray(page.value)) return;
    const listing = this.latest?.isContinuedBy(line) ? this.latest : new Listing(isFirstPage(line));
    for (const item of page.items()) {
      const name = item.get("name").string;
      if (name !== undefined) listing.items.set(name, item);
    }
    listing.nextCursor = line.body.get("nextCursor").string;
    this.latest = listing;
    if (listing.complete) this.lastComplete = listing;
  }
}

export function isFirstPage({ request }: Line): boolean {
  return request !== undefined && !request.params.has("cursor");
}
