import type { Remark } from "./digest.js";
import { type Html, html } from "./html.js";

export const LEVEL_NAMES = { must: "error", should: "warning" } as const;

export function statementOf({ pointer, message }: Remark): Html {
  return html`${pointer && html`<code>${pointer}</code> `}${message}`;
}

/** A finding as it stands at its message. */
export function remarkOf(remark: Remark): Html {
  const { anchor, level, rule, excerpt } = remark;
  return html`<div id="${anchor}" class="finding ${LEVEL_NAMES[level]}">
<p><span class="badge">${LEVEL_NAMES[level]}</span> ${statementOf(remark)} <span class="quiet">${rule}</span></p>
${excerpt.text && html`<pre>${excerpt.text}\n<b>${excerpt.carets}</b></pre>`}
</div>`;
}
