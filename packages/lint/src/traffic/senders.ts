import type { RequestLike, Side } from "@mcp-schema/core";
import type { Field } from "../field.js";
import { asId, type Id } from "../id.js";
import { peerOf, SIDES } from "../line.js";
import type { Connection } from "../state/connection.js";
import { Memory } from "../state/memory.js";

/** As much of a request as decides the type of its result. */
type Asked = Extract<RequestLike, object>;

/** Who sent a message, and what it answers. */
export interface Attribution {
  /** Undefined where either side could have sent the message. */
  readonly from: Side | undefined;
  /** The request that a response answers. */
  readonly request?: Asked | undefined;
}

interface OpenRequest {
  readonly asker: Side | undefined;
  readonly request: Asked;
  readonly index: number;
}

/** Tells from a connection's state who sent a message, and what a response answers. */
export class Senders {
  readonly #connection: Connection;
  readonly memory = new Memory();
  /** The requests that either side could have sent, which the connection's state leaves out; `false` once answered. */
  readonly #requestsOfEitherSide = this.memory.recent<Id, OpenRequest | false>();
  readonly #tokensOfEitherSide = this.memory.recent<Id, true>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Call it before the connection records the message. `named` is its sender, where the input says so. */
  attribute(message: Field, named: Side | undefined, index: number): Attribution {
    const method = message.get("method").string;
    if (method === undefined) return this.#attributeResponse(message, named);
    const from = named ?? this.#senderOf(method, message);
    const id = asId(message.get("id").value);
    if (from || id === undefined) return { from };
    this.#requestsOfEitherSide.set(id, { asker: undefined, request: { method }, index }, method.length);
    const token = asId(message.at(["params", "_meta", "progressToken"]).value);
    if (token !== undefined) this.#tokensOfEitherSide.set(token, true);
    return { from };
  }

  #senderOf(method: string, message: Field): Side | undefined {
    const { vocabulary, requests, session } = this.#connection;
    const known = vocabulary.method(method);
    if (known?.from.length === 1 && known.kind !== "input") return known.from[0];
    if (!vocabulary.protocol.traits.serverRequests && message.has("id")) return "client";

    const params = message.get("params");
    if (method === "notifications/cancelled") {
      const id = asId(params.get("requestId").value);
      const isOfEitherSide = id === undefined || this.#requestsOfEitherSide.get(id) !== undefined;
      return isOfEitherSide ? undefined : askerWhere((side) => requests[side].issued.has(id));
    }
    if (method === "notifications/progress") {
      const token = params.get("progressToken");
      if (!token.exists || this.#tokensOfEitherSide.get(asId(token.value))) return undefined;
      return otherThan(askerWhere((side) => !!requests[side].withToken(token)));
    }
    const taskId = /^(?:notifications\/)?tasks\//.test(method) ? params.get("taskId").string : undefined;
    const asker = taskId === undefined ? undefined : askerWhere((side) => !!session.tasks[peerOf(side)].get(taskId));
    return method.startsWith("tasks/") ? asker : otherThan(asker);
  }

  #attributeResponse(message: Field, named: Side | undefined): Attribution {
    const id = asId(message.get("id").value);
    const waiting = (named ? [peerOf(named)] : SIDES)
      .flatMap((side) => this.#awaited(side, id))
      .concat(this.#requestsOfEitherSide.get(id) || [])
      .sort((a, b) => b.index - a.index);
    // Each side numbers its own requests. With one id open twice, the result tells which it answers, or else
    // the later request is nested in the earlier one and is answered first.
    const fits = ({ asker, request }: OpenRequest): boolean =>
      !this.#connection.vocabulary.refusal(message.value as object, otherThan(asker) ?? "server", request);
    const answered = (waiting.length > 1 && waiting.find(fits)) || waiting[0];
    // A response with no request is a fault whoever sent it, so the server is taken.
    if (!answered) return { from: named ?? "server" };
    if (!answered.asker) this.#requestsOfEitherSide.set(id as Id, false);
    return { from: named ?? otherThan(answered.asker), request: answered.request };
  }

  #awaited(asker: Side, id: Id | undefined): OpenRequest[] {
    const requests = this.#connection.requests[asker];
    const exchange = requests.find(id);
    if (!exchange || exchange.state === "answered") return [];
    const { index = -1, params } = requests.callOf(exchange) ?? {};
    const asksForTask = params?.has("task") ?? exchange.asTask;
    return [{ asker, index, request: { method: exchange.method, params: asksForTask ? { task: {} } : {} } }];
  }
}

/** The one side that has asked. If neither has, the fault is the same for both, so the client is taken. */
function askerWhere(hasAsked: (side: Side) => boolean): Side | undefined {
  const [asker = "client", other] = SIDES.filter(hasAsked);
  return other ? undefined : asker;
}

function otherThan(side: Side | undefined): Side | undefined {
  return side && peerOf(side);
}
