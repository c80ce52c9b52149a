import { type Field, show } from "../field.js";
import type { Line } from "../line.js";
import { type Check, each, type Faults, type Rule } from "../rule.js";
import { keyOf } from "../size.js";
import type { Task } from "../state/exchange.js";
import { isRunning, isTerminal, isToolError, reportedTasks } from "../state/tasks.js";
import { isDateTime } from "../syntax/time.js";
import { onProgress } from "./progress.js";
import { unlessRefused } from "./refusal.js";

function section(heading: string): string {
  return `basic/utilities/tasks#${heading}`;
}

/** A check of each `status` reported for a task that was seen before. */
function onStatus(check: (status: Field, task: Task, line: Line) => Faults): Record<string, Check> {
  return {
    message: (_, line, { session }) =>
      !line.taskHandle &&
      reportedTasks(line).map((report) => {
        const task = session.tasks[line.from].get(report.get("taskId").string);
        return task && check(report.get("status"), task, line);
      }),
  };
}

/** A response to a request sent before the task ended may rightly show an earlier state. */
function followsEnd({ endedAt }: Task, line: Line): boolean {
  const askedAt = line.isResponse ? line.request?.index : line.index;
  return endedAt !== undefined && askedAt !== undefined && askedAt > endedAt;
}

function untagged({ meta, keys }: Line, taskId: string | undefined): Faults {
  const tag = meta.get(keys.relatedTask);
  if (!tag.hasContent) return meta.fault(`"_meta" has no "${keys.relatedTask}"`);
  const tagged = tag.get("taskId");
  const differs = taskId !== undefined && tagged.string !== undefined && keyOf(tagged.string) !== keyOf(taskId);
  return differs && tagged.fault(`the related task must be ${show(taskId)}, not ${tagged.shown}`);
}

