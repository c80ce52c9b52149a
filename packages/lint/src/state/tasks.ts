import type { Field } from "../field.js";
import type { Line } from "../line.js";
import { keyOf } from "../size.js";
import type { Call, Task } from "./exchange.js";
import type { Memory, Recent } from "./memory.js";

export function isTerminal(status: unknown): status is string {
  return status === "completed" || status === "failed" || status === "cancelled";
}

export function isRunning(status: unknown): boolean {
  return status === "working" || status === "input_required";
}

/** The task states that a line reports. */
export function reportedTasks(line: Line): readonly Field[] {
  if (line.taskHandle) return [line.taskHandle];
  if (line.is("result", "tasks/list")) return line.body.get("tasks").items();
  const isTask =
    line.is("result", "tasks/get") ||
    line.is("result", "tasks/cancel") ||
    line.is("notification", "notifications/tasks/status");
  return isTask ? [line.body] : [];
}

/** The topics under which the tasks extension reports the state of a task. */
export const reportTopics: readonly string[] = ["result tasks/get", "notification notifications/tasks"];

/** The tasks that one side runs. */
export class Tasks {
  readonly #byId: Recent<string, Task>;
  /** The request that started each task, until its result has been fetched. */
  readonly #origins: Recent<string, Call>;

  constructor(memory: Memory) {
    this.#byId = memory.recent();
    this.#origins = memory.recent();
  }

  originOf(id: string | undefined): Call | undefined {
    return this.#origins.get(id);
  }

  get(id: string | undefined): Task | undefined {
    return this.#byId.get(id);
  }

  record(line: Line): void {
    for (const report of reportedTasks(line)) {
      const id = report.get("taskId").string;
      if (id === undefined) continue;
      if (line.taskHandle && line.request && this.get(id)?.created) this.#byId.delete(id);
      const task = this.#touch(id);
      if (line.taskHandle && line.exchange && line.request) {
        task.created = true;
        this.#origins.set(id, line.request, line.request.weight);
        line.exchange.task = task;
      }
      const status = report.get("status").value;
      if (isTerminal(status)) {
        task.finalStatus ??= status;
        task.endedAt ??= line.index;
      }
    }
    const fetchedId = line.is("result", "tasks/result") ? line.request?.params.get("taskId").string : undefined;
    if (fetchedId !== undefined) {
      const task = this.#touch(fetchedId);
      task.endedAt ??= line.index;
      task.toolFailed ||= isToolError(line);
      this.#origins.delete(fetchedId);
    }
  }

  #touch(id: string): Task {
    const task = this.get(id) ?? { id: keyOf(id) };
    this.#byId.set(id, task);
    return task;
  }
}

/** Whether a task's payload is a failed tool call. Only servers run tools. */
export function isToolError({ from, body }: Line): boolean {
  return from === "server" && body.get("isError").value === true;
}
