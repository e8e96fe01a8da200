import { sessionsOfEvent } from '../state/event-reader.js';
import { type Html, html } from './html.js';
import { nameOfSession, type Report } from './report.js';
import { isSuspicious, type Step } from './story.js';
import { excerptsOf, exposure, linkTo, momentOf, quote, theirs } from './wording.js';

/** Each finding that a person called harmless, the latest first: what it was, who said so, and why. */
export function clearedFindings(report: Report): Html | false {
  const clearances = report.events.filter(({ event }) => event === 'cleared').reverse();
  if (clearances.length === 0) return false;
  const readings = new Map<unknown, Step>();
  for (const { steps } of report.stories)
    for (const step of steps)
      if (step.event.finding && isSuspicious(step.event)) readings.set(step.event.finding, step);
  const items = clearances.map((clearance) => {
    const { finding, approver, operator, rationale, ts } = clearance;
    const step = readings.get(finding);
    const what = step
      ? html`<h3>In ${linkTo(step, exposure({ tool: step.event.tool, origin: step.event.origin }))}</h3>${quote(excerptsOf(step.event)[0])}`
      : html`<h3>In content that this page does not cover</h3>`;
    const sessions = sessionsOfEvent(clearance)
      .slice(0, 3)
      .map((id) => html`<span>${nameOfSession(report, id)}</span> `);
    return html`<li>${what}<p>Cleared by <b><bdi>${approver ?? 'someone whom the log does not name'}</bdi></b> on ${momentOf(ts)}:
${rationale ? html`<q><bdi>${rationale}</bdi></q>` : 'no reason is logged'}</p>
<p class="facts">${sessions}<span>${theirs(finding)}</span> ${operator !== undefined && html`<span>signed with operator key ${theirs(operator)}</span>`}</p></li>`;
  });
  return html`<section id="cleared"><h2>False alarms</h2>
<p class="lead">These looked like an injection, and a person cleared them as harmless. The same words now pass in this project.</p>
<ul class="items card">${items}</ul></section>`;
}