export const taskRules: readonly Rule[] = [
  {
    id: "task-timestamp-format",
    level: "must",
    summary: "`createdAt` and `lastUpdatedAt` follow RFC 3339.",
    source: section("ttl-and-resource-management"),
    needs: "coreTasks",
    on: {
      message: (_, line) =>
        reportedTasks(line)
          .flatMap((task) => [task.get("createdAt"), task.get("lastUpdatedAt")])
          .filter((time) => time.string !== undefined && !isDateTime(time.string))
          .map((time) => time.fault(`${time.shown} is not a timestamp like "2025-11-25T10:30:00Z"`)),
    },
  },
  {
    id: "task-starts-working",
    level: "must",
    summary: "A task's first status is `working`.",
    source: section("task-status-lifecycle"),
    needs: "coreTasks",
    on: {
      CreateTaskResult: (result) => {
        const status = result.at(["task", "status"]);
        const wrong = isTerminal(status.value) || status.value === "input_required";
        return wrong && status.fault(`a new task must be "working", not ${status.shown}`);
      },
    },
  },
  {
    id: "task-id-unique",
    level: "must",
    summary: "Each new task gets an id that its receiver has not used.",
    source: section("task-id-requirements"),
    needs: "coreTasks",
    on: {
      CreateTaskResult: (result, { from, exchange }, { session }) => {
        const id = result.at(["task", "taskId"]);
        if (id.value === "") return id.fault('"taskId" is empty');
        const earlier = session.tasks[from].get(id.string);
        return earlier?.created && earlier !== exchange?.task && id.fault(`another task has the id ${id.shown}`);
      },
    },
  },
  {
    id: "task-id-echoed",
    level: "must",
    summary: "`tasks/get` and `tasks/cancel` return the task that was asked for.",
    source: section("associating-task-related-messages"),
    needs: "coreTasks",
    on: each(["result tasks/get", "result tasks/cancel"], (result, { request }) => {
      const asked = request?.params.get("taskId").string;
      const id = result.get("taskId");
      const differs = asked !== undefined && id.string !== undefined && id.string !== asked;
      return differs && id.fault(`the request named the task ${show(asked)}, not ${id.shown}`);
    }),
  },
  {
    id: "task-terminal-status-final",
    level: "must",
    summary: "`completed`, `failed` and `cancelled` never change.",
    source: section("task-status-lifecycle"),
    needs: "coreTasks",
    on: onStatus(
      (status, task, line) =>
        task.finalStatus !== undefined &&
        status.value !== task.finalStatus &&
        (isTerminal(status.value) || (isRunning(status.value) && followsEnd(task, line))) &&
        status.fault(`the task was "${task.finalStatus}" and cannot become ${status.shown}`),
    ),
  },
  {
    id: "task-result-waits-for-terminal",
    level: "must",
    summary: "`tasks/result` blocks while the task is running.",
    source: section("result-retrieval"),
    needs: "coreTasks",
    on: onStatus(
      (status, task, line) =>
        task.finalStatus === undefined &&
        isRunning(status.value) &&
        followsEnd(task, line) &&
        status.fault(`the task is still ${status.shown}, but "tasks/result" has already returned`),
    ),
  },
  {
    id: "task-failure-explained",
    level: "should",
    summary: "`tasks/get` says in `statusMessage` why a task failed.",
    source: section("task-execution-errors"),
    needs: "coreTasks",
    on: {
      "result tasks/get": (task) =>
        task.get("status").value === "failed" &&
        !task.get("statusMessage").hasContent &&
        task.fault('the failed task has no "statusMessage"; say there why it failed'),
    },
  },
  {
    id: "task-tool-error-is-failed",
    level: "should",
    summary: "A tool result with `isError` makes its task `failed`.",
    source: section("task-execution-errors"),
    needs: "coreTasks",
    on: {
      ...onStatus(
        (status, task) =>
          task.toolFailed &&
          task.finalStatus === undefined &&
          status.value === "completed" &&
          status.fault('the task\'s result has "isError", so its status should be "failed"'),
      ),
      "result tasks/result": (result, line, { session }) =>
        isToolError(line) &&
        session.tasks.server.get(line.request?.params.get("taskId").string)?.finalStatus === "completed" &&
        result.get("isError").fault('the task was reported as "completed", not "failed"'),
    },
  },
  {
    id: "task-cancel-result-cancelled",
    level: "must",
    summary: "When `tasks/cancel` succeeds, the task is already `cancelled`.",
    source: section("task-cancellation"),
    needs: "coreTasks",
    on: {
      "result tasks/cancel": (task) => {
        const status = task.get("status");
        return (
          status.exists && status.value !== "cancelled" && status.fault(`the task is ${status.shown}, not "cancelled"`)
        );
      },
    },
  },
  {
    id: "task-cancel-terminal-rejected",
    level: "must",
    summary: "A receiver answers -32602 to `tasks/cancel` for a task that has ended.",
    source: section("task-cancellation"),
    needs: "coreTasks",
    on: {
      "response tasks/cancel": (_, line, { session }) => {
        const task = session.tasks[line.from].get(line.request?.params.get("taskId").string);
        return task && followsEnd(task, line) && unlessRefused(line, "invalidParams", "the task had already ended");
      },
    },
  },
  {
    id: "task-related-meta-shape",
    level: "must",
    summary: 'The `related-task` entry of `_meta` has the form `{ "taskId": "…" }`.',
    source: section("related-task-metadata"),
    needs: "coreTasks",
    on: {
      _meta: (meta, { keys }) => {
        const tag = meta.get(keys.relatedTask);
        return (
          tag.exists && !tag.get("taskId").string && tag.fault('this is not an object with a task\'s id as "taskId"')
        );
      },
    },
  },
  {
    id: "task-result-tagged",
    level: "must",
    summary: "The result of `tasks/result` has a `related-task` entry for that task.",
    source: section("related-task-metadata"),
    needs: "coreTasks",
    on: { "result tasks/result": (_, line) => untagged(line, line.request?.params.get("taskId").string) },
  },
  {
    id: "task-related-meta-present",
    level: "must",
    summary: "A task's progress, and the result of a request made for a task, have its `related-task` entry.",
    source: section("associating-task-related-messages"),
    needs: "coreTasks",
    on: {
      result: (_, line) => {
        const { request, keys } = line;
        const taskId = request?.meta.at([keys.relatedTask, "taskId"]).string;
        return taskId !== undefined && !request?.method.startsWith("tasks/") && untagged(line, taskId);
      },
      ...onProgress(({ task, sharesToken }, _, line) => task && !sharesToken && untagged(line, task.id)),
    },
  },
  {
    id: "task-related-meta-redundant",
    level: "should",
    summary: "The `tasks/…` messages have no `related-task` entry, except for the result of `tasks/result`.",
    source: section("associating-task-related-messages"),
    needs: "coreTasks",
    on: each(
      [
        ...["request tasks/get", "request tasks/result", "request tasks/cancel", "request tasks/list"],
        ...["result tasks/get", "result tasks/cancel", "result tasks/list"],
        "notification notifications/tasks/status",
      ],
      (_, { meta, keys, method }) =>
        meta.has(keys.relatedTask) && meta.get(keys.relatedTask).fault(`"${method}" needs no related task`),
    ),
  },
];
