import { copyJson } from "@mcp-schema/core";
import { invalidArgument, isObject } from "@mcp-schema/core/internal";
import { show } from "../schema/wording.js";
import { type ToolList, toolsOf } from "../tool.js";
import type { Breach } from "./checks.js";
import { builtOn, type Host, hosts, type Limit, limits } from "./limits.js";
import { subschemasOf } from "./subschemas.js";

export interface PortabilityOptions {
  /** Names from `hosts`. Default: all of them. */
  readonly hosts?: readonly (Host | (string & {}))[] | undefined;
}

export interface PortabilityFinding {
  readonly host: Host;
  /** The kind of limit, such as `"array-without-items"`. */
  readonly id: string;
  /** Whether the host refuses the tool, or alters it in silence. */
  readonly level: "refused" | "degraded";
  /** The tool's name; empty for a limit on the whole list. */
  readonly tool: string;
  /** The tool's place in the list; undefined for a limit on the whole list. */
  readonly index: number | undefined;
  /** JSON Pointer into the tool. */
  readonly pointer: string;
  /** What is wrong, what the host does, and what to write instead. */
  readonly message: string;
  /** The address of the evidence for the limit, and its month. */
  readonly source: string;
  readonly date: string;
}

/** Finds what hosts are known to refuse or alter. The tools need not be valid. */
export function checkPortability(tools: ToolList<unknown>, options?: PortabilityOptions): PortabilityFinding[] {
  const chosen = limitsOf(options?.hosts ?? hosts);
  const list = toolsOf(tools);
  const ofList = chosen.flatMap((limit) => findings(limit, limit.check.ofList?.(list), "", undefined));
  const ofTools = list.flatMap((given, index) => {
    const tool = isObject(given) && copyJson(given);
    if (!isObject(tool)) return [];
    const input = subschemasOf(tool.inputSchema, "/inputSchema");
    const output = subschemasOf(tool.outputSchema, "/outputSchema");
    const name = typeof tool.name === "string" ? tool.name : "";
    return chosen.flatMap((limit) => findings(limit, limit.check.ofTool?.({ tool, input, output }), name, index));
  });
  return [...ofList, ...ofTools];
}

function limitsOf(names: readonly string[]): Limit[] {
  const known = `known hosts: ${hosts.join(", ")}`;
  if (!Array.isArray(names)) throw invalidArgument(`hosts takes a list of names; ${known}`);
  return [...new Set(names)].flatMap((name) => {
    const host = hosts.find((candidate) => candidate === name);
    if (!host) throw invalidArgument(`unknown host ${show(name)}; ${known}`);
    return limits
      .filter((limit) => limit.host === host || (limit.host === builtOn[host] && limit.level === "refused"))
      .map((limit) => ({ ...limit, host }));
  });
}

function findings(
  limit: Limit,
  breaches: Breach[] | undefined,
  tool: string,
  index: number | undefined,
): PortabilityFinding[] {
  const { host, check, level, effect, source, date } = limit;
  return (breaches ?? []).map(({ pointer, problem, advice }) => {
    const message = `${problem}, so ${effect}. ${advice}`;
    return { host, id: check.id, level, tool, index, pointer, message, source, date };
  });
}
