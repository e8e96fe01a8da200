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
h2 { margin-bottom: .6rem; font-size: 1.25rem; }
h3 { font-size: 1rem; }
a { color: var(--link); text-underline-offset: .2em; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; border-radius: 4px; }
summary:focus-visible, li a:focus-visible { outline-offset: -1px; }
nav { display: flex; flex-wrap: wrap; gap: 0 1.1rem; margin-top: .6rem; }
nav a { padding: .25rem 0; }
.lead { margin: -.4rem 0 .75rem; }
code, kbd, blockquote { font: .9em/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
h3 code { font-weight: 600; }
small, time, header p, .lead, footer, .facts, .none, .empty { color: var(--soft); }
small { font-size: .85rem; font-weight: 400; }
main > *, footer { margin-top: 2.25rem; }
footer { font-size: .85rem; }
/* Stacked accents must not spill over the lines around them. */
li, blockquote, summary, th { overflow: clip; }

.card, .tiles li { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
p.empty { padding: 2rem; text-align: center; }
.badge {
  padding: .1rem .55rem; border-radius: 1rem; background: color-mix(in srgb, var(--tone) 13%, transparent);
  color: var(--tone); font-size: .8rem; font-weight: 600; -webkit-box-decoration-break: clone; box-decoration-break: clone;
}
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .75rem; }
.tiles li { padding: .8rem 1rem; color: var(--soft); font-size: .9rem; }
.tiles b { display: block; color: var(--tone); font-size: 1.9rem; line-height: 1.2; }
.tiles .plain b { color: var(--ink); }

.items > li, .all-clear { padding: .9rem 1.25rem; }
.items > li + li { border-top: 1px solid var(--line); }
.items h3 { font-weight: 600; }
.items h3 .badge { margin-right: .35rem; vertical-align: .1em; }
.items > li > * + * { margin-top: .4rem; }
#waiting .items > li, .all-clear { box-shadow: inset 4px 0 var(--tone); }
#waiting .card { overflow: clip; }
.all-clear h2 { margin: 0; color: var(--tone); }
.commands { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; }
.items > li > .commands { margin-top: .6rem; }
.command span { display: block; color: var(--soft); font-size: .8rem; }
kbd { display: inline-block; padding: .25rem .6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--well); font-weight: 600; -webkit-user-select: all; user-select: all; }

.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: .75rem; align-items: start; }
.pair > .card { padding: .9rem 1.25rem; }
.pair .items > li { padding: .7rem 0; }
.pair .items + p, .pair details { margin-top: .4rem; font-size: .85rem; }
.chart { display: flex; gap: 2px; margin: .5rem 0 1.9rem; border-bottom: 1px solid var(--soft); }
.chart > div { position: relative; flex: 1; min-width: 0; }
.chart svg { max-width: 3rem; height: 9.5rem; margin: 0 auto; border-radius: 0; overflow: visible; }
.chart rect { fill: var(--tone); stroke: var(--card); }
.chart text { fill: var(--ink); font-size: .72rem; text-anchor: middle; }
.chart span { position: absolute; top: calc(100% + .25rem); left: 50%; translate: -50%; color: var(--soft); font-size: .72rem; white-space: nowrap; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1rem; font-size: .85rem; }
.legend li::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .4em; border-radius: 2px; background: var(--tone); print-color-adjust: exact; }
.asked { --tone: #d9962b; } .audited { --tone: var(--link); }

.way { display: grid; grid-template-columns: minmax(0, 6fr) minmax(0, 7fr) minmax(0, 5fr); gap: 1.5rem; margin-top: .5rem; font-size: .88rem; }
.way > div { position: relative; padding: .5rem .7rem .6rem; border: 1px solid var(--line); border-top: 3px solid var(--tone); border-radius: 8px; }
.way > div + div::before, .way > div + div::after { content: ""; position: absolute; top: 50%; border: solid var(--soft); }
.way > div + div::before { left: -1.35rem; width: 1.05rem; margin-top: -1px; border-width: 2px 0 0; }
.way > div + div::after { left: -.8rem; width: 8px; height: 8px; margin-top: -4px; border-width: 2px 2px 0 0; rotate: 45deg; }
.way b { display: block; color: var(--tone); }
.way small { display: block; margin-top: .3rem; }

dl { display: grid; grid-template-columns: 11rem minmax(0, 1fr); gap: .4rem 1rem; margin: 0; padding: 1rem 1.25rem; font-size: .9rem; }
dt { font-weight: 600; }
dd { margin: 0; }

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

@media (max-width: 48rem) {
  .way { grid-template-columns: minmax(0, 1fr); gap: 1.3rem; }
  .way > div + div::before { top: -1.35rem; left: 1.5rem; width: 0; height: .95rem; margin: 0; border-width: 0 0 0 2px; }
  .way > div + div::after { top: -.9rem; left: calc(1.5rem - 3px); margin: 0; rotate: 135deg; }
}
@media (max-width: 36rem) {
  dl { display: block; }
  dd + dt { margin-top: .6rem; }
  .items > li, .pair > .card, dl { padding-inline: .9rem; }
  body { padding: 1.5rem .75rem; }
  h1 { font-size: 1.3rem; }
  .timeline { --rail: .3rem; padding: .5rem; }
  .step { display: block; padding-left: 1.6rem; }
}
`;
