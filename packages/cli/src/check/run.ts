import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { HostRefusals } from "@mcp-schema/lint/internal";
import type { ToolLike } from "@mcp-schema/tools";
import { die } from "../connection/exit.js";
import type { Redactor } from "../connection/redactor.js";
import { type TargetOptions, targetOf } from "../connection/target.js";
import { countVerdicts, describeUndecided } from "../diff/tool-changes.js";
import { readToolList } from "../diff/tool-list.js";
import { UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { Terminal } from "../output/terminal.js";
import { counted } from "../output/text.js";
import { compareTools, saveTools } from "./baseline.js";
import { parseCall } from "./calls.js";
import { progressOn } from "./exercise.js";
import { IncompleteCheck } from "./incomplete.js";
import { type Account, type ReportOptions, report } from "./report.js";
import { Survey } from "./survey.js";
import type { Visit } from "./visit.js";

const SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

export interface CheckOptions extends TargetOptions, ReportOptions {
  readonly call?: readonly string[];
  readonly save?: string;
  readonly against?: string;
  readonly timeout: number;
}

/** Holds a conversation with a server, prints what is wrong with it and gives the exit status. */
export async function check(words: readonly string[], options: CheckOptions, io: Io): Promise<number> {
  const { call = [], exercise: isExercised = false, save, against, out } = options;
  const target = targetOf(words, options);
  const terminal = new Terminal(io);
  const survey = new Survey(target, {
    timeoutMs: options.timeout * 1000,
    calls: call.map(parseCall),
    isExercised,
    // Some servers list more tools to such a client, and a saved list must not depend on the other options.
    elicits: isExercised || call.length > 0 || (save ?? against) !== undefined,
    progress: progressOn(terminal),
  });
  if (isSameFile(out, save) || isSameFile(out, against)) {
    throw new UsageError("--out would replace the tool list; give it a file of its own");
  }
  const baseline = against === undefined ? undefined : await readToolList(against, io);
  terminal.secrets.read(baseline);

  const account: Account = { summary: [], troubles: [] };
  try {
    await interruptibly(survey);
    await useTools(survey.visits[0] as Visit, baseline, options, target.redactor, account);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    account.troubles.push(error);
  }
  const causes = new Set(survey.visits.flatMap(({ unlistedCall = [], unchecked }) => [unlistedCall, unchecked].flat()));
  account.troubles.push(...[...causes].map((cause) => new IncompleteCheck(cause)));
  return report(survey, account, options, target.redactor, terminal);
}

/** Also under another name, such as that of a link. */
function isSameFile(...paths: [string | undefined, string | undefined]): boolean {
  const [first, second] = paths.map((path) => {
    if (path === undefined) return undefined;
    const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
    return stats?.ino ? `${stats.dev} ${stats.ino}` : resolve(path);
  });
  return first !== undefined && first === second;
}

/** A signal ends the server in good order, and then this process. */
async function interruptibly(survey: Survey): Promise<void> {
  let interruption: NodeJS.Signals | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    interruption = signal;
    survey.abort();
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    await survey.run();
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (interruption) die(interruption);
  }
}

/** Compares the tools and saves them. Part of a list would pass for one from which tools were removed. */
async function useTools(
  visit: Visit,
  baseline: readonly ToolLike[] | undefined,
  { call, host, save, against, off }: CheckOptions,
  redactor: Redactor,
  { summary }: Account,
): Promise<void> {
  const { tools } = visit;
  if (!tools) {
    const flags = Object.entries({ call, host, save, against }).flatMap(([name, value]) => (value ? `--${name}` : []));
    if (flags.length === 0) return;
    throw new IncompleteCheck(`the server did not list all its tools, which ${flags.join(" and ")} would need`);
  }
  const refusals = host ? undefined : new HostRefusals().add(tools.map(({ value }) => value)).sentence;
  if (refusals) summary.push(refusals.replace(/^./, (letter) => letter.toUpperCase()));
  const changes = baseline ? compareTools(visit, tools, baseline, redactor) : [];
  const { breaking, unknown } = countVerdicts(changes);
  if (baseline) summary.push(`${counted(changes.length, "change")} since ${against}`);
  if (unknown > 0 && !off?.includes("tools-compatible"))
    visit.unchecked.push(`--against: ${describeUndecided(unknown)}`);
  if (save === undefined) return;
  // The next run would pass, with nobody having accepted the changes.
  if (breaking + unknown > 0 && isSameFile(save, against)) {
    summary.push(`Kept ${save} as it was; to accept the changes, run again with --save and without --against`);
    return;
  }
  await saveTools(save, tools, redactor);
  summary.push(`Saved ${counted(tools.length, "tool")} in ${save}`);
}
