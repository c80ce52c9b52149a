import { McpSchemaError, type SomeDefinition, type ValidationError } from "@mcp-schema/core";
import { isRecord } from "@mcp-schema/core/internal";
import type { Outcome } from "../change.js";
import { type AnyConvertOptions, Conversion } from "../convert/conversion.js";
import type { Editor } from "../convert/editor.js";
import { convertError } from "../convert/error.js";
import { clientKeysOf, removeMeta } from "../convert/meta.js";
import { mayAskForTask } from "../convert/methods.js";
import { notificationThrough } from "../convert/notification.js";
import { type RequestExtras, requestThrough } from "../convert/request.js";
import { type ResultExtras, resultThrough } from "../convert/result.js";
import { ANY_DEPTH, readJson } from "../json.js";
import { mend } from "../repair/repair.js";
import { type Answer, type Fields, type Notification, type Request, type Response, withParams } from "./message.js";
import type { Outbox } from "./outbox.js";
import type { AnyBridgeOptions } from "./types.js";

/** Converts in one direction, and reports the changes. `at` is where a value lies in its message. */
export class Crossing extends Conversion {
  constructor(
    options: AnyConvertOptions,
    private readonly tolerance: Pick<AnyBridgeOptions, "invalid" | "repair">,
    private readonly outbox: Outbox,
  ) {
    super({ ...options, ...ANY_DEPTH });
  }

  override validate(value: unknown, decode: () => unknown): unknown {
    return this.tolerance.invalid === "pass" ? value : decode();
  }

  /** What only the other revision forbids is mended or passed on, as an invalid message is. */
  protected override onInvalidTarget(value: object, target: SomeDefinition, cause: ValidationError): Outcome<unknown> {
    const { invalid, repair } = this.tolerance;
    const root = [readJson(value, ANY_DEPTH)];
    const repairs = repair ? mend(target, root, 0, "", repair === true ? {} : repair) : [];
    const changes = repairs.map((change) => ({ ...change, cause: "repair" }));
    const mended = target.safeFromValue(root[0], ANY_DEPTH);
    if (mended.ok) return { value: mended.value, changes };
    if (invalid !== "pass") return super.onInvalidTarget(value, target, cause);
    this.outbox.passed(`this is invalid in ${this.options.to}: ${mended.error.message}`);
    return { value: root[0], changes };
  }

  /** Throws `NotRepresentableError`. A wish for a task is left behind, as a receiver without tasks must ignore it. */
  request(request: Notification, extra: RequestExtras = {}, at = ""): Request {
    const { method, params } = request;
    const wantsTask = params?.task !== undefined && mayAskForTask(this.from.protocol, method);
    if (wantsTask) this.outbox.drop("loss", "tasks cannot cross, so the request runs at once", `${at}/params/task`);
    const direct = wantsTask ? withParams(request, { task: undefined }) : request;
    return this.#reported(requestThrough(this, direct, extra), at);
  }

  /** Throws `NotRepresentableError`, or `ValidationError` for a result of another method. */
  result(method: string, result: unknown, extra: ResultExtras, at: string): Fields {
    return this.#reported(resultThrough(this, method, result, extra), at);
  }

  /** What cannot cross becomes an error. */
  answer(method: string, response: Response, extra: ResultExtras = {}): Answer {
    try {
      if (response.result) return { ...response, result: this.result(method, response.result, extra, "/result") };
      return { ...this.#reported<Answer>(convertError(response, { ...this.options, method }), "") };
    } catch (error) {
      if (!(error instanceof McpSchemaError)) throw error;
      const { internal } = this.to.protocol.errorCodes;
      return { error: this.outbox.failure(internal, `the answer to ${method} is lost: ${error.message}`) };
    }
  }

  /** Undefined, and a reported loss, if it cannot cross. */
  notification(
    notification: Notification,
    extra: Pick<RequestExtras, "subscriptionId"> = {},
  ): Notification | undefined {
    try {
      return this.#reported(notificationThrough(this, notification, extra), "");
    } catch (error) {
      if (!(error instanceof McpSchemaError)) throw error;
      this.outbox.drop("loss", error.message);
      return undefined;
    }
  }

  /** For a converted notification: the official stateless client describes itself on those too. */
  withoutClient(notification: Notification): Notification {
    const { from, to, options } = this;
    const edit = (root: Editor): void =>
      removeMeta(root.child("params"), clientKeysOf(from.protocol), `${options.to} says this in initialize`);
    const definition = isRecord(notification) ? notification.constructor : to.protocol.definitions.notification;
    return this.#reported(this.apply(notification, definition as never, edit), "");
  }

  #reported<T>({ value, changes }: Outcome<unknown>, at: string): T {
    this.outbox.report("conversion", changes, at);
    return value as T;
  }
}
