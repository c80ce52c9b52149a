import { canonical } from "@mcp-schema/core/internal";
import type { Field } from "../field.js";
import type { Line } from "../line.js";
import { keyOf } from "../size.js";
import type { Retry } from "./exchange.js";
import type { Memory, Recent } from "./memory.js";

interface Waiting {
  retries: Retry[];
  forgot: boolean;
}

const maxIdenticalRequests = 64;
const maxBytes = 16 * 2 ** 20;

/** Multi round-trip requests. A retry is recognised by having the same method, name or URI, and arguments. */
export class Retries {
  readonly #waiting: Recent<string, Waiting>;
  readonly #states: Recent<string, true>;
  readonly #statesByRequest: Recent<string, true>;

  constructor(memory: Memory) {
    this.#waiting = memory.recent();
    this.#states = memory.recent();
    this.#statesByRequest = memory.recent();
  }

  /** After an unread message, any `requestState` may have been replaced or handed out again. */
  forget(): void {
    this.#waiting.forgetAll();
    this.#states.forgetAll();
  }

  match(method: string | undefined, body: Field): Retry | undefined {
    if (!body.has("inputResponses") && !body.has("requestState")) return undefined;
    const waiting = this.#waiting.get(signatureOf(method, body));
    if (!waiting) return undefined;
    // Identical calls can run side by side, so take the result that the retry fits best.
    const sameState = waiting.retries.filter(({ requestState }) => requestState === body.get("requestState").value);
    const responses = body.get("inputResponses");
    const answered = sameState.filter(({ inputRequests }) =>
      inputRequests.members().every(({ key }) => responses.has(key)),
    );
    if (answered.length > 0 || waiting.forgot) return answered.at(-1);
    return sameState.at(-1) ?? waiting.retries.at(-1);
  }

  /** Whether the request carries a `requestState` that was handed out, but only for other requests. */
  borrowsState({ method, body }: Line): boolean {
    const state = body.get("requestState").string;
    if (!this.#states.get(state) || this.#statesByRequest.forgot) return false;
    return !this.#statesByRequest.get(signatureOf(method, body) + state);
  }

  record(line: Line): void {
    const { request } = line;
    if (line.kind !== "result" || !(request?.retry || line.needsInput)) return;
    const requestState = line.needsInput ? line.body.get("requestState").string : undefined;
    if (!request) {
      // The request behind this state was not seen, so any request may carry it.
      if (requestState !== undefined) this.#states.delete(requestState);
      return;
    }
    const signature = signatureOf(request.method, request.params);
    const waiting = this.#waiting.get(signature) ?? { retries: [], forgot: false };
    waiting.retries = waiting.retries.filter((retry) => retry !== request.retry);
    if (line.needsInput) {
      const ids = [request.retry?.ids[0] ?? keyOf(line.id), keyOf(line.id)] as const;
      waiting.retries.push({ ids, inputRequests: line.body.get("inputRequests"), requestState, weight: line.weight });
    }
    const weight = (): number => waiting.retries.reduce((sum, retry) => sum + retry.weight, 0);
    while (waiting.retries.length > maxIdenticalRequests || (waiting.retries.length > 1 && weight() > maxBytes)) {
      waiting.retries.shift();
      waiting.forgot = true;
    }
    if (waiting.retries.length > 0) this.#waiting.set(signature, waiting, weight());
    else this.#waiting.delete(signature);
    if (requestState !== undefined) {
      this.#states.set(requestState, true);
      this.#statesByRequest.set(signature + requestState, true);
    }
  }
}

function signatureOf(method: string | undefined, params: Field): string {
  return canonical([method, params.get("name").value, params.get("uri").value, params.get("arguments").value ?? {}]);
}
