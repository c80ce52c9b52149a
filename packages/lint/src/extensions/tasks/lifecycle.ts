import { CallToolResult } from "@mcp-schema/2026-07-28";
import { isEqual } from "@mcp-schema/core/internal";
import { TaskStatus } from "@mcp-schema/ext-tasks";
import { violations } from "../../decode.js";
import { type Fault, Field, show } from "../../field.js";
import { asId } from "../../id.js";
import { each, type Faults, type Rule } from "../../rule.js";
import { isRunning, reportTopics } from "../../state/tasks.js";
import { section } from "./source.js";
import { asOf, completedResult, isHandle, TaskLog } from "./task-log.js";

function unexplainedFailure(task: Field): Faults {
  const message = task.get("statusMessage");
  const isFailed = task.get("status").value === "failed";
  return isFailed && !message.hasContent && message.fault('the task failed, and has no "statusMessage" to say why');
}

export const lifecycleRules: readonly Rule[] = [
  {
    id: "tasks-terminal-status-final",
    level: "must",
    summary: "A task that is `completed`, `failed` or `cancelled` keeps that status.",
    source: section("task-status"),
    on: each(reportTopics, (task, line, connection) => {
      const status = task.get("status");
      const end = connection.stateOf(TaskLog).taskOf(line)?.end;
      if (!end || status.value === end.status || !TaskStatus.isValid(status.value)) return undefined;
      // Over HTTP, a poll has a stream of its own, and its answer can overtake an earlier notification.
      const isOvertaken = line.isResponse ? asOf(line) < end.at : end.polled && !!(line.headers ?? line.status);
      if (isOvertaken && isRunning(status.value)) return undefined;
      return status.fault(`the task was already "${end.status}" and cannot become ${status.shown}`);
    }),
  },
  {
    id: "tasks-result-matches-request",
    level: "must",
    summary: "A completed task's `result` is a tool's result, with or without `resultType`. `isError` belongs there.",
    source: section("task-execution-errors"),
    on: each(reportTopics, (task, line) => {
      const result = completedResult(line);
      const tagged = result && new Field({ ...(result.value as object), resultType: "complete" }, result.key, task);
      const isFailed = task.get("status").value === "failed";
      const holders = isFailed ? [task, task.get("result"), task.get("error")] : [task];
      const misplaced = holders.map((holder) => holder.get("isError")).find(({ value }) => value === true);
      return [
        tagged && violations(CallToolResult, tagged),
        misplaced?.fault('a tool\'s own error belongs in the "result" of a "completed" task'),
      ];
    }),
  },
  {
    id: "tasks-failure-explained",
    level: "should",
    summary: "A failed task has a `statusMessage`.",
    source: section("task-execution-errors"),
    on: {
      ...each(reportTopics, unexplainedFailure),
      "result tools/call": (result, line) => isHandle(line) && unexplainedFailure(result),
    },
  },
  {
    id: "tasks-input-key-not-reused",
    level: "must",
    summary: "Within a task, a key of `inputRequests` names one request, and never a later one.",
    source: section("task-update-requests"),
    on: each(reportTopics, (report, line, connection) => {
      const log = connection.stateOf(TaskLog);
      const task = log.taskOf(line);
      if (!task) return undefined;
      return report
        .get("inputRequests")
        .members()
        .map((input) => {
          const earlier = log.inputOf(task, input.key);
          if (!earlier) return undefined;
          if (!isEqual(earlier.request, input.value))
            return input.fault(`the key ${show(input.key)} named another request of this task`);
          // A report may lag behind an update, so an answered key counts as reused only after a report that lacked it.
          const wasSettled = earlier.answeredAt !== undefined && earlier.listedAt < task.reportedAt;
          const isBack = wasSettled && asOf(line) > task.reportedAt;
          return isBack && input.fault(`the key ${show(input.key)} was answered, and cannot ask again`);
        });
    }),
  },
  {
    id: "tasks-response-key-outstanding",
    level: "must",
    summary: "Each key of `inputResponses` was issued for that task and is still open.",
    source: section("task-update-requests"),
    on: {
      "request tasks/update": (params, line, connection) => {
        const log = connection.stateOf(TaskLog);
        const task = log.taskOf(line);
        if (task?.gaps !== connection.gaps) return undefined;
        return params
          .get("inputResponses")
          .members()
          .map((response) => {
            const input = log.inputOf(task, response.key);
            const fault = (problem: string): Fault => response.fault(`the key ${show(response.key)} ${problem}`);
            if (!input) return !log.forgotInputs && fault("is not among the task's input requests");
            if ((input.answeredAt ?? -1) > input.listedAt) return fault("has already been answered");
            return input.listedAt < task.reportedAt && fault("is no longer open");
          });
      },
    },
  },
  {
    id: "tasks-cancel-by-request",
    level: "must",
    summary: "A call that got a handle is stopped with `tasks/cancel`, not `notifications/cancelled`.",
    source: section("task-cancellation"),
    on: {
      "notification notifications/cancelled": (params, { from }, connection) => {
        const id = params.get("requestId");
        return (
          connection.stateOf(TaskLog).gotHandle(connection.requests[from].find(asId(id.value))) &&
          id.fault('this call runs as a task; use "tasks/cancel"')
        );
      },
    },
  },
];
