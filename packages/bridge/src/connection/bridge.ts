import type { ExtensionsOption } from "@mcp-schema/core";
import type { Revision } from "../revisions.js";
import { Connection } from "./connection.js";
import { DownFlow } from "./down/flow.js";
import { type Flow, Link } from "./link.js";
import { SameRevisionFlow } from "./same-revision.js";
import type { AnyBridgeOptions, Bridge, BridgeOptions, InvalidOption, Step } from "./types.js";
import { UpFlow } from "./up/flow.js";

/** Holds the conversation of one client and one server. It does no input or output, and has no timers of its own. */
export function createBridge<
  Client extends Revision,
  Server extends Revision,
  Extensions extends ExtensionsOption = false,
  Invalid extends InvalidOption = "refuse",
>(options: BridgeOptions<Client, Server, Extensions, Invalid>): Bridge<Client, Server, Extensions, Invalid> {
  const link = new Link({ ...options } as unknown as AnyBridgeOptions);
  const { client, server, outbox } = link;
  const connection = new Connection(link, flowOf(link));
  const step = () => outbox.take() as unknown as Step<Client, Server, Extensions, Invalid>;

  return {
    fromClient(message) {
      connection.receive(client, message);
      return step();
    },
    fromServer(message, origin) {
      connection.receive(server, message, origin?.relatedRequestId);
      return step();
    },
    close(reason) {
      connection.close(reason);
      return step();
    },
    relatedRequestId: (message) => outbox.related.get(message),
    get unanswered() {
      return [...client.incoming.values()].filter(({ request }) => request.method !== "subscriptions/listen").length;
    },
    get size() {
      return connection.size;
    },
  };
}

function flowOf(link: Link): Flow {
  if (link.toServer.isIdentity) return new SameRevisionFlow(link);
  return link.client.protocol.traits.handshake ? new UpFlow(link) : new DownFlow(link);
}
