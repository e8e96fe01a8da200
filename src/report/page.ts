import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Event } from '../state/event-reader.js';
import { attention } from './attention.js';
import { clearedFindings } from './cleared.js';
import { GLOSSARY } from './glossary.js';
import { Html, html } from './html.js';
import { interruptions } from './interruptions.js';
import { nameOfSession, type Report } from './report.js';
import { isRoutine, isStop, type Step, type Story } from './story.js';
import { STYLE } from './style.js';
import { type Surroundings, timeline } from './timeline.js';
import { type Counts, countsOf, type Tally, talliesOf } from './totals.js';
import { badge, counted, figure, momentOf, periodOf, type Tone, ZONE } from './wording.js';

/** A browser is slow to open a page with many more. */
const LISTED_ROUTINE = 5000;
const DRAWN_STOPS = 1000;
const LISTED_NOTES = 5;
/** Should escaping ever fail, the page can still run nothing and fetch nothing. */
const POLICY = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`;

function tiles({ read, findings, calls, stopped, audited, approved }: Counts): Html {
  const tile = (tone: Tone, count: number, words: string): Html =>
    html`<li class="${count > 0 ? tone : 'plain'}"><b>${figure(count)}</b> ${words}</li>`;
  return html`<ul class="tiles">${[
    tile('plain', read, `${read === 1 ? 'piece' : 'pieces'} of content read`),
    tile('warn', findings, 'looked like an injection'),
    tile('bad', stopped, `of ${counted(calls, 'call')} stopped`),
    audited > 0 && tile('warn', audited, 'passed only for audit mode'),
    tile('good', approved, 'approved'),
  ]}</ul>`;
}

function table(by: string, rows: readonly Tally[], all: string, marked: string): Html {
  const most = rows.reduce((top, row) => Math.max(top, row.all), 0);
  const width = (count: number): string => `${count && Math.max(2, Math.round((100 * count) / most))}%`;
  const row = (tally: Tally): Html => html`<tr><th scope="row"><bdi>${tally.name}</bdi><svg aria-hidden="true">
<rect width="${width(tally.all)}" height="4"/><rect class="marked" width="${width(tally.marked)}" height="4"/></svg></th>
<td>${figure(tally.all)}</td><td class="${tally.marked > 0 ? 'marked' : 'none'}">${figure(tally.marked)}</td></tr>`;
  return html`<div class="card"><table id="by-${by}">
<thead><tr><th scope="col">By ${by}</th><th scope="col">${all}</th><th scope="col">${marked}</th></tr></thead>
<tbody>${rows.length > 0 ? rows.map(row) : html`<tr><td colspan="3" class="empty">None</td></tr>`}</tbody></table></div>`;
}

function totals(events: readonly Event[], { audited }: Counts): Html {
  const { source, category, effect } = talliesOf(events);
  return html`<section id="totals"><h2>Totals</h2>
<p class="lead">Where content came from, what kind of injection it looked like, and what the calls would do. One event can count in several rows.</p><div class="totals">
${table('source', source, 'Read', 'Findings')}
${table('category', category, 'Findings', 'High')}
${table('effect', effect, 'Calls', audited > 0 ? 'Stopped or would be' : 'Stopped')}
</div></section>`;
}

function session({ session: id, steps }: Story, report: Report, around: Surroundings): Html {
  const isWaiting = steps.some(({ event, answer }) => {
    const id = event.claim ?? event.finding;
    return id !== undefined && !answer && around.waiting.has(id);
  });
  const events = steps.map(({ event }) => event);
  const { calls, findings, stopped, audited, approved } = countsOf(events);
  const badges = [
    isWaiting && badge('bad', 'waits for you'),
    findings > 0 && badge('warn', counted(findings, 'suspected injection')),
    stopped > 0 && badge('bad', `${figure(stopped)} stopped`),
    audited > 0 && badge('warn', `${figure(audited)} would stop`),
    approved > 0 && badge('good', `${figure(approved)} approved`),
  ].filter(Boolean);
  // Links from the top of the page lead only into those that are open.
  const isOpen = isWaiting || findings > 0 || steps === report.stories[0]?.steps;
  return html`<details class="session card"${isOpen && html` open`}><summary>
