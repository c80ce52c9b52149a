/** The JSON Pointer to a member of what `parent` points to. Unlike `pointerTo`, it is never shortened. */
export function childPointer(parent: string, key: string | number): string {
  const token = `${key}`;
  return `${parent}/${/[~/]/.test(token) ? token.replaceAll("~", "~0").replaceAll("/", "~1") : token}`;
}

/** The keys that a JSON Pointer names, from the outside in. */
export function keysOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}
