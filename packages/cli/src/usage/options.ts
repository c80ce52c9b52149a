import { isRevision, REVISIONS, type Revision } from "@mcp-schema/all";
import type { Side } from "@mcp-schema/core";
import { isHostRule, RULE_IDS, SIDES } from "@mcp-schema/lint/internal";
import { hosts } from "@mcp-schema/tools";
import { InvalidArgumentError, Option } from "commander";
import { unknownName } from "../names.js";
import type { FormatName } from "../output/format.js";

/** The values of the options below, for the commands that have them. */
export interface SharedOptions {
  readonly revision?: Revision;
  readonly from?: Side;
  readonly off?: readonly string[];
  readonly host?: readonly string[];
  readonly format: FormatName;
}

export function revisionOption(): Option {
  const help = `${REVISIONS.join(" or ")} (default: the one that the traffic declares)`;
  return new Option("-r, --revision <revision>", help).argParser(parseRevision);
}

export function fromOption(): Option {
  return new Option("--from <side>", "who sent the bare messages").choices(SIDES);
}

/** `others` are the formats that a command has besides text and JSON. */
export function formatOption(...others: FormatName[]): Option {
  return new Option("--format <format>", "how to print").choices(["text", "json", ...others]).default("text");
}

/** `others` are the rules that a command has besides the linter's. */
export function offOption(others: readonly string[] = []): Option {
  const known = [...RULE_IDS, ...others];
  return new Option("--off <rule>", "turn a rule off; repeat it, or separate rules by commas").argParser(
    (text, earlier: string[] | undefined) => parseRules(text, known, earlier),
  );
}

export function hostOption(): Option {
  const help = `hold tools to a host's limits; repeat it for more (${hosts.join(", ")})`;
  return new Option("--host <name>", help).argParser(parseHosts);
}

export function parseRevision(text: string): Revision {
  if (isRevision(text)) return text;
  throw new InvalidArgumentError(`The supported revisions are exactly ${REVISIONS.join(" and ")}.`);
}

function parseRules(text: string, known: readonly string[], earlier: readonly string[] = []): string[] {
  const ids = text.split(",").map((id) => id.trim());
  for (const id of ids) if (!known.includes(id) && !isHostRule(id)) throw unknownName("there is no rule", id, known);
  return [...earlier, ...ids];
}

function parseHosts(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.every((name) => hosts.some((host) => host === name))) return [...new Set([...earlier, ...names])];
  throw new InvalidArgumentError(`The known hosts are ${hosts.join(", ")}.`);
}
