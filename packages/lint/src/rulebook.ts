import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
import { type Extension, extendProtocol, type Protocol } from "@mcp-schema/core";
import { officialExtensions } from "./extensions/index.js";
import { appliesTo, type Check, type Rule } from "./rule.js";
import { channelRules, closingRules, connectionRules } from "./rule-list.js";
import { Vocabulary } from "./vocabulary.js";

type ChecksByTopic = ReadonlyMap<string, readonly (readonly [Rule, Check])[]>;

/** A protocol and the checks that apply to it. */
export interface Rulebook {
  readonly vocabulary: Vocabulary;
  /** In the order in which they run on a line. */
  readonly passes: readonly ChecksByTopic[];
  /** For an extension's own channel: the request that opens it. */
  readonly opensWith?: string;
}

const rulebooks = new WeakMap<Protocol, Rulebook>();

/** The extensions that are not for another revision. */
export function fitting(extensions: readonly Extension[], revision: Revision): Extension[] {
  return extensions.filter((extension) => (extension?.revision ?? revision) === revision);
}

/** A revision with the official extensions, and with `extensions`, which replace an official one of the same id. */
export function knownProtocol(revision: Revision, extensions: readonly Extension[] = []): Protocol {
  const definitions = officialExtensions.flatMap(({ definition }) => definition ?? []);
  const official = fitting(definitions, revision).filter(({ id }) => !extensions.some((own) => own?.id === id));
  return extendProtocol(forVersion(revision).protocol, [...official, ...extensions]);
}

export function rulebookOf(revision: Revision, extensions: readonly Extension[]): Rulebook {
  const protocol = knownProtocol(revision, extensions);
  const rulebook = rulebooks.get(protocol) ?? {
    vocabulary: new Vocabulary(protocol, removedMethods(revision, forVersion(revision).protocol), officialExtensions),
    passes: passesOf(connectionRules, protocol),
  };
  rulebooks.set(protocol, rulebook);
  return rulebook;
}

/** For the official extension's channel that has this method, unless a revision has it too. */
export function channelWith(method: string): Rulebook | undefined {
  if (REVISIONS.some((revision) => forVersion(revision).protocol.methods[method])) return undefined;
  const extension = officialExtensions.find(({ channel }) => channel?.protocol.methods[method]);
  if (!extension?.channel) return undefined;
  const { protocol, opensWith, rules } = extension.channel;
  const rulebook = rulebooks.get(protocol) ?? {
    vocabulary: new Vocabulary(protocol),
    passes: passesOf([...channelRules, ...extension.rules, ...rules], protocol),
    opensWith,
  };
  rulebooks.set(protocol, rulebook);
  return rulebook;
}

function removedMethods(revision: Revision, { methods }: Protocol): Set<string> {
  const earlier = REVISIONS.slice(0, REVISIONS.indexOf(revision));
  const names = earlier.flatMap((each) => Object.keys(forVersion(each).protocol.methods));
  return new Set(names.filter((name) => !methods[name]));
}

function passesOf(rules: readonly Rule[], { traits }: Protocol): ChecksByTopic[] {
  const opening = new Map<string, [Rule, Check][]>();
  const closing = new Map<string, [Rule, Check][]>();
  for (const rule of rules.filter((each) => appliesTo(each, traits))) {
    const checks = closingRules.includes(rule) ? closing : opening;
    for (const [topic, check] of Object.entries(rule.on))
      checks.set(topic, [...(checks.get(topic) ?? []), [rule, check]]);
  }
  return [opening, closing];
}
