import { childPointer } from "@mcp-schema/core/internal";
import { offers } from "../capabilities.js";
import { type Filter, filterIn, filterOf, listKeysOffered, RESOURCE_UPDATED } from "../change-kinds.js";
import type { Link } from "../link.js";
import { type Notification, stringAt } from "../message.js";
import type { Incoming } from "../peer.js";
import { Resources, type Watcher } from "./resources.js";
import type { Session } from "./session.js";

interface Listener extends Watcher {
  readonly incoming: Incoming;
  /** The lists that it follows. */
  readonly lists: Filter;
}

/** Serves `subscriptions/listen` from the server's list changes and resource subscriptions. */
export class Listeners {
  readonly #acknowledged = new Set<Listener>();
  readonly #resources: Resources<Listener>;

  constructor(
    private readonly link: Link,
    private readonly session: Session,
  ) {
    this.#resources = new Resources(link);
  }

  get size(): number {
    return this.#acknowledged.size + this.#resources.size;
  }

  /** Acknowledges what the server offers of the filter, once it has answered for each resource. */
  add(incoming: Incoming): void {
    const { client, maxOpenCalls, outbox } = this.link;
    const capabilities = this.session.serverCapabilities;
    const filter = filterIn(incoming.request);
    const lists = filterOf(listKeysOffered(client.protocol, capabilities).filter((key) => filter[key]));
    const uris = offers(client.protocol, capabilities, RESOURCE_UPDATED)
      ? [...new Set(filter.resourceSubscriptions)]
      : [];
    if (!this.#resources.hasRoomFor(uris)) {
      const reason = `too many subscribed resources: maxOpenCalls is ${maxOpenCalls}`;
      incoming.refuse(client.protocol.errorCodes.internal, reason);
      return;
    }
    for (const key of Object.keys(filter).filter((each) => filter[each] && !lists[each])) {
      if (key === "resourceSubscriptions" && uris.length > 0) continue;
      outbox.drop("loss", "the server does not offer this subscription", childPointer("/params/notifications", key));
    }
    const granted = new Set(uris);
    let unsettled = uris.length;
    const acknowledge = (): void => {
      const notifications = {
        ...lists,
        resourceSubscriptions: granted.size > 0 ? [...granted] : undefined,
      };
      const params = { notifications, _meta: this.#tagOf(incoming) };
      client.send({ method: "notifications/subscriptions/acknowledged", params }, incoming);
      this.#acknowledged.add(listener);
    };
    const listener: Listener = {
      incoming,
      lists,
      onSettled(uri, isGranted) {
        if (!isGranted) granted.delete(uri);
        if (--unsettled === 0) acknowledge();
      },
    };
    incoming.onCancel = () => {
      this.#acknowledged.delete(listener);
      for (const uri of granted) this.#resources.unwatch(uri, listener);
    };
    if (uris.length === 0) acknowledge();
    for (const uri of uris) this.#resources.watch(uri, listener);
  }

  deliver(change: Notification): void {
    const { client, outbox, toClient } = this.link;
    const { filterKey = "" } = { ...client.protocol.methods[change.method] };
    const listeners =
      change.method === RESOURCE_UPDATED
        ? [...this.#resources.watchersOf(stringAt(change.params, "uri"))].filter((each) => this.#acknowledged.has(each))
        : [...this.#acknowledged].filter(({ lists }) => lists[filterKey]);
    if (listeners.length === 0) outbox.drop("unwanted", "no subscription of the client asks for this change");
    for (const { incoming } of listeners) {
      const tagged = toClient.notification(change, { subscriptionId: incoming.request.id });
      if (tagged) client.send(tagged, incoming);
    }
  }

  /** Ends each stream with the result that tells the client that nothing broke. */
  endAll(): void {
    for (const { incoming } of this.#acknowledged) incoming.answer(this.session.complete({}, this.#tagOf(incoming)));
  }

  #tagOf({ request }: Incoming): object {
    return { [this.link.client.metaKeys.subscriptionId]: request.id };
  }
}
