// The URIs that a template can stand for, as states that `search` walks. Each function takes the state that follows
// and gives the state at which its own part starts, so a template is built from its end.
import { charactersOf, isText, RESERVED } from "./encoding.js";
import { type Expression, isQuery, type Operator, type Part, type Variable } from "./parse.js";

export interface State {
  /** A state that may be left without reading a character leads only to states of a lower index. */
  readonly index: number;
  /** In order of preference. None for the state at the URI's end. */
  readonly next: State[];
  /** Characters that must stand here. */
  readonly literal?: readonly string[];
  /** Any number of characters may stand here, up to `maxLength`. Gives the cost of one, or undefined to refuse it. */
  readonly costOf?: (character: string) => number | undefined;
  readonly maxLength?: number | undefined;
  /** What the characters of this state are to a value. */
  readonly role?: "key" | "item";
  /** The variables whose text ends here. */
  readonly closes?: readonly Variable[];
  readonly reward?: number;
}

export interface Automaton {
  readonly states: readonly State[];
  readonly start: State;
}

// Where a URI can be read in several ways, the best score wins, and then the longest value for the earliest variable.
const REWARD_FOR_VARIABLE = 64;
/** A pair belongs to the variable that it names, before it is a member of another. */
const REWARD_FOR_NAME = 1;
/** People leave `@` or `:` unencoded. Outside a query, that reading is the last resort. */
const COST_OF_UNENCODED = { inQuery: 1, elsewhere: 1024 };

export function buildAutomaton(parts: readonly Part[]): Automaton {
  const states: State[] = [];

  function state(next: State[], fields?: Omit<State, "index" | "next">): State {
    const { literal, costOf, maxLength, role, closes, reward } = fields ?? {};
    // One layout for all, which keeps the inner loop of `search` fast.
    const made = { index: states.length, next, literal, costOf, maxLength, role, closes, reward } as State;
    states.push(made);
    return made;
  }

  function literal(text: string, ...next: State[]): State {
    return state(next, { literal: charactersOf(text) });
  }

  function item(operator: Operator, delimiters: string, next: State[], maxLength?: number): State {
    return state(next, { costOf: characterCosts(operator, delimiters), role: "item", maxLength });
  }

  function key(operator: Operator, next: State[]): State {
    return state(next, { costOf: characterCosts(operator, "="), role: "key" });
  }

  /** One member or more, with `separator` between them. */
  function repeated(separator: string, next: State[], member: (next: State[]) => State): State {
    const again = literal(separator);
    again.next.push(member([again, ...next]));
    return again.next[0] as State;
  }

  /** A string, or a list with commas. */
  function plainValue({ operator, maxLength }: Variable, next: State[]): State {
    if (operator.keepsReserved || maxLength) return item(operator, "", next, maxLength);
    return repeated(",", next, (after) => item(operator, ",", after));
  }

  function unnamedValue(variable: Variable, next: State): State {
    const { operator } = variable;
    const end = [state([next], { closes: [variable], reward: REWARD_FOR_VARIABLE })];
    if (!variable.isExploded) return plainValue(variable, end);
    return state([
      repeated(operator.separator, end, (after) => item(operator, operator.separator, after)),
      repeated(operator.separator, end, (after) => key(operator, [literal("=", item(operator, "=", after))])),
    ]);
  }

  /** `name=value` for these variables in any order. The members of an exploded one may have any name. */
  function namedValues(variables: readonly Variable[], next: State): State {
    const { operator, isExploded } = variables[0] as Variable;
    const pair = (after: State[]): State => {
      const assigned = (value: State): State[] => [literal("=", value), ...(isQuery(operator) ? [] : after)];
      const choices = variables.map((variable) => {
        const value = variable.isExploded ? item(operator, "", after) : plainValue(variable, after);
        return state(assigned(value), { literal: charactersOf(variable.name), role: "key", reward: REWARD_FOR_NAME });
      });
      if (variables.some((each) => each.isExploded)) choices.push(key(operator, assigned(item(operator, "", after))));
      return state(choices, { reward: REWARD_FOR_VARIABLE });
    };
    const end = [state([next], { closes: variables })];
    return variables.length > 1 || isExploded ? repeated(operator.separator, end, pair) : pair(end);
  }

  function expression({ operator, variables }: Expression, next: State): State {
    if (isQuery(operator)) {
      // Without a value for `{?a}`, `{?a}{&b}` starts with "&".
      const starts = ["?", "&"].flatMap((first) => {
        const given = first === "?" ? variables : variables.filter((each) => each.operator.first === "&");
        const canStart = given[0]?.operator.first === first;
        return canStart ? [literal(first, namedValues(given, next))] : [];
      });
      return state([...starts, next]);
    }
    let [beforeAny, afterOne] = [next, next];
    for (const variable of variables.toReversed()) {
      const value = operator.isNamed ? namedValues([variable], afterOne) : unnamedValue(variable, afterOne);
      beforeAny = state([operator.first ? literal(operator.first, value) : value, beforeAny]);
      if (variable !== variables[0]) afterOne = state([literal(operator.separator, value), afterOne]);
    }
    return beforeAny;
  }

  const start = withWholeQueries(parts).reduceRight<State>(
    (next, part) => (typeof part === "string" ? literal(part, next) : expression(part, next)),
    state([]),
  );
  return { states, start };
}

/** Joins `{?a}{&b}` into one expression, since its variables may come in any order. */
function withWholeQueries(parts: readonly Part[]): Part[] {
  const joined: (string | { operator: Operator; variables: Variable[] })[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === "string") joined.push(part);
    else if (part.operator.first === "&" && typeof last === "object" && isQuery(last.operator)) {
      last.variables.push(...part.variables);
    } else joined.push({ ...part, variables: [...part.variables] });
  }
  return joined;
}

function characterCosts(operator: Operator, delimiters: string): (character: string) => number | undefined {
  const inQuery = isQuery(operator);
  const refused = delimiters + (operator.keepsReserved ? "" : inQuery ? "&#" : "/?#&;,");
  const costOfReserved = operator.keepsReserved ? 0 : COST_OF_UNENCODED[inQuery ? "inQuery" : "elsewhere"];
  const costs = new Map<string, number | undefined>([...RESERVED].map((character) => [character, costOfReserved]));
  for (const character of refused) costs.set(character, undefined);
  return (character) => {
    if (costs.has(character)) return costs.get(character);
    return isText(character) || (operator.keepsReserved && character.startsWith("%")) ? 0 : undefined;
  };
}
