import { createHash } from "node:crypto";
import { rules } from "@mcp-schema/lint";
import manifest from "../../../package.json" with { type: "json" };
import { type Format, type Outcome, totalOf } from "../format.js";
import { counted, formatNumber } from "../text.js";
import { TextFormat } from "../text-format.js";
import { LEVEL_NAMES, statementOf } from "./finding.js";
import { Html, html } from "./html.js";
import { type RuleGroup, Selection } from "./selection.js";
import { STYLE } from "./style.js";
import { timelineOf } from "./timeline.js";

/** One self-contained page. Its summary comes first, so nothing is written until the end. */
export class HtmlFormat extends Selection implements Format {
  summary(outcomes: readonly Outcome[]): string {
    return page(this, outcomes).markup;
  }
}

/** The whole report. It has no script, and its policy allows nothing but its own style sheet. */
function page(selection: Selection, outcomes: readonly Outcome[]): Html {
  const style = `'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`;
  const verdict =
    new TextFormat({ color: false, width: 0 }, "message").summary(outcomes).trim() || "Nothing could be checked";
  const [headline, ...caveats] = verdict.split("; ");
  const hasManyFiles = outcomes.length > 1;
  const groups = [...selection.groups.values()].sort((a, b) => a.level.localeCompare(b.level) || b.count - a.count);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${style}; base-uri 'none'; form-action 'none'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>MCP report: ${verdict}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<header id="summary" class="${toneOf(outcomes)}">
<p class="quiet">Model Context Protocol report</p>
<h1>${headline}</h1>
${caveats.map((caveat) => html`<p class="caveat">${caveat}</p>`)}
<table>
<tr><th>Input</th><th>Revision</th><th>Checked</th><th>Errors</th><th>Warnings</th></tr>
${outcomes.map(outcomeRow)}</table>
${notesOf(selection, hasManyFiles)}
</header>
<main>
${groups.length > 0 && html`<section id="findings"><h2>Findings</h2>\n${groups.map((group) => ruleCard(group, hasManyFiles))}</section>`}
${selection.timelines.map((timeline) => timelineOf(timeline, hasManyFiles))}
</main>
<footer class="quiet">Made by mcp-schema ${manifest.version}. Credentials that it knows are masked; the rest of each message is as it was sent.</footer>
</body>
</html>
`;
}

/** Our own sentences mark code with backticks. */
function prose(text: string): Html {
  return html`${text.split("`").map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

function toneOf(outcomes: readonly Outcome[]): string {
  const { errors, warnings } = totalOf(outcomes);
  if (errors > 0 || outcomes.some((outcome) => outcome.failure)) return "error";
  return warnings > 0 ? "warning" : "clean";
}

function outcomeRow({ file, revision, checked, errors, warnings, failure }: Outcome): Html {
  const counts = [checked, errors, warnings].map(
    (count) => html`<td>${failure && count === 0 ? "–" : formatNumber(count)}</td>`,
  );
  const reason = failure && html`<p class="error reason">${prose(failure)}</p>`;
  return html`<tr><td><code>${file}</code>${reason}</td><td>${revision}</td>${counts}</tr>\n`;
}

function notesOf({ notes, notesLeftOut }: Selection, namesFile: boolean): Html | false {
  const lines = notes.map(({ file, text }) => (namesFile ? `${file}: ${text}` : text));
  if (notesLeftOut > 0) lines.push(`${counted(notesLeftOut, "more note")} left out`);
  return lines.length > 0 && html`<ul class="notes quiet">${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}

function ruleCard({ rule, level, link, findings, count }: RuleGroup, namesFile: boolean): Html {
  const summary = rules.find(({ id }) => id === rule)?.summary;
  const items = findings.map((finding) => {
    const where = `${namesFile ? `${finding.file}, ` : ""}line ${finding.line}`;
    return html`<li><a href="#${finding.anchor}">${where}</a><span>${statementOf(finding)}</span></li>\n`;
  });
  const rest = count - findings.length;
  return html`<details class="rule ${LEVEL_NAMES[level]}" open>
<summary><h3>${rule}</h3> <span class="badge">${counted(count, LEVEL_NAMES[level])}</span></summary>
${(summary || link) && html`<p class="quiet">${summary && prose(summary)} ${link && html`<a href="${link}">Source</a>`}</p>`}
<ul>${items}</ul>
${rest > 0 && html`<p class="quiet">${formatNumber(rest)} more left out; <code>--format json</code> lists all.</p>`}
</details>\n`;
}
