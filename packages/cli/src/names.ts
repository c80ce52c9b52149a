import { quote } from "@mcp-schema/core";
import { distance } from "fastest-levenshtein";
import { UsageError } from "./errors.js";

/** Refuses a name, and suggests the known one that it is a slip away from. */
export function unknownName(lead: string, name: string, known: readonly string[]): UsageError {
  const slips = (candidate: string): number => distance(candidate.toLowerCase(), name.toLowerCase());
  const [nearest] = known.filter((each) => slips(each) <= name.length / 4).sort((a, b) => slips(a) - slips(b));
  return new UsageError(`${lead} ${quote(name)}${nearest ? `; did you mean ${nearest}?` : ""}`);
}