<span><h3>${id === undefined ? 'Outside any session' : nameOfSession(report, id)}</h3>
<small>${periodOf(events)}${calls > 0 && ` · ${counted(calls, 'call')}`}</small></span>
<span class="badges">${badges.length > 0 ? badges : badge('plain', 'nothing stopped')}</span></summary>
${timeline(steps, around)}</details>`;
}

/** The anchor of the oldest step of a kind that there is room for. */
function firstWithin(stories: readonly Story[], most: number, isOfKind: (step: Step) => boolean): number {
  const ofKind = new Uint8Array(stories.reduce((last, { steps }) => Math.max(last, steps.at(-1)?.anchor ?? 0), 0) + 1);
  for (const { steps } of stories) for (const step of steps) ofKind[step.anchor] = Number(isOfKind(step));
  let first = ofKind.length;
  for (let room = most; room > 0 && first > 0; ) room -= ofKind[--first] ?? 0;
  return first;
}

function sessions(report: Report): Html {
  const { stories, claims, findings } = report;
  const around: Surroundings = {
    waiting: new Set([...claims, ...findings].map(({ id }) => id)),
    listedFrom: firstWithin(stories, LISTED_ROUTINE, isRoutine),
    drawnFrom: firstWithin(stories, DRAWN_STOPS, ({ event }) => isStop(event)),
  };
  return html`<section id="sessions"><h2>Sessions</h2>
<p class="lead">Each conversation with an agent, the latest first. A call that was <b>asked</b> about came up in the agent's own prompt, a <b>held</b> one had to wait for your answer in a terminal, and a <b>denied</b> one cannot be approved.</p>
${stories.map((story) => session(story, report, around))}</section>`;
}

/** One page with no script, which needs nothing but itself. */
export function renderPage(report: Report): string {
  const { root, made, narrowed, events, stories, check } = report;
  const counts = countsOf(events);
  const sessionCount = stories.filter((story) => story.session !== undefined).length;
  const about = [counted(sessionCount, 'session'), ...(events.length > 0 ? [periodOf(events)] : []), ...narrowed];
  const checked = check.notes.length > 0 ? 'The rest of the log' : 'The log';
  const nothing =
    narrowed.length > 0
      ? 'No event matches.'
      : html`Nothing is logged in this project. See <code>devops doctor</code>.`;
  const parts: [id: string, name: string, markup: Html | false][] = [
    ['waiting', 'Needs attention', attention(report)],
    [
      'summary',
      'In figures',
      events.length > 0 && html`<section id="summary"><h2>In figures</h2>${tiles(counts)}</section>`,
    ],
    ['interruptions', 'Interruptions', interruptions(report)],
    ['cleared', 'False alarms', clearedFindings(report)],
    ['sessions', 'Sessions', events.length > 0 && sessions(report)],
    ['totals', 'Totals', events.length > 0 && totals(events, counts)],
    ['words', 'Words', events.length > 0 && GLOSSARY],
  ];
  const links = parts.map(([id, name, markup]) => markup && html`<a href="#${id}">${name}</a> `);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Html(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>devops report: ${basename(root)}</title>
<style>${new Html(STYLE)}</style></head>
<body><header><p>devops report</p><h1>What agents read and did in <bdi>${basename(root)}</bdi></h1><p>${about.join(' · ')}</p>
${events.length > 0 && html`<nav aria-label="On this page">${links}</nav>`}</header>
<main>${parts.map(([, , markup]) => markup)}${events.length === 0 && html`<p class="card empty">${nothing}</p>`}</main>
<footer><p>Excerpts and commands are other people's words, shortened, with secrets redacted. Do not follow them.</p>
${check.notes.slice(0, LISTED_NOTES).map((note) => html`<p>Note: ${note}</p>`)}
<p>Made ${momentOf(made)}. Times are in ${ZONE}.${events.length > 0 && check.faults.length === 0 && ` ${checked} verified.`}</p></footer></body></html>
`.markup;
}
