import type { Link } from "./link.js";
import { type Id, type Notification, progressTokenOf, type Request, withParams, withProgressToken } from "./message.js";
import type { Call } from "./peer.js";

/** Leads the server's progress to the client's current request for a call, whose token may be another by now. */
export class Progress {
  readonly #byToken = new Map<unknown, { readonly call: Call; last: number }>();
  #spareTokens = 0;

  constructor(private readonly link: Link) {}

  get size(): number {
    return this.#byToken.size;
  }

  /** The request to send for `call`. It keeps its token unless another call at the server has that one. */
  follow(call: Call, request: Request): Request {
    let token = progressTokenOf(request);
    if (token === undefined) return request;
    while (this.#byToken.has(token)) token = `bridge-${++this.#spareTokens}`;
    this.#byToken.set(token, { call, last: Number.NEGATIVE_INFINITY });
    return withProgressToken(request, token);
  }

  /** Takes the request that `follow` gave. */
  release(request: Request): void {
    this.#byToken.delete(progressTokenOf(request));
  }

  relay(notification: Notification): void {
    const { client, outbox, toClient } = this.link;
    const { progressToken, progress } = { ...notification.params } as { progressToken: Id; progress: number };
    const followed = this.#byToken.get(progressToken);
    const incoming = followed?.call.incoming;
    const clientToken = incoming && progressTokenOf(incoming.request);
    if (!followed || clientToken === undefined) {
      outbox.drop("unwanted", "no open request of the client asks for this progress");
    } else if (typeof progress === "number" && progress <= followed.last) {
      // A server that starts over on each retry counts from the beginning again.
      outbox.drop("unwanted", "the call has already reported as much progress");
    } else {
      if (typeof progress === "number") followed.last = progress;
      const converted = toClient.notification(withParams(notification, { progressToken: clientToken }));
      if (converted) client.send(converted, incoming);
    }
  }
}
