import type { Line } from "../line.js";
import { keyOf } from "../size.js";
import { Listing } from "./listing.js";
import type { Memory } from "./memory.js";

const maxListings = 32;
const maxBytes = 32 * 2 ** 20;

/** What a server has listed of one kind. */
export class Catalogue {
  /** The last listing that was read from its first page to its last. */
  lastComplete: Listing | undefined;
  /** Oldest first. The earlier ones serve calls that were sent before the latest came. */
  readonly #listings: Listing[] = [];
  readonly #changeNotification: string;

  constructor(
    /** Such as `tools/list`. */
    readonly method: string,
    /** The member that tells the items apart. */
    readonly nameKey: string,
    readonly memory: Memory,
  ) {
    this.#changeNotification = `notifications/${method.split("/")[0]}/list_changed`;
  }

  get latest(): Listing | undefined {
    return this.#listings.at(-1);
  }

  /** The earlier pages of the listing that this result continues. */
  continuedBy({ request }: Line): Listing | undefined {
    const { latest } = this;
    const cursor = request?.params.get("cursor").string;
    const continues = cursor !== undefined && cursor === latest?.nextCursor && latest.weight < maxBytes;
    return continues ? latest : undefined;
  }

  /** Whether a message of this method can make the listings out of date. */
  isChangedBy(method: string): boolean {
    return method === this.method || method === this.#changeNotification;
  }

  forget(): void {
    for (const listing of this.#listings.splice(0)) listing.forget();
    this.memory.hold(this.method, 0);
  }

  record(line: Line): void {
    if (line.is("notification", this.#changeNotification)) this.forget();
    if (!line.is("result", this.method)) return;
    const page = line.body.get(line.known?.listKey);
    if (!Array.isArray(page.value)) return;
    const listing = this.continuedBy(line) ?? new Listing(isFirstPage(line));
    for (const item of page.items()) {
      const name = item.get(this.nameKey).string;
      if (name !== undefined) listing.items.set(keyOf(name), item);
    }
    listing.nextCursor = line.body.get("nextCursor").string;
    listing.expiredOnArrival ||= line.traits.cacheHints && line.body.get("ttlMs").value === 0;
    listing.weight += line.weight;
    if (listing !== this.latest) this.#listings.push(listing);
    if (listing.complete) this.lastComplete = listing;
    this.#trim();
  }

  #trim(): void {
    const listings = this.#listings;
    const weight = (): number => listings.reduce((sum, listing) => sum + listing.weight, 0);
    while (listings.length > maxListings || (listings.length > 1 && weight() > maxBytes)) {
      const oldest = listings.shift() as Listing;
      oldest.forget();
      oldest.dropped = true;
    }
    this.memory.hold(this.method, weight());
  }
}

export function isFirstPage({ request }: Line): boolean {
  return request !== undefined && !request.params.has("cursor");
}
