import type { Side } from "@mcp-schema/core";
import type { Change } from "../change.js";
import type { Failure, Id } from "./message.js";
import type { BridgeChange, PassedFault, Step } from "./types.js";

/** Collects the messages and changes of the current step. */
export class Outbox {
  /** The request of its receiver that a sent message belongs to. */
  readonly related = new WeakMap<object, Id>();
  #messages: Record<Side, object[]> = { client: [], server: [] };
  #changes: (BridgeChange | PassedFault)[] = [];
  #hasPassed = false;

  add(to: Side, message: object, relatedId: Id | undefined): void {
    this.#messages[to].push(message);
    if (relatedId !== undefined) this.related.set(message, relatedId);
  }

  /** `at` is where the changed value lies in its message. A change may bring its own `cause`. */
  report(cause: BridgeChange["cause"], changes: readonly Change[], at = ""): void {
    for (const change of changes) this.#changes.push({ cause, ...change, pointer: at + change.pointer });
  }

  /** Reports that the step's message goes on with a fault. Only the first counts, as converting finds it again. */
  passed(reason: string, pointer = ""): void {
    if (!this.#hasPassed) this.#changes.push({ pointer, kind: "kept", reason, cause: "invalid" });
    this.#hasPassed = true;
  }

  /** Reports that a message, or the part of it at `pointer`, goes no further. */
  drop(cause: "loss" | "unwanted", reason: string, pointer = ""): void {
    this.#changes.push({ pointer, kind: "removed", reason, cause });
  }

  /** An error of the bridge's own, reported as a loss. */
  failure(code: number, reason: string, data?: object): Failure {
    const message = reason.replace(/\s+/g, " ");
    this.drop("loss", message);
    return { code, message, data };
  }

  take(): Step {
    const step = { toClient: this.#messages.client, toServer: this.#messages.server, changes: this.#changes };
    this.#messages = { client: [], server: [] };
    this.#changes = [];
    this.#hasPassed = false;
    return step as Step;
  }
}
