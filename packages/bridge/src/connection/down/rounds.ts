import { isEqual } from "@mcp-schema/core/internal";
import type { Id, Request } from "../message.js";
import type { Call, Question } from "./call.js";

/** An `input_required` result whose retry has not come. */
export interface Round {
  readonly requestState: string;
  readonly call: Call;
  readonly questions: ReadonlyMap<string, Question>;
}

/** What a retry may change. */
const RETRY_FIELDS = ["_meta", "inputResponses", "requestState"];

/** The open rounds, oldest first. A `requestState` is a random key to one of them, and holds nothing itself. */
export class Rounds {
  readonly #byState = new Map<unknown, Round>();
  /** By the id of the request that got the result, which a cancellation may still name. */
  readonly #byRequestId = new Map<Id, Round>();
  #lastKey = 0;

  get size(): number {
    return this.#byState.size;
  }

  get oldest(): Round | undefined {
    return this.#byState.values().next().value;
  }

  open(call: Call, questions: readonly Question[]): Round {
    const keyed = new Map(questions.map((question) => [`input-${++this.#lastKey}`, question]));
    const round = { requestState: crypto.randomUUID(), call, questions: keyed };
    this.#byState.set(round.requestState, round);
    this.#byRequestId.set(call.latest.id, round);
    return round;
  }

  /** The round that `retry` continues: it has the round's state, and repeats its call. */
  find(retry: Request): Round | undefined {
    const round = this.#byState.get(retry.params?.requestState);
    const earlier = round?.call.latest;
    return earlier?.method === retry.method && isEqual(subjectOf(earlier), subjectOf(retry)) ? round : undefined;
  }

  findByRequestId(id: Id): Round | undefined {
    return this.#byRequestId.get(id);
  }

  forgetRequestId(id: Id): void {
    this.#byRequestId.delete(id);
  }

  close(round: Round): void {
    const { id } = round.call.latest;
    this.#byState.delete(round.requestState);
    if (this.#byRequestId.get(id) === round) this.#byRequestId.delete(id);
  }
}

function subjectOf({ params }: Request): object {
  return Object.fromEntries(Object.entries(params ?? {}).filter(([key]) => !RETRY_FIELDS.includes(key)));
}
