import { childrenOf, type Model, type Type, targetOf } from "../model.js";

/** These wait for a person, a language model or a long task, so their decoding time does not matter. */
const SLOW_METHODS = /\b(sampling|elicitation|roots|tasks)\//;
/** These are answered once for each connection. */
const OPENING_METHODS = /^(initialize|server\/discover)$/;

/**
 * The records that get no generated reader, to keep a revision within its size budget: those that only a slow method
 * or an opening answer uses, or that no message uses at all.
 */
export function interpretedRecords({ definitions, methods }: Model): Set<string> {
  const namesOf = (slow: boolean): string[] =>
    methods
      .filter(({ method }) => SLOW_METHODS.test(method) === slow)
      .flatMap(({ method, definition, results }) =>
        OPENING_METHODS.test(method) ? [definition] : [definition, ...results],
      );
  const busy = [...namesOf(false), ...Object.keys(definitions).filter((name) => name.startsWith("JSONRPC"))];
  const stops = new Set(namesOf(true).filter((name) => !busy.includes(name)));
  const reached = new Set<string>();
  const visit = (type: Type): void => {
    if (type.kind !== "ref") {
      childrenOf(type).forEach(visit);
    } else if (!stops.has(type.name) && !reached.has(type.name)) {
      reached.add(type.name);
      visit(definitions[type.name] as Type);
    }
  };
  for (const name of busy) visit({ kind: "ref", name: targetOf(definitions, name) });
  const rare = Object.entries(definitions).filter(([name, type]) => type.kind === "object" && !reached.has(name));
  // A shape does not say which record a refinement stands for.
  return new Set(rare.filter(([, type]) => !holdsRefinement(type)).map(([name]) => name));
}

function holdsRefinement(type: Type): boolean {
  return type.kind === "refined" || childrenOf(type).some(holdsRefinement);
}
