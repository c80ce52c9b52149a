import { copyJson } from "@mcp-schema/core";
import { invalidArgument, isObject } from "@mcp-schema/core/internal";
import { type ToolList, toolsOf } from "../tool.js";
import { type Breach, subjectOf } from "./check.js";
import { type Host, hostNamed, hosts, type Limit, limitsOf } from "./limits.js";
import type { Members } from "./subschemas.js";

export interface PortabilityOptions {
  /** Names from `hosts`. Default: all of them. */
  readonly hosts?: readonly (Host | (string & {}))[] | undefined;
  /** The name by which a host knows the server, for limits on that name and a tool's together. */
  readonly serverName?: string | undefined;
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
  const { hosts: names = hosts, serverName } = options ?? {};
  if (!Array.isArray(names)) throw invalidArgument(`hosts takes a list of names; known hosts: ${hosts.join(", ")}`);
  const chosen = [...new Set(names)].map(hostNamed).flatMap(limitsOf);
  const subjects = toolsOf(tools).map((tool) =>
    subjectOf(isObject(tool) ? (copyJson(tool) as Members) : {}, serverName),
  );
  const ofList = chosen.flatMap((limit) => findings(limit, limit.check.ofList?.(subjects), "", undefined));
  const ofTools = subjects.flatMap((subject, index) => {
    const name = typeof subject.tool.name === "string" ? subject.tool.name : "";
    return chosen.flatMap((limit) => findings(limit, limit.check.ofTool?.(subject), name, index));
  });
  return [...ofList, ...ofTools];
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
