import { keysOf } from "@mcp-schema/core/internal";
import { at, type Breach, type Check, onRoot, type Side, subjectOf } from "../portability/check.js";
import * as checks from "../portability/checks.js";
import { type Host, limitsOf } from "../portability/limits.js";
import type { Members, Place } from "../portability/subschemas.js";

export interface Refusal extends Pick<Breach, "pointer" | "problem"> {
  readonly id: string;
}

const ROOT: Place = { schema: {}, pointer: "" };

/** MCP itself asks for this, so no host's limits list it. */
const ROOT_TYPE = onRoot(
  "root-type",
  ({ schema, pointer }) => schema.type !== "object" && at(pointer, 'the root\'s "type" is not "object"', ""),
);

/** Answers what a host takes by running the checks of its limits, so that no rewrite knows a host by name. */
export class HostRules {
  readonly #checks: readonly Check[];
  readonly #placeChecks: readonly Check[];
  readonly #serverName: string | undefined;
  readonly #keywords = new Map<string, boolean>();
  readonly closesObjects: boolean;
  readonly requiresEveryProperty: boolean;
  readonly takesUntyped: boolean;
  readonly takesTypeLists: boolean;
  readonly takesReferences: boolean;
  readonly takesRecursion: boolean;
  readonly takesDescribedReferences: boolean;
  /** Whether a subschema can be copied as it is written, with small edits at most. */
  readonly takesCopies: boolean;

  constructor(
    readonly name: Host,
    serverName?: string,
  ) {
    // A limit on the server's name is only a warning while that name is a guess, but here the caller has given it.
    const limits = limitsOf(name).filter(
      ({ level, check }) => level === "refused" || check.id === checks.NAME_WITH_SERVER,
    );
    this.#checks = [ROOT_TYPE, ...limits.map(({ check }) => check)];
    this.#placeChecks = this.#checks.filter(({ ofPlace }) => ofPlace);
    this.#serverName = serverName;
    const lacks = (check: Check): boolean => !this.#checks.includes(check);
    this.closesObjects = !lacks(checks.objectNotClosed);
    this.requiresEveryProperty = !lacks(checks.propertyNotRequired);
    this.takesUntyped = lacks(checks.typeMissing);
    this.takesTypeLists = lacks(checks.typeArray);
    this.takesReferences = lacks(checks.refUnsupported);
    this.takesRecursion = this.takesReferences && lacks(checks.recursion);
    this.takesDescribedReferences = lacks(checks.refWithSiblings) && lacks(checks.refDescribedTwice);
    this.takesCopies = !this.closesObjects && this.takesReferences && this.takes("oneOf");
  }

  refusals(tool: Members): Refusal[] {
    const subject = subjectOf(tool, this.#serverName);
    const refusals: Refusal[] = [];
    for (const { id, ofTool } of this.#checks) {
      for (const { pointer, problem } of ofTool?.(subject) ?? []) refusals.push({ id, pointer, problem });
    }
    return refusals;
  }

  /** Whether the tools fit in one request. */
  takesList(tools: readonly Members[]): boolean {
    const subjects = tools.map((tool) => subjectOf(tool));
    return this.#checks.every(({ ofList }) => !ofList?.(subjects).length);
  }

  /** The keywords of a subschema that the host refuses, or `""` for the subschema as a whole. */
  refusedIn(schema: Members, side: Side = "input"): string[] {
    const place = { schema, pointer: "", parent: ROOT };
    const refused: string[] = [];
    for (const { ofPlace } of this.#placeChecks) {
      for (const { pointer } of ofPlace?.(place, side) ?? []) refused.push(keysOf(pointer)[0] ?? "");
    }
    return refused;
  }

  takes(keyword: string): boolean {
    const isTaken = this.#keywords.get(keyword) ?? !this.refusedIn({ [keyword]: "" }).includes(keyword);
    this.#keywords.set(keyword, isTaken);
    return isTaken;
  }

  takesToolName(name: string): boolean {
    return name !== "" && this.refusals({ name }).length === 0;
  }

  refusesParameterNames(properties: Members): boolean {
    const root = { schema: { properties }, pointer: "" };
    const subject = { tool: {}, serverName: undefined, input: [root], output: [] };
    return this.#checks.some(({ id, ofTool }) => id === checks.PROPERTY_NAME && ofTool?.(subject).length);
  }
}
