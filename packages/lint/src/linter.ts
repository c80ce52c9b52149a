import type { Revision } from "@mcp-schema/all";
import { McpSchemaError } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/codegen";
import { type Fault, type Field, show } from "./field.js";
import { Line } from "./line.js";
import type { Check, Faults, Rule } from "./rule.js";
import { closingRules, openingRules, rules, schemaRule } from "./rules/index.js";
import { Connection } from "./state/connection.js";
import { readTranscriptLine } from "./transcript-line.js";
import type { Finding, Linter, LinterOptions, TranscriptLine } from "./types.js";
import { vocabularyOf } from "./vocabulary.js";

const maxFindingsPerRuleAndLine = 100;
const maxHeldFindings = 10_000;

type ChecksByTopic = ReadonlyMap<string, readonly (readonly [Rule, Check])[]>;

/** Starts linting one connection that speaks exactly this revision. */
export function createLinter(revision: Revision, options: LinterOptions = {}): Linter {
  const vocabulary = vocabularyOf(revision);
  const off = knownIds(options.off ?? []);
  const passes = passesOf(revision);
  const connection = new Connection(revision);
  const held: Finding[] = [];
  let count = 0;

  function push(input: TranscriptLine): Finding[] {
    const index = count++;
    const findings: Finding[] = [];
    const counts = new Map<Rule, number>();

    function report(rule: Rule, fault: Fault): void {
      const reported = counts.get(rule) ?? 0;
      if (off.has(rule.id) || reported === maxFindingsPerRuleAndLine) return;
      counts.set(rule, reported + 1);
      const { pointer, message } = fault;
      const finding = { rule: rule.id, level: rule.level, index: fault.index ?? index, pointer, message };
      if (!fault.ifWhole) findings.push(finding);
      else if (held.length < maxHeldFindings) held.push(finding);
    }

    function collect(rule: Rule, faults: Faults, line: Line): void {
      if (!faults) return;
      if (!("message" in faults)) {
        for (const fault of faults) collect(rule, fault, line);
        return;
      }
      line.broke.add(rule.id);
      if (rule.earns !== undefined) line.earned.add(rule.earns);
      if (rule.explainsInvalid) line.explained = true;
      report(rule, faults);
    }

    const { recorded, problems } = readTranscriptLine(input);
    for (const message of problems) report(schemaRule, { pointer: "", message });
    if (!recorded) {
      connection.skip(isObject(input) ? input.message : undefined);
      return findings;
    }

    const line = new Line(recorded, index, vocabulary, connection);
    connection.begin(line);
    const topics = topicsOf(line);
    for (const pass of passes) {
      for (const [topic, fields] of topics) {
        for (const [rule, check] of pass.get(topic) ?? []) {
          for (const field of fields) collect(rule, check(field, line, connection), line);
        }
      }
    }
    connection.record(line);
    return findings;
  }

  function end(): Finding[] {
    const findings = held.splice(0);
    return connection.seemsWhole() ? findings : [];
  }

  return { push, end };
}

function knownIds(ids: readonly string[]): Set<string> {
  if (!Array.isArray(ids)) throw new McpSchemaError("unknown_rule", `"off" is a list of rule ids, not ${show(ids)}`);
  for (const id of ids) {
    if (!rules.some((rule) => rule.id === id)) throw new McpSchemaError("unknown_rule", `there is no rule ${show(id)}`);
  }
  return new Set(ids);
}

const passesByRevision = new Map<Revision, readonly ChecksByTopic[]>();

function passesOf(revision: Revision): readonly ChecksByTopic[] {
  const passes =
    passesByRevision.get(revision) ?? [openingRules, closingRules].map((pass) => checksByTopic(pass, revision));
  passesByRevision.set(revision, passes);
  return passes;
}

function checksByTopic(pass: readonly Rule[], revision: Revision): ChecksByTopic {
  const checks = new Map<string, [Rule, Check][]>();
  for (const rule of pass.filter(({ sources }) => revision in sources)) {
    for (const [topic, check] of Object.entries(rule.on))
      checks.set(topic, [...(checks.get(topic) ?? []), [rule, check]]);
  }
  return checks;
}

function topicsOf(line: Line): (readonly [string, readonly Field[]])[] {
  const topics: (readonly [string, readonly Field[]])[] = [["message", [line.message]]];
  const add = (topic: string, field: Field): void => {
    topics.push([topic, [field]]);
    if (line.method !== undefined) topics.push([`${topic} ${line.method}`, [field]]);
  };
  if (line.misdirected) return topics;
  add(line.kind, line.body);
  if (line.isResponse) add("response", line.message);
  return [...topics, ...line.decoded.parts];
}
