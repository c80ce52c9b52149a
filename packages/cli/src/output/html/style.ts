export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1c2128; --quiet: #5b6470; --edge: #dadee4;
  --client: #0b5cc4; --server: #7440c0; --error: #c0232c; --warning: #8a5a00; --clean: #17753a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151a; --card: #1b2027; --text: #e4e8ee; --quiet: #9aa4b1; --edge: #333b46;
    --client: #74b1ff; --server: #c3a1ff; --error: #ff8b8b; --warning: #e8b84f; --clean: #62cf88;
  }
}
.error { --tone: var(--error) }
.warning { --tone: var(--warning) }
.clean { --tone: var(--clean) }
.client { --side: var(--client) }
.server { --side: var(--server) }

body {
  max-width: 64rem; margin: 0 auto; padding: 2rem 1rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 1.6rem; color: var(--tone) }
h2 { margin: 2rem 0 .75rem; font-size: 1.2rem }
h3 { display: inline; font-size: 1rem }
p { margin: .25rem 0 }
a { color: var(--client) }
summary { cursor: pointer }
code, pre, .line { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, monospace }
code, b { unicode-bidi: isolate }
pre { margin: .4rem 0 .2rem; padding: .5rem .75rem; overflow: auto; border-radius: 4px; background: var(--page) }
footer { margin-top: 2rem }
.quiet { color: var(--quiet); font-size: .85rem }
.caveat, .reason, .kind.error, .finding b { color: var(--tone) }
.reason { font-size: .85rem }
.badge { padding: 0 .5rem; border: 1px solid; border-radius: 1rem; color: var(--tone); font-size: .8rem; white-space: nowrap }

header, .rule, .card { border: 1px solid var(--edge); border-radius: 6px; background: var(--card) }
header { padding: 1rem 1.25rem; border-top: 4px solid var(--tone) }
table { width: 100%; margin-top: 1rem; border-collapse: collapse }
th { color: var(--quiet); font-size: .85rem; font-weight: normal }
th, td { padding: .3rem 0; border-bottom: 1px solid var(--edge); text-align: left; vertical-align: baseline }
th + th, td + td { padding-left: 1.5rem; text-align: right; white-space: nowrap }
.notes { margin: .75rem 0 0; padding-left: 1.1rem }

.rule { margin: .6rem 0; padding: .6rem 1rem; border-left: 4px solid var(--tone) }
.rule ul { max-height: 18rem; margin: .4rem 0; padding: 0; overflow: auto }
.rule li { display: flex; gap: 1rem; padding: .2rem 0; border-top: 1px solid var(--edge) }
.rule li a { flex: none; min-width: 4.5rem; max-width: 40% }

.timeline { margin: 0; padding: 0 }
.timeline li { display: flex; gap: .6rem; margin: .3rem 0; align-items: baseline }
.timeline .gap { justify-content: center; padding: .4rem; border-block: 1px dashed var(--edge) }
.line { flex: none; min-width: 2.5rem; text-align: right }
.card { flex: 1; min-width: 0; padding: .3rem .75rem; border-left: 4px solid var(--side, var(--edge)) }
.flagged { border-block-color: var(--tone); border-right-color: var(--tone); background: color-mix(in srgb, var(--tone) 5%, var(--card)) }
.client .card { margin-right: 4% }
.server .card { margin-left: 4% }
.from { margin-right: .5rem; color: var(--side); font-size: .85rem }
.card details:not([open]) summary { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
.preview { margin-left: .5rem; font-size: 12px }
[open] .preview { display: none }
.card details pre { max-height: 30rem; white-space: pre-wrap }
.finding { margin: .3rem 0; scroll-margin-top: 30vh }
details + .finding { padding-top: .2rem; border-top: 1px solid var(--edge) }
.finding:target { outline: 2px solid var(--tone); outline-offset: 4px; border-radius: 2px }

@media (max-width: 40rem) {
  th + th, td + td { padding-left: .5rem; font-size: .75rem }
  .rule li { display: block }
  .rule li a { margin-right: .5rem }
  .line { min-width: 1.25rem }
  .card details:not([open]) summary { white-space: normal }
  .preview { display: none }
}
@media print {
  .rule ul, .card details pre { max-height: none }
  .timeline li { break-inside: avoid }
}
`;
