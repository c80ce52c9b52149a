import { resolve } from "node:path";
import type { ToolLike } from "@mcp-schema/tools";
import { die } from "../connection/exit.js";
import type { Redactor } from "../connection/redactor.js";
import { type TargetOptions, targetOf } from "../connection/target.js";
import { readToolList } from "../diff/tool-list.js";
import { UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { counted } from "../output/text.js";
import { compareTools, saveTools } from "./baseline.js";
import { expectListed, parseCall } from "./calls.js";
import { IncompleteCheck } from "./incomplete.js";
import { type Account, type ReportOptions, report } from "./report.js";
import { summarize } from "./summary.js";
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
  const { call = [], save, against, out } = options;
  const target = targetOf(words, options);
  const calls = call.map(parseCall);
  const survey = new Survey(target, options.timeout * 1000, calls);
  if (out !== undefined && [save, against].some((path) => path !== undefined && resolve(path) === resolve(out))) {
    throw new UsageError("--out would replace the tool list; give it a file of its own");
  }
  const baseline = against === undefined ? undefined : await readToolList(against, io);

  const account: Account = { summary: [], troubles: [] };
  try {
    await interruptibly(survey);
    const newest = survey.visits[0] as Visit;
    await useTools(newest, baseline, options, target.redactor, account);
    expectListed(calls, newest.tools ?? []);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    account.troubles.push(error);
  }
  account.summary.unshift(...survey.visits.map(summarize));
  return report(survey, account, options, target.redactor, io);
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
  { call, save, against }: CheckOptions,
  redactor: Redactor,
  { summary }: Account,
): Promise<void> {
  const { tools } = visit;
  if (!tools) {
    const flags = Object.entries({ call, save, against }).flatMap(([name, value]) => (value ? `--${name}` : []));
    if (flags.length === 0) return;
    throw new IncompleteCheck(`the server did not list all its tools, which ${flags.join(" and ")} would need`);
  }
  if (baseline) summary.push(`${counted(compareTools(visit, tools, baseline, redactor), "change")} since ${against}`);
  if (save === undefined) return;
  await saveTools(save, tools, redactor);
  summary.push(`Saved ${counted(tools.length, "tool")} in ${save}`);
}
