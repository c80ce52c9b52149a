import { valueAt } from "@mcp-schema/core/internal";
import { counted } from "../output/text.js";
import type { Visit } from "./visit.js";

/** Says what one conversation covered. */
export function summarize(visit: Visit): string {
  const { opening, protocol, revision, version, listings, called } = visit;
  const info =
    valueAt(opening.result, ["serverInfo"]) ?? valueAt(opening.result, ["_meta", `${protocol.metaKeys.serverInfo}`]);
  const name = [valueAt(info, ["name"]), valueAt(info, ["version"])]
    .filter((part) => part && typeof part === "string")
    .join(" ");
  const nearest = version === revision ? "" : ` (checked as ${revision})`;
  const counts = [...listings]
    .filter(([, { firstPage }]) => firstPage.result !== undefined)
    .sort(([, a], [, b]) => b.items.length - a.items.length)
    .map(([key, { items, isWhole }]) => `${isWhole ? "" : "at least "}${counted(items.length, nounOf(key))}`);
  if (opening.result === undefined) return `The server was taken to speak ${version}, and nothing was listed`;
  const calls = called.length > 0 ? `; called ${called.join(", ")}` : "";
  return `${name || "The server"} speaks ${version}${nearest}: listed ${counts.join(", ") || "nothing"}${calls}`;
}

function nounOf(listKey: string): string {
  return listKey.slice(0, -1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
