import { TaskStatus } from "@mcp-schema/ext-tasks";
import type { Field } from "../../field.js";
import { asId, type Id } from "../../id.js";
import type { Line } from "../../line.js";
import { keyOf } from "../../size.js";
import type { Connection } from "../../state/connection.js";
import type { Call, Exchange } from "../../state/exchange.js";
import type { Memory, Recent } from "../../state/memory.js";
import { isTerminal } from "../../state/tasks.js";

/** What the server has reported of a task. Each `at` or `…At` is the index of a line. */
export interface Task {
  /** Tells it from an earlier task with the same id. */
  readonly firstSeenAt: number;
  /** The latest report that is certainly newer than the one before it. */
  reportedAt: number;
  /** The connection's count of gaps at that report. */
  gaps: number;
  end?: { readonly status: string; readonly at: number; readonly polled: boolean };
}

/** One of a task's input requests. */
export interface Input {
  readonly request: unknown;
  readonly listedAt: number;
  /** When the server acknowledged a response to it. */
  answeredAt: number | undefined;
}

export function isHandle({ kind, body, from }: Line): boolean {
  return kind === "result" && from === "server" && body.get("resultType").value === "task";
}

function isReport(line: Line): boolean {
  return line.from === "server" && (line.is("result", "tasks/get") || line.is("notification", "notifications/tasks"));
}

/** The tool's result, where the line reports a completed task. */
export function completedResult(line: Line): Field | undefined {
  const result = line.body.get("result");
  return line.known?.extension && isReport(line) && line.body.get("status").value === "completed" && result.isObject
    ? result
    : undefined;
}

/** The earliest line that a report may describe. For a poll that is its request, which may be answered at once. */
export function asOf(line: Line): number {
  return line.isResponse ? (line.request?.index ?? -1) : line.index;
}

export function subscriptionIdOf({ meta, keys }: Line): Id | undefined {
  return asId(meta.get(keys.subscriptionId).value);
}

/** The tasks of a connection. */
export class TaskLog {
  readonly #tasks: Recent<string, Task>;
  /** The call that got each task's handle. */
  readonly #origins: Recent<Task, Call>;
  readonly #inputs: Recent<string, Input>;
  readonly #acknowledged: Recent<string, true>;
  readonly #gotHandle = new WeakSet<Exchange>();

  constructor(memory: Memory) {
    this.#tasks = memory.recent();
    this.#origins = memory.recent();
    this.#inputs = memory.recent();
    this.#acknowledged = memory.recent();
  }

  get forgotInputs(): boolean {
    return this.#inputs.forgot;
  }

  /** The task that the line names. */
  taskOf({ body }: Line): Task | undefined {
    return this.#tasks.get(body.get("taskId").string);
  }

  originOf(line: Line): Call | undefined {
    return this.#origins.get(this.taskOf(line));
  }

  inputOf(task: Task, key: string): Input | undefined {
    return this.#inputs.get(inputKey(task, key));
  }

  gotHandle(exchange: Exchange | undefined): boolean {
    return exchange !== undefined && this.#gotHandle.has(exchange);
  }

  /** Whether the task may have been acknowledged on this subscription or, if none is given, on any. */
  mayBeAcknowledged(taskId: string, subscription: Id | undefined): boolean {
    return this.#acknowledged.forgot || !!this.#acknowledged.get(subscriptionKey(taskId, subscription));
  }

  record(line: Line, { gaps }: Connection): void {
    if (!line.traits.resultType) return;
    if (isReport(line)) this.#recordReport(line, gaps);
    else if (isHandle(line)) this.#recordHandle(line, gaps);
    else if (line.is("result", "tasks/update")) this.#recordResponses(line);
    else if (line.is("notification", "notifications/subscriptions/acknowledged")) this.#recordSubscription(line);
  }

  #recordHandle(line: Line, gaps: number): void {
    const id = line.body.get("taskId").string;
    if (id === undefined) return;
    this.#tasks.delete(id);
    const task = this.#recordReport(line, gaps);
    if (!task || !line.exchange || line.request?.method !== "tools/call") return;
    this.#gotHandle.add(line.exchange);
    this.#origins.set(task, line.request, line.request.weight);
  }

  #recordReport(line: Line, gaps: number): Task | undefined {
    const { body, index } = line;
    const id = body.get("taskId").string;
    if (id === undefined) return undefined;
    const task = this.#tasks.get(id) ?? { firstSeenAt: index, reportedAt: index, gaps };
    this.#tasks.set(id, task);
    const status = body.get("status").value;
    if (isTerminal(status)) task.end ??= { status, at: index, polled: line.isResponse };
    if (asOf(line) > task.reportedAt && TaskStatus.isValid(status)) Object.assign(task, { reportedAt: index, gaps });
    for (const input of body.get("inputRequests").members()) {
      const earlier = this.inputOf(task, input.key);
      // A reused key is reported once. After that, it stands for its later request.
      const answeredAt = line.broke.has("tasks-input-key-not-reused") ? undefined : earlier?.answeredAt;
      this.#inputs.set(inputKey(task, input.key), { request: input.value, listedAt: index, answeredAt }, input.weight);
    }
    return task;
  }

  #recordResponses({ request, index }: Line): void {
    const task = this.#tasks.get(request?.params.get("taskId").string);
    if (!task || !request) return;
    for (const { key } of request.params.get("inputResponses").members()) {
      const input = this.inputOf(task, key);
      if (input) input.answeredAt = index;
    }
  }

  #recordSubscription(line: Line): void {
    for (const { string: taskId } of line.body.at(["notifications", "taskIds"]).items()) {
      if (taskId === undefined) continue;
      this.#acknowledged.set(subscriptionKey(taskId, subscriptionIdOf(line)), true);
      this.#acknowledged.set(subscriptionKey(taskId, undefined), true);
    }
  }
}

function inputKey({ firstSeenAt }: Task, key: string): string {
  return `${firstSeenAt} ${key}`;
}

function subscriptionKey(taskId: string, subscription: Id | undefined): string {
  return JSON.stringify([keyOf(subscription), taskId]);
}
