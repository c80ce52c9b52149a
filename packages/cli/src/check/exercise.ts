import { quote, stringify } from "@mcp-schema/core";
import { type ExerciseStep, hasSucceeded, judgeStep, planExercise } from "@mcp-schema/lint/internal";
import { quote as shellWord } from "shlex";
import { deniesAccess } from "../connection/http/failure.js";
import type { Terminal } from "../output/terminal.js";
import { counted } from "../output/text.js";
import { IncompleteCheck } from "./incomplete.js";
import { probeFor } from "./probes.js";
import { demandResult } from "./rounds.js";
import { codeOf, type Purpose, spotOf, type Visit } from "./visit.js";

/** How long to go on sending requests of one kind, so that slow resources leave time for the tools. */
const MAX_KIND_MS = 30_000;
const PROGRESS_NOTE_MS = 2000;
/** A report would cut a longer one, and leave its quote open. */
const MAX_CALL_LENGTH = 3000;
const VERBS = { resource: "read", prompt: "got", tool: "called" } as const;

export type Progress = (done: number, total: number) => void;

/** A terminal has one line that changes. A log, as in CI, gets a note now and then. */
export function progressOn(terminal: Terminal): Progress {
  let latest = 0;
  return (done, total) => {
    if (terminal.io.stderr.isTTY) return terminal.progress("the exercise", done / total, done, "request");
    if (done > 0 && performance.now() < latest + PROGRESS_NOTE_MS) return;
    if (done > 0) terminal.remark("note", `the exercise has made ${done} of ${counted(total, "request")}`);
    latest = performance.now();
  };
}

/** Reads resources, gets prompts and calls the tools that change nothing. The linter judges what comes back. */
export async function exercise(visit: Visit, progress: Progress): Promise<void> {
  const whole = [...visit.listings].filter(([, { isWhole }]) => isWhole);
  for (const [key, { isWhole, firstPage }] of visit.listings) {
    // Many servers have resources, and no method for templates.
    const isAbsent = codeOf(firstPage) === visit.protocol.errorCodes.methodNotFound;
    if (!isWhole && !isAbsent) visit.unchecked.push(`--exercise left out the ${key}, as their list is not whole`);
  }
  const { steps, notTried } = planExercise(
    new Map(whole.map(([key, { items }]) => [key, items.map(({ value }) => value)])),
  );
  visit.notTried.push(...notTried);
  let started = 0;
  const succeeds = (step: ExerciseStep): Promise<boolean> => {
    progress(started++, steps.length);
    return attempt(visit, step, purposeOf(step));
  };

  for (const [kind, verb] of Object.entries(VERBS)) {
    const due = steps.filter((step) => step.kind === kind && step.subject !== "unknown");
    const deadline = performance.now() + MAX_KIND_MS;
    let [sent, failed] = [0, 0];
    for (const step of due) {
      if (visit.dialogue.ending || performance.now() > deadline) break;
      sent++;
      if (!(await succeeds(step))) failed++;
    }
    if (sent > 0) visit.done.push(`${verb} ${counted(sent, kind)}${failed > 0 ? ` (${failed} failed)` : ""}`);
    if (sent === due.length) continue;
    const why = visit.dialogue.ending ? "after the server had ended" : `past the limit of ${MAX_KIND_MS / 1000} s`;
    visit.notTried.push(`${counted(due.length - sent, kind)} ${why}`);
  }
  for (const step of steps) if (step.subject === "unknown" && !visit.dialogue.ending) await succeeds(step);
}

/** Says whether the request succeeded. */
async function attempt(visit: Visit, step: ExerciseStep, purpose: Purpose): Promise<boolean> {
  // Work that nobody asked for may rightly take long.
  const options = { purpose, lateLevel: "should" } as const;
  try {
    const reply = await demandResult(visit, step.method, step.params, options);
    const fault = reply.response && judgeStep(step, reply, visit.protocol);
    if (fault) visit.report(fault.rule, fault.level, spotOf(reply), fault.message);
    // A server that serves what does not exist may have given something that does.
    if (hasSucceeded(reply)) visit.purposes.set(reply.request.requestId, { ...purpose, isPrivate: true });
    return hasSucceeded(reply);
  } catch (error) {
    // The user's credentials may reach the other tools.
    if (!(error instanceof IncompleteCheck && deniesAccess(error.failure?.status))) throw error;
    const what = `the ${step.kind} ${quote(`${step.params.name ?? step.params.uri}`)}`;
    if (step.subject !== "unknown") visit.unchecked.push(`--exercise cannot try ${what}: ${error.failure?.reason}`);
    return false;
  }
}

function purposeOf({ kind, method, params, subject }: ExerciseStep): Purpose {
  if (subject === "unknown") return probeFor(`an unknown ${kind}`);
  // With no single quote in the JSON, masking a value cannot upset the shell's quoting.
  const call = `${shellWord(`${params.name}`)}='${stringify(params.arguments ?? {}).replaceAll("'", "\\u0027")}'`;
  if (kind === "tool" && call.length <= MAX_CALL_LENGTH)
    return { remark: `; reproduce it with --call ${call}`, isPrivate: true };
  return { remark: ` (in answer to ${method} ${stringify(params)})`, isPrivate: true };
}
