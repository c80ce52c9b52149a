import { valueAt } from "@mcp-schema/core/internal";
import { counted } from "../output/text.js";
import type { Visit } from "./visit.js";

const NEVER_TRIED = "sampling, roots, tasks and change notifications";

export function notTriedIn(visits: readonly Visit[], isExercised = false): string {
  if (visits.length === 0) return "everything";
  const unexercised = `${visits[0]?.done.length ? "other " : ""}tool calls, resource reads and prompts (add --exercise)`;
  const notTried = new Set([...(isExercised ? [] : [unexercised]), ...visits.flatMap((each) => each.notTried)]);
  return [...notTried, NEVER_TRIED].join("; ");
}

export function describeVisit({ opening, protocol, revision, version, listings, done }: Visit): string {
  if (opening.result === undefined) return `The server was taken to speak ${version}, and nothing was listed`;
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
  const deeds = [`listed ${counts.join(", ") || "nothing"}`, ...done];
  return `${name || "The server"} speaks ${version}${nearest}: ${deeds.join("; ")}`;
}

function nounOf(listKey: string): string {
  return listKey.slice(0, -1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
