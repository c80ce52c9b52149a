import type { Revision } from "@mcp-schema/all";
import { declaredVersion, type Protocol } from "@mcp-schema/core";
import { officialExtensions } from "../extensions/index.js";
import type { Fault, Field } from "../field.js";
import { Line } from "../line.js";
import { type OlderVersion, olderVersion } from "../older-versions.js";
import { findParts } from "../parts.js";
import { type Faults, maxFindingsPerRuleAndLine, type Rule } from "../rule.js";
import { connectionRules } from "../rule-list.js";
import { channelWith, fitting, type Rulebook, rulebookOf } from "../rulebook.js";
import { checkedRule, schemaRule } from "../rules/decoding.js";
import { Connection } from "../state/connection.js";
import type { Reading, Recorded } from "../transcript-line.js";
import type { Finding, Gap, LinterOptions, Position, Side } from "../types.js";
import { HostLimits } from "./host-limits.js";
import { type Attribution, Senders } from "./senders.js";

const maxHeldFindings = 10_000;
const bytesPerFinding = 2048;
const bytesWhenEmpty = 16_384;
const forgottenConnection =
  "the connection's earlier lines were forgotten among too many others, so nothing from here on is checked against them";

export interface Settings extends LinterOptions {
  /** Runs no rules, for a caller that wants only each message's sender and request. */
  readonly skipsRules?: boolean | undefined;
  /** Shrinks a finding that must wait for the end, so that it does not keep its whole line in memory. */
  readonly detach?: (finding: Finding, revision: Revision) => Finding;
}

/** What came of one pushed line. */
export interface Checked extends Attribution {
  readonly findings: Finding[];
}

/** The findings of one pushed line, as they are gathered. */
interface LineFindings {
  readonly position: Position;
  findings: Finding[];
  readonly counts: Map<Rule, number>;
}

export function findingAt({ index, mark }: Position, rule: Pick<Rule, "id" | "level">, fault: Fault): Finding {
  const { pointer, message } = fault;
  return { rule: rule.id, level: rule.level, index, pointer, message, ...(mark !== undefined && { mark }) };
}

/** Runs the rules over the lines of one connection. */
export class ConnectionLinter {
  readonly revision: Revision;
  readonly hostLimits: HostLimits;
  readonly #settings: Settings;
  readonly #connection: Connection;
  readonly #senders: Senders;
  #rulebook: Rulebook;
  /** Whether a line has shown which protocol the connection speaks. */
  #isSettled = false;
  /** Whether it has yet to say that the earlier lines were forgotten. */
  #isResumed = false;
  /** Faults only if the transcript lacks no earlier lines. */
  readonly #held: Finding[] = [];
  /** Each level has a limit of its own, so that warnings cannot crowd out an error. */
  #heldCounts = { must: 0, should: 0 };
  /** Faults only if no later line withdraws them. */
  readonly #pending = new Map<Rule, Finding>();

