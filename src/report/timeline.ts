import type { Event } from '../state/event-reader.js';
import { asText, isObject, type JsonObject } from '../text/json.js';
import { describeEvent } from './describe-event.js';
import { type Html, html } from './html.js';
import { isRoutine, isStop, isSuspicious, namesIn, type Step } from './story.js';
import { countsOf, isOnlyAudited } from './totals.js';
import { badge, clockOf, counted, dayOf, figure, type Tone, theirs } from './wording.js';

/** What a timeline needs to know beyond its own steps. */
export interface Surroundings {
  /** The ids of the claims and findings that wait for a person now. */
  waiting: ReadonlySet<unknown>;
  /** There is room to list the routine steps from this anchor on. The others are only counted. */
  listedFrom: number;
}

interface Entry {
  tone: Tone;
  label: string;
  title?: unknown;
  quotes?: unknown[];
  rationale?: unknown;
  facts?: unknown[];
}

const VERDICTS = new Map<unknown, [Tone, done: string, audited: string]>([
  ['ask', ['warn', 'Asked', 'Would ask']],
  ['hold', ['bad', 'Held', 'Would hold']],
  ['deny', ['bad', 'Denied', 'Would deny']],
]);

function inWords(name: string): string {
  return name.replaceAll('-', ' ').replace(/^./, (letter) => letter.toUpperCase());
}

/** A yes at the agent's own prompt is logged without its scopes, so how far it reaches is not known. */
function decisionInWords({ event, scopes, rules }: Event): string {
  if (event !== 'approved' || !Array.isArray(scopes)) return inWords(event);
  if (rules) return 'Approved from now on';
  return scopes.length > 0 ? 'Approved for the session' : 'Approved once';
}

function exposure({ tool, origin }: JsonObject): Html {
  return origin === tool ? theirs(tool) : html`${theirs(origin)} from ${theirs(tool)}`;
}

function linkTo(step: Step | undefined, words: Html | string): Html {
  return step ? html`<a href="#e${step.anchor}">${words}</a>` : html`${words}`;
}

function contentEntry({ event }: Step): Entry {
  const { risk, source, score, categories, matches, finding } = event;
  const title = exposure(event);
  if (!isSuspicious(event))
    return { tone: 'plain', label: 'Read', title, facts: [source, 'nothing found in it, but not trusted'] };
  const excerpts = [matches].flat().map((match) => (isObject(match) ? match.excerpt : undefined));
  // Matches often overlap, and an excerpt runs on into the next.
  const [first, ...others] = namesIn(excerpts).slice(0, 10);
  return {
    tone: risk === 'high' ? 'bad' : 'warn',
    label: risk === 'high' ? 'High risk' : 'Medium risk',
    title,
    quotes: [first, ...others.filter((excerpt) => !first?.includes(excerpt.slice(0, 20)))],
    facts: [source, typeof score === 'number' && `score ${score.toFixed(2)}`, ...namesIn(categories), finding],
  };
}

function callEntry({ event, cause }: Step): Entry {
  const { tool, subject, summary, verdict, rule, claim, blame, problem } = event;
  if (!isStop(event)) {
    const title = html`${theirs(subject ?? tool)} ${claim ? 'on its approval' : 'despite a fault in the guard'}`;
    return { tone: claim ? 'good' : 'warn', label: 'Passed', title, facts: [claim, problem] };
  }
  const [tone, done, audited] = VERDICTS.get(verdict) ?? ['bad', 'Guard fault', 'Guard fault'];
  const after = isObject(blame) && html`After reading ${linkTo(cause, theirs(blame.origin))}`;
  return {
    tone,
    label: isOnlyAudited(event) ? audited : done,
    title: html`<bdi>${summary ?? tool}</bdi>`,
    quotes: [subject],
    facts: [after, rule && `rule: ${asText(rule)}`, claim, isOnlyAudited(event) && 'passed in audit mode', problem],
  };
}

function decisionEntry({ event, cause }: Step): Entry {
  const { approver, operator, rationale, scopes, claim, finding } = event;
  const what = linkTo(cause, theirs(cause?.event.subject ?? cause?.event.origin ?? claim ?? finding));
  return {
    tone: event.event === 'approved' || event.event === 'cleared' ? 'good' : 'bad',
    label: decisionInWords(event),
    title: html`${what}${event.event === 'cleared' && ' was a false alarm'}`,
    rationale,
    facts: [
      html`by <bdi>${approver}</bdi>`,
      operator && `operator key ${asText(operator)}`,
      ...namesIn(scopes).map((scope) => html`also lets pass: ${theirs(scope)}`),
      claim ?? finding,
    ],
  };
}

function entryOf(step: Step): Entry {
  const { event } = step;
  if (event.event === 'content') return contentEntry(step);
  if (event.event === 'call') return callEntry(step);
  if (event.approver && (event.claim ?? event.finding)) return decisionEntry(step);
  return { tone: 'plain', label: inWords(event.event), title: html`<bdi>${describeEvent(event).detail}</bdi>` };
}

function outcomeOf({ event, answer }: Step, { waiting }: Surroundings): unknown {
  if (answer) {
    const name = answer.event.event === 'call' ? 'passed' : answer.event.event;
    return linkTo(answer, `${inWords(name)} at ${clockOf(answer.event.ts)}`);
  }
  const isOpen = (isStop(event) || isSuspicious(event)) && waiting.has(event.claim ?? event.finding);
  return isOpen && html`<a href="#waiting">Waits for you</a>`;
}

function notableRow(step: Step, around: Surroundings): Html {
  const { tone, label, title, quotes = [], rationale, facts = [] } = entryOf(step);
  const shown = [...facts, outcomeOf(step, around)].filter(Boolean);
  return html`<li id="e${step.anchor}" class="step ${tone}"><time>${clockOf(step.event.ts)}</time><div>
<p>${badge(tone, label)} ${title}</p>
${quotes.filter(Boolean).map((quote) => html`<blockquote dir="ltr">${quote}</blockquote>`)}
${rationale !== undefined && html`<p><q><bdi>${rationale}</bdi></q></p>`}
${shown.length > 0 && html`<p class="facts">${shown.map((fact) => html`<span>${fact}</span> `)}</p>`}
</div></li>`;
}

function routineRow(steps: readonly Step[], { listedFrom }: Surroundings): Html {
  const events = steps.map(({ event }) => event);
  const { read, calls } = countsOf(events);
  const parts = [calls > 0 && `${counted(calls, 'call')} passed`, read > 0 && `${counted(read, 'low-risk read')}`];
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
