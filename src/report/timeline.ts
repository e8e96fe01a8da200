import type { Event } from '../state/event-reader.js';
import { asText } from '../text/json.js';
import { describeEvent } from './describe-event.js';
import { type Html, html } from './html.js';
import { isRoutine, isStop, isSuspicious, isUnchecked, isYesAtPrompt, namesIn, type Step } from './story.js';
import { countsOf } from './totals.js';
import { approvalInWords, verdictOf, wayInBrief, wayOf } from './way.js';
import {
  badge,
  clockOf,
  counted,
  dayOf,
  excerptsOf,
  exposure,
  figure,
  inWords,
  linkTo,
  quote,
  type Tone,
  theirs,
} from './wording.js';

/** What a timeline needs to know beyond its own steps. */
export interface Surroundings {
  /** The ids of the claims and findings that wait for a person now. */
  waiting: ReadonlySet<unknown>;
  /** There is room to list the routine steps from this anchor on. The others are only counted. */
  listedFrom: number;
  /** There is room to draw the stops from this anchor on. The others are told in a line. */
  drawnFrom: number;
}

interface Entry {
  tone: Tone;
  label: string;
  title?: unknown;
  body?: unknown;
  facts?: unknown[];
}

const LEVELS = new Map<unknown, string>([
  ['tainted', 'with outside content already read'],
  ['flagged', 'with a suspected injection already read'],
]);

/** Events whose fields would say little to a newcomer. */
const SENTENCES = new Map<string, (event: Event) => [label: string, title?: unknown]>([
  ['session-start', ({ level }) => ['Session start', LEVELS.get(level)]],
  ['session-end', () => ['Session end']],
  ['claim-lapsed', ({ claim }) => ['Never answered', html`${theirs(claim)} stopped waiting`]],
  ['key-rotated', () => ['New key', "The key that signs this project's approvals was replaced"]],
  ['confined', () => ['In a sandbox', html`started by ${theirs('devops run')}`]],
  ['permission-added', (event) => ['Rule added', html`<bdi>${describeEvent(event).detail}</bdi>`]],
  ['permission-removed', (event) => ['Rule removed', html`<bdi>${describeEvent(event).detail}</bdi>`]],
]);

function contentEntry({ event, answer }: Step, { waiting }: Surroundings): Entry {
  const { risk, source, score, categories, finding } = event;
  const title = exposure({ tool: event.tool, origin: event.origin });
  if (!isSuspicious(event)) return { tone: 'plain', label: 'Read', title };
  const outcome = answer
    ? linkTo(answer, `${inWords(answer.event.event)} at ${clockOf(answer.event.ts)}`)
    : waiting.has(finding) && html`<a href="#waiting">Waits for you</a>`;
  return {
    tone: risk === 'high' ? 'bad' : 'warn',
    label: risk === 'high' ? 'High risk' : 'Medium risk',
    title: html`${title} ${isUnchecked(event) ? 'could not be checked' : `${risk === 'high' ? 'looks like' : 'may hold'} a prompt injection`}`,
    body: excerptsOf(event).map(quote),
    facts: [source, typeof score === 'number' && `score ${score.toFixed(2)}`, ...namesIn(categories), finding, outcome],
  };
}

function callEntry(step: Step, { waiting, drawnFrom }: Surroundings): Entry {
  const { tool, subject, summary, rule, claim, problem } = step.event;
  if (!isStop(step.event)) {
    const title = html`${theirs(subject ?? tool)} ${claim ? 'on its approval' : 'despite a fault in the guard'}`;
    return { tone: claim ? 'good' : 'warn', label: 'Passed', title, facts: [problem] };
  }
  return {
    ...verdictOf(step.event),
    title: html`<bdi>${summary ?? tool}</bdi>`,
    body: step.anchor >= drawnFrom ? wayOf(step, waiting) : wayInBrief(step, waiting),
    facts: [rule && rule !== 'flagged' && `rule: ${asText(rule)}`, claim],
  };
}

