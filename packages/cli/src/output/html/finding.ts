import { type Html, html } from "./html.js";
import type { ListedFinding } from "./selection.js";

export const LEVEL_NAMES = { must: "error", should: "warning" } as const;

export function statementOf({ pointer, message }: ListedFinding): Html {
  return html`${pointer && html`<code>${pointer}</code> `}${message}`;
}

/** A finding as it stands at its message. */
export function findingOf(finding: ListedFinding): Html {
  const { anchor, level, rule, excerpt } = finding;
  return html`<div id="${anchor}" class="finding ${LEVEL_NAMES[level]}">
<p><span class="badge">${LEVEL_NAMES[level]}</span> ${statementOf(finding)} <span class="quiet">${rule}</span></p>
${excerpt.text && html`<pre>${excerpt.text}\n<b>${excerpt.carets}</b></pre>`}
</div>`;
}