  constructor(revision: Revision, settings: Settings) {
    const trackers = officialExtensions.flatMap(({ State }) => State ?? []);
    this.revision = revision;
    this.#settings = settings;
    this.#rulebook = rulebookOf(revision, fitting(settings.extensions ?? [], revision));
    this.hostLimits = new HostLimits(this.#rulebook.vocabulary.protocol, settings.hosts);
    this.#connection = new Connection(this.#rulebook.vocabulary, trackers, settings.version);
    this.#senders = new Senders(this.#connection);
  }

  get bytes(): number {
    const besides = this.#senders.memory.bytes + this.hostLimits.memory.bytes + this.#held.length * bytesPerFinding;
    return bytesWhenEmpty + this.#connection.bytes + besides;
  }

  /** The protocol of an extension's own channel, once the connection has shown itself to be one. */
  get channel(): Protocol | undefined {
    return this.#rulebook.opensWith === undefined ? undefined : this.#rulebook.vocabulary.protocol;
  }

  push({ recorded, from: named, gap, problems, passedOver }: Reading, position: Position): Checked {
    const found: LineFindings = { position, findings: [], counts: new Map() };
    for (const message of problems) this.#report(found, schemaRule, { pointer: "", message });
    if (passedOver) this.#report(found, checkedRule, { pointer: "", message: passedOver });
    if (this.#isResumed) this.#report(found, checkedRule, { pointer: "", message: forgottenConnection });
    this.#isResumed = false;
    if (!recorded) {
      if (gap) this.skip(gap);
      else this.#connection.noteUnreadable();
      return { from: gap?.from ?? this.#settings.from ?? "server", findings: found.findings };
    }

    const { message } = recorded;
    const first = message.items()[0] ?? message;
    if (!this.#isSettled) this.#settle(first);
    const attribution = this.#senders.attribute(first, named ?? this.#settings.from, position.index);
    if (!attribution.from) found.findings.push(...this.#checkAlone(recorded, attribution, position));
    else if (message.isObject) this.#check({ from: attribution.from, ...recorded }, found);
    else this.#checkBatch({ from: attribution.from, ...recorded }, found);
    if (!this.#settings.skipsRules && message.has("result")) {
      const limits = this.hostLimits.findingsOf(message.value, position);
      found.findings = found.findings.concat(limits.filter(({ rule }) => !this.#isOff(rule)));
    }
    return { from: attribution.from, request: attribution.request, findings: found.findings };
  }

  /** Continues a connection whose state was dropped to stay within the memory limit. */
  resume(): void {
    this.skip({});
    this.#isResumed = true;
  }

  skip(gap: Gap): void {
    this.#pending.clear();
    this.#connection.skip(gap);
  }

  end(): Finding[] {
    const held = this.#held.splice(0);
    this.#heldCounts = { must: 0, should: 0 };
    const pending = [...this.#pending.values()];
    this.#pending.clear();
    const last = connectionRules
      .filter(({ id, atEnd }) => atEnd && !this.#isOff(id) && !this.#settings.skipsRules)
      .flatMap((rule) => rule.atEnd?.(this.#connection).map((fault) => findingAt(fault.position, rule, fault)) ?? []);
    return [...(this.#connection.seemsWhole() ? held : []), ...pending, ...last];
  }

  /** A wrong guess at the sender would raise false alarms later, so the message stays out of the connection's state. */
  #checkAlone(recorded: Omit<Recorded, "from">, { request }: Attribution, position: Position): Finding[] {
    const alone = { ...recorded, inResponseTo: request?.method ?? recorded.inResponseTo };
    const findingsFrom = (from: Side): Finding[] => {
      const linter = new ConnectionLinter(this.revision, { ...this.#settings, hosts: [] });
      linter.#adopt(this.#rulebook);
      return linter.push({ from, recorded: alone, problems: [] }, position).findings;
    };
    const asClient = findingsFrom("client");
    const asServer = asClient.length === 0 ? asClient : findingsFrom("server");
    return asServer.length < asClient.length ? asServer : asClient;
  }

  #checkBatch(batch: Recorded, found: LineFindings): void {
    const { from, message } = batch;
    const refuse = (field: Field, problem: string): void => this.#report(found, schemaRule, field.fault(problem));
    if (!olderVersion(this.#rulebook.vocabulary.protocol, this.#connection.versionAt(batch))?.hasBatches) {
      refuse(message, "a message is one object; this revision has no batches");
      this.skip({ from });
      return;
    }
    const members = message.items();
    if (members.length === 0) refuse(message, "a batch has at least one message");
    // A member that is kept must not keep the whole batch.
    for (const member of members) {
      if (member.get("method").value === "initialize") refuse(member, '"initialize" cannot be part of a batch');
      if (member.isObject) this.#check({ ...batch, message: member.detached(), weight: member.weight }, found);
      else refuse(member, `a message is an object, not ${member.shown}`);
    }
    if (members.length === 0 || !members.every(({ isObject }) => isObject)) this.#connection.noteUnreadable(from);
  }

  #check(recorded: Recorded, found: LineFindings): void {
    const connection = this.#connection;
    const { passes, opensWith } = this.#rulebook;
    const line = new Line(recorded, found.position, connection);
    connection.begin(line, opensWith !== undefined && line.is("request", opensWith));
    for (const rule of this.#pending.keys()) if (rule.withdrawnBy?.(line)) this.#pending.delete(rule);
    const topics = [...topicsOf(line), ...continuedTopics(line, connection)];
    for (const pass of this.#settings.skipsRules ? [] : passes) {
      for (const [topic, fields] of topics) {
        for (const [rule, check] of pass.get(topic) ?? []) {
          if (line.older && cameLater(rule, line.older)) continue;
          for (const field of fields) this.#collect(found, rule, check(field, line, connection), line);
        }
      }
    }
    connection.record(line);
  }

  /** A method that only an extension's channel has shows the connection to be one, unless it has named an MCP version. */
  #settle(message: Field): void {
    const method = message.get("method").string;
    const channel = method === undefined || this.#rulebook.vocabulary.method(method) ? undefined : channelWith(method);
    this.#isSettled = !!channel || declaredVersion(message.value) !== undefined;
    if (channel) this.#adopt(channel);
  }

  #adopt(rulebook: Rulebook): void {
    this.#rulebook = rulebook;
    this.#connection.vocabulary = rulebook.vocabulary;
  }

  #collect(found: LineFindings, rule: Rule, faults: Faults, line: Line): void {
    if (!faults) return;
    if (!("message" in faults)) {
      for (const fault of faults) this.#collect(found, rule, fault, line);
      return;
    }
    line.broke.add(rule.id);
    const earned = rule.earns && line.protocol.errorCodes[rule.earns];
    if (earned) line.earned.add(earned);
    if (rule.explainsInvalid) line.explained = true;
    const { replaces } = rule;
    if (replaces) found.findings = found.findings.filter((finding) => !replaces.includes(finding.rule));
    this.#report(found, rule, faults, line.older);
  }

  #report(found: LineFindings, rule: Rule, fault: Fault, older?: OlderVersion): void {
    const reported = found.counts.get(rule) ?? 0;
    if (this.#isOff(rule.id) || reported === maxFindingsPerRuleAndLine) return;
    found.counts.set(rule, reported + 1);
    const level = older?.recommends.includes(rule.id) ? "should" : rule.level;
    const finding = findingAt(fault.position ?? found.position, { id: rule.id, level }, fault);
    if (rule.withdrawnBy) {
      this.#pending.set(rule, finding);
    } else if (!fault.ifWhole) {
      found.findings.push(finding);
    } else if (this.#heldCounts[level]++ < maxHeldFindings) {
      this.#held.push(this.#settings.detach?.(finding, this.revision) ?? finding);
    } else if (this.#connection.seemsWhole()) {
      const message = `${finding.message}, unless the transcript began late`;
      found.findings.push({ ...finding, level: "should", message });
    }
  }

  #isOff(rule: string): boolean {
    return this.#settings.off?.includes(rule) ?? false;
  }
}

function cameLater({ id, needs }: Rule, { lacksRules, lacksTraits }: OlderVersion): boolean {
  return lacksRules.includes(id) || (needs !== undefined && lacksTraits.includes(needs));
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

/** Ties the line to what an extension knows it to continue, and gives the parts of a result that it carries. */
function continuedTopics(line: Line, connection: Connection): Iterable<readonly [string, readonly Field[]]> {
  for (const { continuationOf } of officialExtensions) {
    const { result, inputRequests } = continuationOf?.(line, connection) ?? {};
    line.inputRequests ??= inputRequests;
    if (!result) continue;
    line.origin = result.origin;
    return findParts(result.field, result.definition, result.field).parts;
  }
  return [];
}
