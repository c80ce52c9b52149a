import { counted, formatNumber, shorten } from "../text.js";
import { findingOf } from "./finding.js";
import { type Html, html } from "./html.js";
import { LIMITS, type Row, type Timeline } from "./selection.js";

const DIRECTIONS = { client: "client → server", server: "server → client" } as const;

/** One file's conversation, with a mark wherever messages are left out. */
export function timelineOf({ file, rows, messages }: Timeline, namesFile: boolean): Html {
  const hasManyConnections = new Set(rows.flatMap((row) => (row.message ? [row.message.connection] : []))).size > 1;
  const indexes = rows.flatMap((row) => row.index ?? []).sort((a, b) => a - b);
  const skippedBefore = new Map(indexes.map((index, place) => [index, index - (indexes[place - 1] ?? -1) - 1]));
  const items = rows.map((row) => {
    const skipped = skippedBefore.get(row.index ?? -1) ?? 0;
    return [
      skipped > 0 && html`<li class="gap quiet">${counted(skipped, "message")} left out</li>\n`,
      rowOf(row, hasManyConnections),
    ];
  });
  const shown = rows.filter((row) => row.message).length;
  const extent =
    shown < messages &&
    html`<p class="quiet">${formatNumber(shown)} of ${counted(messages, "message")} are shown: the start, the end, and those around the listed findings.</p>`;
  return html`<section><h2>Conversation${namesFile && html` in <code>${file}</code>`}</h2>
${extent}
<ol class="timeline">\n${items}</ol></section>\n`;
}

function rowOf({ line, message, findings }: Row, namesConnection: boolean): Html {
  const content = [message && messageOf(message, namesConnection), findings.map(findingOf)];
  const tone = findings.length > 0 && `flagged ${findings.some(({ level }) => level === "must") ? "error" : "warning"}`;
  return html`<li class="${message?.from}"><span class="line quiet">${line}</span><div class="card ${tone}">${content}</div></li>\n`;
}

function messageOf(message: NonNullable<Row["message"]>, namesConnection: boolean): Html {
  const { from, kind, method, id, status, connection, body } = message;
  const facts = [
    id && `id ${id}`,
    status && `HTTP ${status}`,
    namesConnection && connection && `connection ${connection}`,
  ];
  return html`<details><summary><span class="from">${from ? DIRECTIONS[from] : "either side"}</span>
<b>${method}</b> <span class="kind ${kind}">${kind}</span> <span class="quiet">${facts.filter(Boolean).join(" · ")}</span>
<code class="preview quiet">${previewOf(body)}</code></summary>
<pre>${body}</pre></details>`;
}

/** The start of what a message carries, on one line. The body may be cut short, so it is not parsed. */
function previewOf(body: string): string {
  const [, payload = ""] = /"(?:params|result|error)": ?(.*)/s.exec(body) ?? [];
  // In an indented body, a member of the envelope stands two spaces in.
  return shorten(payload.replace(/(?:,\n {2}"|\n\}$).*/s, "").replace(/\n */g, " "), LIMITS.label);
}
