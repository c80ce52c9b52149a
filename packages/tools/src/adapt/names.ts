const MAX_LENGTH = 128;

/** `name`, or it with the first number that no other has. */
export function unusedName(name: string, taken: { has(name: string): boolean }): string {
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name}_${number}`;
  return unused;
}

/**
 * A distinct name that `takes` accepts for each of `names`. One that it accepts stays. One that must be cut short, or
 * that would meet another, ends in a hash of itself, so that it does not depend on its place in the list.
 */
export function fitNames(names: readonly string[], takes: (name: string) => boolean): string[] {
  const stays = new Set(names.filter(takes));
  const cleaned = names.map((name) => (stays.has(name) ? name : clean(name, takes)));
  const counts = new Map<string, number>();
  for (const name of cleaned) counts.set(name, (counts.get(name) ?? 0) + 1);
  const taken = new Set(cleaned);
  const repeats = new Map<string, number>();
  return names.map((name, index) => {
    const wanted = cleaned[index] as string;
    let repeat = repeats.get(name) ?? 0;
    repeats.set(name, repeat + 1);
    if (stays.has(name) ? repeat === 0 : counts.get(wanted) === 1 && takes(wanted)) return wanted;
    let fitted: string;
    do fitted = withHash(wanted, `${name}${repeat++ || ""}`, takes);
    while (taken.has(fitted));
    taken.add(fitted);
    return fitted;
  });
}

/** Drops accents, and puts one `_` for each run of refused characters between others. */
function clean(name: string, takes: (name: string) => boolean): string {
  const letters = [
    ...name
      .slice(0, 2 * MAX_LENGTH)
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, ""),
  ];
  const words = letters.map((letter) => (/\w/.test(letter) || takes(`a${letter}`) ? letter : " ")).join("");
  const joined = words.trim().replace(/ +/g, "_") || "unnamed";
  return takes(joined.slice(0, 1)) ? joined : `_${joined}`;
}

function withHash(name: string, original: string, takes: (name: string) => boolean): string {
  // FNV-1a.
  let hash = 0x811c9dc5;
  for (let index = 0; index < original.length; index++) hash = Math.imul(hash ^ original.charCodeAt(index), 0x01000193);
  const suffix = `_${(hash >>> 0).toString(36).padStart(6, "0").slice(-6)}`;
  let length = Math.min(name.length, MAX_LENGTH);
  while (length > 1 && !takes(name.slice(0, length) + suffix)) length--;
  return name.slice(0, length) + suffix;
}
