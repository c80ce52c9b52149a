import { invalidArgument, isObject } from "../codegen.js";

/** A `Headers`, or a plain object such as Node's `request.headers`. Names may be in any letter case. */
export type HeaderSource =
  { get(name: string): string | null } | Readonly<Record<string, string | readonly string[] | undefined>>;

/** Reads a plain object as `Headers` would: any letter case, outer blanks dropped, repeats joined. */
export function headerReader(headers: HeaderSource): (name: string) => string | undefined {
  if (!isObject(headers)) throw invalidArgument("expected a Headers or a plain object of headers");
  if (typeof headers.get === "function") return (name) => (headers as unknown as Headers).get(name) ?? undefined;
  const byName = new Map<string, string>();
  for (const [name, values] of Object.entries(headers)) {
    for (const value of [values ?? []].flat()) {
      const text = `${value}`.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "");
      const earlier = byName.get(name.toLowerCase());
      byName.set(name.toLowerCase(), earlier === undefined ? text : `${earlier}, ${text}`);
    }
  }
  return (name) => byName.get(name.toLowerCase());
}
