import { absent, type Field } from "../field.js";
import type { Line } from "../line.js";

/** The params of the server's request that a client's result answers, whether sent alone or inside a result. */
export function paramsAnsweredBy(result: Field, line: Line, method: string): Field {
  if (line.isResponse) return line.origin?.method === method ? line.origin.params : absent;
  const input = line.inputRequests?.get(result.key);
  return input?.get("method").value === method ? input.get("params") : absent;
}
