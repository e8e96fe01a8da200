export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --well: #f3f3f0; --line: #dededa; --ink: #1d2024; --soft: #5c636b; --link: #1b5cb8;
  --bad: #b3261e; --warn: #855400; --good: #1a6f3c;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #131518; --card: #1b1e22; --well: #25292e; --line: #363b42; --ink: #e6e8ea; --soft: #a0a8b1; --link: #8ab8ff;
    --bad: #ff9489; --warn: #ebbb5e; --good: #74d398;
  }
}
.bad { --tone: var(--bad); } .warn { --tone: var(--warn); } .good { --tone: var(--good); } .plain, .routine { --tone: var(--soft); }

*, ::after { box-sizing: border-box; }
body {
  max-width: 64rem; margin: 0 auto; padding: 2.5rem 1.25rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1, h2, h3, p, ul, ol, blockquote { margin: 0; padding: 0; }
ul, ol { list-style: none; }
h1 { margin: .1rem 0 .25rem; font-size: 1.65rem; line-height: 1.25; }
h2 { margin-bottom: .6rem; font-size: 1.1rem; }
h3 { font-size: 1rem; }
a { color: var(--link); text-underline-offset: .2em; }
code, blockquote { font: .9em/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
h3 code { font-weight: 600; }
small, time, header p, footer, .facts, .none, .empty { color: var(--soft); }
small { font-size: .85rem; font-weight: 400; }
main > *, footer { margin-top: 1.75rem; }
footer { font-size: .85rem; }
/* Stacked accents must not spill over the lines around them. */
li, blockquote, summary, th { overflow: clip; }

.card, .tiles li, .notice { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
p.empty { padding: 2rem; text-align: center; }
.badge {
  padding: .1rem .55rem; border-radius: 1rem; background: color-mix(in srgb, var(--tone) 13%, transparent);
  color: var(--tone); font-size: .8rem; font-weight: 600; -webkit-box-decoration-break: clone; box-decoration-break: clone;
}
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .75rem; }
.tiles li { padding: .8rem 1rem; color: var(--soft); font-size: .9rem; }
.tiles b { display: block; color: var(--tone); font-size: 1.9rem; line-height: 1.2; }
.tiles .plain b { color: var(--ink); }
.notice { padding: 1rem 1.25rem; border-left: 4px solid var(--tone); }
.notice h2 { margin: 0; color: var(--tone); }
.notice > * + * { margin-top: .5rem; }
.notice li + li { margin-top: .3rem; }
.notice p { color: var(--soft); font-size: .9rem; }
.notice li code { margin-right: .5rem; color: var(--soft); }
.notice p code { color: var(--ink); }

.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: .75rem; }
.totals .card { padding: .7rem 1rem .9rem; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem 0 .3rem .75rem; font-weight: 400; text-align: right; vertical-align: top; overflow-wrap: normal; }
tr > :first-child { width: 100%; padding-left: 0; text-align: left; overflow-wrap: anywhere; }
thead th { color: var(--soft); font-size: .8rem; vertical-align: baseline; }
thead th:first-child { color: var(--ink); font-size: .9rem; font-weight: 600; }
svg { display: block; width: 100%; height: 4px; margin-top: .15rem; border-radius: 2px; fill: var(--line); }
.marked { color: var(--bad); fill: var(--bad); font-weight: 600; }

summary { cursor: pointer; }
.session { margin-bottom: .75rem; }
.session > summary { position: relative; display: flex; flex-wrap: wrap; gap: .4rem 1rem; align-items: center; justify-content: space-between; padding: .8rem 1.25rem .8rem 2.4rem; }
.session > summary::before { content: ""; position: absolute; top: 1.3rem; left: 1.1rem; padding: 3px; border: solid var(--soft); border-width: 0 2px 2px 0; rotate: -45deg; }
.session[open] > summary { border-bottom: 1px solid var(--line); }
.session[open] > summary::before { rotate: 45deg; }
.badges { display: flex; flex-wrap: wrap; gap: .35rem; }

.timeline { --rail: 5.5rem; padding: .75rem; }
.step { position: relative; display: grid; grid-template-columns: var(--rail) minmax(0, 1fr); column-gap: 1rem; padding: .5rem; border-radius: 8px; scroll-margin: 30vh; break-inside: avoid; }
.step::before, .step::after { content: ""; position: absolute; left: var(--rail); }
.step::before { top: 0; bottom: 0; margin-left: 4px; border-left: 2px solid var(--line); }
.step:first-child::before { top: 1rem; }
.step:last-child::before { bottom: calc(100% - 1rem); }
.step::after { top: .9rem; width: 10px; height: 10px; border-radius: 50%; background: var(--tone); }
.step.routine::after { border: 2px solid var(--soft); background: var(--card); }
.step:target { outline: 2px solid var(--link); }
.step .badge { margin-right: .25rem; }
time { font-size: .8rem; line-height: 1.4rem; font-variant-numeric: tabular-nums; white-space: nowrap; }
blockquote { margin-top: .4rem; padding: .45rem .7rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
q { display: block; margin-top: .25rem; font-style: italic; }
.facts { display: flex; flex-wrap: wrap; gap: 0 1rem; margin-top: .3rem; font-size: .85rem; }
.routine details { color: var(--soft); font-size: .9rem; }
.routine li { display: flex; gap: .75rem; align-items: baseline; }
.day { padding: .5rem; font-size: .85rem; font-weight: 600; }

@media (max-width: 36rem) {
  body { padding: 1.5rem .75rem; }
  h1 { font-size: 1.3rem; }
  .timeline { --rail: .3rem; padding: .5rem; }
  .step { display: block; padding-left: 1.6rem; }
}
`;
