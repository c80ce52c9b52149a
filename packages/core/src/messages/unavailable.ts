import { nameOf, UnavailableError } from "../errors.js";
import type { Protocol } from "../protocol/types.js";
import { quote } from "../text.js";

/** Says where a method that cannot be used here does exist. */
export function unavailable({ revision, methods, elsewhere, sideNames }: Protocol, name: string): UnavailableError {
  const entry = methods[name];
  const other = Object.keys(elsewhere).find((key) => elsewhere[key]?.includes(name));
  let reason = `is not a method of ${revision}${other ? `; it belongs to revision ${other}` : ""}`;
  const sender = entry?.from[0];
  if (entry?.kind === "input") reason = `is sent only inside an input_required result in ${revision}`;
  else if (sender)
    reason = `goes in the other direction: only the ${sideNames?.[sender] ?? sender} sends it in ${revision}`;
  return new UnavailableError(`${quote(nameOf(name))} ${reason}`);
}
