import { createInterface } from "node:readline";
import * as script from "./script.mjs";

/**
 * Serves `scripted` on stdio. With the version "first", it keeps to the revision of its first request. `source` is the
 * overrides as an expression, which sees the exports of script.mjs and the members of `globals`.
 */
export function serveLines(version, source, globals) {
  const { process, console } = globals;
  const scope = { ...script, ...globals };
  const overrides = new Function(...Object.keys(scope), `return (${source})`)(...Object.values(scope));
  let respond = version === "first" ? undefined : script.scripted(version, overrides);
  const frame = overrides.frame ?? ((text) => `${text}\n`);
  const read = (line) => {
    const message = JSON.parse(line);
    respond ??= script.scripted(message.method === "initialize" ? "2025-11-25" : script.NEW, overrides);
    try {
      const response = respond(message);
      if (response) process.stdout.write(frame(JSON.stringify(response)));
    } catch (error) {
      console.error(error.stack);
      process.exit(1);
    }
  };
  setTimeout(() => createInterface({ input: process.stdin }).on("line", read), overrides.startMs ?? 0);
}