function decisionEntry({ event, cause }: Step, { drawnFrom }: Surroundings): Entry {
  const { approver, operator, rationale, scopes, rules, claim, finding } = event;
  const what = linkTo(cause, theirs(cause?.event.subject ?? cause?.event.origin ?? claim ?? finding));
  const who = isYesAtPrompt(event) ? "at the agent's own prompt" : html`by <bdi>${approver}</bdi>`;
  return {
    tone: event.event === 'approved' || event.event === 'cleared' ? 'good' : 'bad',
    label: event.event === 'approved' ? approvalInWords(event) : inWords(event.event),
    title: html`${what} ${event.event === 'cleared' && 'as a false alarm, '}${who}`,
    // The way of the stop that it answers has the reason already.
    body:
      rationale !== undefined &&
      !(cause && isStop(cause.event) && cause.anchor >= drawnFrom) &&
      html`<q><bdi>${rationale}</bdi></q>`,
    facts: [
      operator && `operator key ${asText(operator)}`,
      ...namesIn(scopes).map((scope) => html`also lets pass: ${theirs(scope)}`),
      ...namesIn(rules).map((rule) => html`new rule: ${theirs(rule)}`),
    ],
  };
}

function entryOf(step: Step, around: Surroundings): Entry {
  const { event } = step;
  if (event.event === 'content') return contentEntry(step, around);
  if (event.event === 'call') return callEntry(step, around);
  if (event.approver && (event.claim ?? event.finding)) return decisionEntry(step, around);
  const [label, title] = SENTENCES.get(event.event)?.(event) ?? [
    inWords(event.event),
    html`<bdi>${describeEvent(event).detail}</bdi>`,
  ];
  return { tone: 'plain', label, title };
}

function notableRow(step: Step, around: Surroundings): Html {
  const { tone, label, title, body, facts = [] } = entryOf(step, around);
  const shown = facts.filter(Boolean);
  return html`<li id="e${step.anchor}" class="step ${tone}"><time>${clockOf(step.event.ts)}</time><div>
<p>${badge(tone, label)} ${title}</p>
${body}
${shown.length > 0 && html`<p class="facts">${shown.map((fact) => html`<span>${fact}</span> `)}</p>`}
</div></li>`;
}

function routineRow(steps: readonly Step[], { listedFrom }: Surroundings): Html {
  const events = steps.map(({ event }) => event);
  const { read, calls } = countsOf(events);
  const parts = [calls > 0 && `${counted(calls, 'call')} passed`, read > 0 && counted(read, 'low-risk read')];
  const shown = steps.filter(({ anchor }) => anchor >= listedFrom);
  const left = events.length - shown.length;
  return html`<li class="step routine"><time>${clockOf(events[0]?.ts)}</time><details>
<summary>${parts.filter(Boolean).join(', ')}</summary><ul>
${left > 0 && html`<li>${figure(left)} older ones are not listed. <code>devops log</code> has them.</li>`}
${shown.map(({ event }) => html`<li><time>${clockOf(event.ts)}</time> ${theirs(describeEvent(event).detail)}</li>`)}
</ul></details></li>`;
}

/** What is of note stands alone. The ordinary work in between is folded. */
export function timeline(steps: readonly Step[], around: Surroundings): Html {
  const rows: Html[] = [];
  let run: Step[] = [];
  let day = dayOf(steps[0]?.event.ts);
  const endRun = (): void => {
    if (run.length > 0) rows.push(routineRow(run, around));
    run = [];
  };
  for (const step of steps) {
    // The way of its stop says all that there is to say of it.
    if (step.cause && isYesAtPrompt(step.event)) continue;
    const today = dayOf(step.event.ts);
    if (today !== day || !isRoutine(step)) endRun();
    if (today !== day) rows.push(html`<li class="day">${today}</li>`);
    day = today;
    if (isRoutine(step)) run.push(step);
    else rows.push(notableRow(step, around));
  }
  endRun();
  return html`<ol class="timeline">${rows}</ol>`;
}
