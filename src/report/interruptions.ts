import { allowCommand } from '../guard/messages.js';
import { describeCover } from '../policy/describe-rule.js';
import { ruleText } from '../policy/rule.js';
import type { Event } from '../state/event-reader.js';
import { type Advice, adviceOf } from './advice.js';
import { type Html, html } from './html.js';
import { periodsOver } from './periods.js';
import type { Report } from './report.js';
import { isStop } from './story.js';
import { isOnlyAudited } from './totals.js';
import { command, counted, figure } from './wording.js';

/** From the foot of a bar up. The key is the class that colours it. */
const KINDS = {
  asked: 'Needed a yes',
  bad: 'After a suspected injection',
  plain: 'Denied',
  audited: 'Would stop, but for audit mode',
};
type Kind = keyof typeof KINDS;

interface Bar extends Record<Kind, number> {
  label: string;
  calls: number;
  stops: number;
}

/** Percent of the chart's height. The rest is for the figure above the tallest bar. */
const TALLEST = 86;
const LABELS = 5;
const LISTED_RULES = 10;

function kindOf(event: Event): Kind {
  if (isOnlyAudited(event)) return 'audited';
  if (event.verdict !== 'ask' && event.verdict !== 'hold') return 'plain';
  return event.rule === 'flagged' ? 'bad' : 'asked';
}

function barsOf(events: readonly Event[]): { unit: string; bars: Bar[] } {
  const timeOf = ({ event, ts }: Event): number => (event === 'call' ? Date.parse(ts) : Number.NaN);
  let [from, to] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const event of events) {
    const time = timeOf(event);
    if (time < from) from = time;
    if (time > to) to = time;
  }
  if (from > to) return { unit: '', bars: [] };
  const { unit, periods } = periodsOver(from, to);
  const bars = periods.map(({ label }): Bar => ({ label, calls: 0, stops: 0, asked: 0, bad: 0, plain: 0, audited: 0 }));
  for (const event of events) {
    const time = timeOf(event);
    let at = periods.length - 1;
    while ((periods[at]?.start ?? time) > time) at--;
    const bar = Number.isNaN(time) ? undefined : bars[at];
    if (!bar) continue;
    bar.calls++;
    if (!isStop(event)) continue;
    bar.stops++;
    bar[kindOf(event)]++;
  }
  return { unit, bars };
}

/** The drawing is for the eye. The table under it says the same to everyone. */
function chart(events: readonly Event[]): Html | false {
  const { unit, bars } = barsOf(events);
  const most = Math.max(0, ...bars.map(({ stops }) => stops));
  if (most === 0) return false;
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => bars.some((bar) => bar[kind] > 0));
  const percent = (count: number): number => Math.round((10 * TALLEST * count) / most) / 10;
  const every = Math.ceil(bars.length / LABELS);
  // Figures of three digits would run into each other, so then only the highest is written.
  const isCrowded = most > 99 && bars.length > 10;
  const column = (bar: Bar, index: number): Html => {
    let below = 0;
    const parts = kinds
      .filter((kind) => bar[kind] > 0)
      .map((kind) => {
        below += bar[kind];
        return html`<rect class="${kind}" y="${(100 - percent(below)).toFixed(1)}%" width="100%" height="${percent(bar[kind])}%"/>`;
      });
    const isWritten = isCrowded ? index === bars.findIndex(({ stops }) => stops === most) : bar.stops > 0;
    const top =
      isWritten && html`<text x="50%" y="${(97 - percent(bar.stops)).toFixed(1)}%">${figure(bar.stops)}</text>`;
    return html`<div><svg>${parts}${top}</svg>${(bars.length - 1 - index) % every === 0 && html`<span>${bar.label}</span>`}</div>`;
  };
  const row = (bar: Bar): Html =>
    html`<tr><th scope="row">${bar.label}</th><td>${figure(bar.calls)}</td>${kinds.map((kind) => html`<td>${figure(bar[kind])}</td>`)}</tr>`;
  return html`<div class="card"><h3>Stops per ${unit}</h3><div class="chart" aria-hidden="true">${bars.map(column)}</div>
<ul class="legend">${kinds.map((kind) => html`<li class="${kind}">${KINDS[kind]}</li>`)}</ul>
<details><summary>As a table</summary><table id="over-time"><thead><tr><th scope="col">From</th><th scope="col">Calls</th>
${kinds.map((kind) => html`<th scope="col">${KINDS[kind]}</th>`)}</tr></thead><tbody>${bars.filter(({ calls }) => calls > 0).map(row)}</tbody></table></details></div>`;
}

function adviceItem({ rules, removes, isUnreviewed }: Advice): Html {
  const gain =
    removes === undefined
      ? 'You said yes to this in several sessions'
      : `Would have saved ${counted(removes, 'interruption')}`;
  return html`<li><p><b>${gain}</b></p>${rules.map((rule) => html`${command(allowCommand([ruleText(rule)]))}<p><small>Allows <bdi>${describeCover(rule)}</bdi>.</small></p>`)}
${isUnreviewed && html`<p><small><b>Check it first:</b> these calls ran in audit mode, and nobody approved them.</small></p>`}</li>`;
}

function rulesToAdd(report: Report): Html {
  const advice = adviceOf(report).slice(0, LISTED_RULES);
  const none =
    report.check.faults.length > 0
      ? 'None is taken from a log that was tampered with.'
      : 'None so far. A rule is suggested once it would have saved two interruptions that you said yes to.';
  return html`<div id="rules" class="card"><h3>Rules that would remove most</h3>
${advice.length > 0 ? html`<ul class="items">${advice.map(adviceItem)}</ul><p class="none">Nothing was applied. No rule lets a call through after a suspected injection.</p>` : html`<p class="none">${none}</p>`}</div>`;
}

/** How often the guard got in the way, and how to be asked less. */
export function interruptions(report: Report): Html | false {
  const { events } = report;
  let [calls, stops, audited] = [0, 0, 0];
  for (const event of events) {
    if (event.event === 'call') calls++;
    if (isStop(event)) stops++;
    if (isOnlyAudited(event)) audited++;
  }
  if (stops === 0) return false;
  const verb = audited === 0 ? 'stopped' : audited === stops ? 'would have stopped' : 'stopped, or would have stopped,';
  return html`<section id="interruptions"><h2>Interruptions</h2>
<p class="lead">The guard ${verb} ${figure(stops)} of ${counted(calls, 'call')}${calls > 100 && `: ${((100 * stops) / calls).toFixed(1)} in every 100`}.</p>
<div class="pair">${chart(events)}${rulesToAdd(report)}</div></section>`;
}
