// A form is flat, but schema libraries write references, unions and `allOf`. A summary is what those come to.
import type { JsonObject, JsonValue } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { unsupported } from "../errors.js";
import type { SchemaNode } from "../schema/node.js";

export interface Summary {
  /** The subschemas that all apply, outermost first. */
  readonly nodes: readonly SchemaNode[];
  /** Without "null", which no form can send. Undefined if any type will do. */
  readonly types: readonly string[] | undefined;
  /** The only values allowed, each with its title if it has one. Undefined if they are not listed. */
  readonly choices: ReadonlyMap<JsonValue, string | undefined> | undefined;
}

/** References let a small schema give many fields a long list of choices each. */
const MAX_STEPS = 1_000_000;

export class Summarizer {
  #steps = 0;

  /** What a value must be to satisfy all these nodes. */
  summarize(nodes: readonly SchemaNode[]): Summary {
    return nodes.map((node) => this.#ofNode(node)).reduce((all, next) => this.#both(all, next), ANYTHING);
  }

  #ofNode(node: SchemaNode): Summary {
    const own = ownSummary(node);
    this.#spend(own, node);
    const unions = [node.anyOf, node.oneOf].filter((members) => members.length > 0);
    const parts = [this.summarize(node.allOf), ...unions.map((members) => this.#either(members))];
    return parts.reduce((all, next) => this.#both(all, next), own);
  }

  #both(first: Summary, second: Summary): Summary {
    if (first === ANYTHING || second === ANYTHING) return first === ANYTHING ? second : first;
    const nodes = [...first.nodes, ...second.nodes];
    const both = { nodes, types: commonTypes(first.types, second.types), choices: commonChoices(first, second) };
    this.#spend(both, nodes[0] as SchemaNode);
    return both;
  }

  #either(members: readonly SchemaNode[]): Summary {
    const possible = members.map((member) => this.#ofNode(member)).filter(({ types }) => types?.length !== 0);
    // A nullable value is its other member. The title of a lone constant names the choice, and not the field.
    const [only] = possible;
    if (only && possible.length === 1 && only.choices?.size !== 1) return only;
    const isTyped = possible.every(({ types }) => types);
    const isListed = possible.every(({ choices }) => choices);
    const choices = possible.flatMap(({ choices = new Map(), nodes }) => {
      const title = choices.size === 1 ? annotation(nodes, "title") : undefined;
      return [...choices].map(([value, own]) => [value, own ?? title] as [JsonValue, string | undefined]);
    });
    const types = isTyped ? [...new Set(possible.flatMap(({ types }) => types ?? []))] : undefined;
    const either = { nodes: [], types, choices: isListed ? new Map(choices) : undefined };
    this.#spend(either, members[0] as SchemaNode);
    return either;
  }

  #spend({ nodes, choices }: Summary, node: SchemaNode | undefined): void {
    this.#steps += 1 + nodes.length + (choices?.size ?? 0);
    if (this.#steps > MAX_STEPS)
      throw unsupported(node?.pointer ?? "", "the form is too large once its references are followed");
  }
}

const ANYTHING: Summary = { nodes: [], types: undefined, choices: undefined };

/** The outermost value of a keyword that judges nothing, such as `title`. */
export function annotation(nodes: readonly SchemaNode[], keyword: string): JsonValue | undefined {
  return nodes
    .map(({ source }) => (isObject(source) ? source[keyword] : undefined))
    .find((value) => value !== undefined) as JsonValue | undefined;
}

function ownSummary(node: SchemaNode): Summary {
  const { assertions, source, never } = node;
  const values = assertions.const === undefined ? assertions.enum : [assertions.const];
  const titles = (source as JsonObject).enumNames;
  const titleAt = (index: number): string | undefined =>
    Array.isArray(titles) && typeof titles[index] === "string" ? titles[index] : undefined;
  const choices = values && new Map(values.map((value, index) => [value, titleAt(index)]));
  choices?.delete(null);
  const declared = never ? [] : assertions.type && [assertions.type].flat().filter((type) => type !== "null");
  const types = declared || (choices && [...new Set([...choices.keys()].map(typeOf))]);
  return { nodes: [node], types, choices };
}

function typeOf(value: JsonValue): string {
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

function commonTypes(first: Summary["types"], second: Summary["types"]): Summary["types"] {
  if (!first || !second) return first ?? second;
  const allows = (types: readonly string[], type: string): boolean =>
    types.includes(type) || (type === "integer" && types.includes("number"));
  return [...new Set([...first, ...second])].filter((type) => allows(first, type) && allows(second, type));
}

function commonChoices({ choices: first }: Summary, { choices: second }: Summary): Summary["choices"] {
  if (!first || !second) return first ?? second;
  const common = [...first].filter(([value]) => second.has(value));
  return new Map(common.map(([value, title]) => [value, title ?? second.get(value)]));
}
