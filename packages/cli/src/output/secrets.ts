import { Secrets } from "@mcp-schema/lint";
import type { Io } from "../io.js";

const byRun = new WeakMap<Io, Secrets>();

/** The one masker of a run. A server inherits the environment, and may print any credential in it. */
export function secretsOf(io: Io): Secrets {
  let secrets = byRun.get(io);
  if (!secrets) {
    secrets = new Secrets();
    secrets.read({ ...io.env });
    byRun.set(io, secrets);
  }
  return secrets;
}
