import { INSTRUCTIONS, SOME_TOOL, UNSEEN_WEB } from '../intent/exposure.js';
import type { Event } from '../state/event-reader.js';
import { isObject } from '../text/json.js';
import { type Html, html } from './html.js';
import { isRoutine, namesIn, type Step } from './story.js';

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export const ZONE: string = CLOCK.resolvedOptions().timeZone;

function formatted(format: Intl.DateTimeFormat): (ts?: string) => string {
  return (ts = '') => {
    const time = Date.parse(ts);
    return Number.isNaN(time) ? 'no date' : format.format(time);
  };
}

const formatDay = formatted(DAY);
let last = { minute: '', day: formatDay('') };

/** Every event is asked for its day, and formatting takes longer than all else that is done with one. */
export function dayOf(ts = ''): string {
  const minute = /:[0-5]\d\.\d{3}Z$/.test(ts) ? ts.slice(0, -':00.000Z'.length) : ts;
  if (minute !== last.minute) last = { minute, day: formatDay(ts) };
  return last.day;
}

export const clockOf = formatted(CLOCK);
export const momentOf = formatted(MOMENT);

/** From the first to the last of the events that have a date. */
export function periodOf(events: readonly Event[]): string {
  const isDated = ({ ts }: Event): boolean => !Number.isNaN(Date.parse(ts));
  const [first, last] = [events.find(isDated)?.ts, events.findLast(isDated)?.ts];
  const [from, to] = [momentOf(first), momentOf(last)];
  return from === to ? from : `${from} to ${to.replace(`${dayOf(first)}, `, '')}`;
}

export function figure(count: number): string {
  return count.toLocaleString('en-GB');
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export type Tone = 'bad' | 'warn' | 'good' | 'plain';

export function badge(tone: Tone, text: string): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** Other people's words are set apart, so that none can pass for ours or turn our sentence around. */
export function theirs(value: unknown): Html {
  return html`<code dir="ltr">${value}</code>`;
}

/** One click selects all of it. Whatever goes into it must already be safe for a shell. */
export function command(line: string, purpose?: string): Html {
  return html`<p class="command">${purpose && html`<span>${purpose}</span> `}<kbd dir="ltr">${line}</kbd></p>`;
}

export function quote(text: unknown): Html | false {
  return Boolean(text) && html`<blockquote dir="ltr">${text}</blockquote>`;
}

export function inWords(name: string): string {
  return name.replaceAll('-', ' ').replace(/^./, (letter) => letter.toUpperCase());
}

/** A step that the page does not show alone has no anchor to link to. */
export function linkTo(step: Step | undefined, words: Html | string): Html {
  return step && !isRoutine(step) ? html`<a href="#e${step.anchor}">${words}</a>` : html`${words}`;
}

/** Names a piece of content. */
export function exposure({ tool, origin }: { tool?: unknown; origin?: unknown }): Html {
  if (tool === INSTRUCTIONS) return html`${theirs(origin)}, which the agent loads by itself`;
  if (tool === SOME_TOOL) return html`the output of a tool`;
  if (origin === UNSEEN_WEB) return html`whatever its web tools returned, which no hook sees`;
  return origin === tool ? html`the output of ${theirs(tool)}` : html`${theirs(origin)} (via ${theirs(tool)})`;
}

/** The passages that were found in a piece of content. */
export function excerptsOf({ matches }: Event): string[] {
  const excerpts = [matches].flat().map((match) => (isObject(match) ? match.excerpt : undefined));
  // Matches often overlap, and an excerpt runs on into the next.
  const [first, ...others] = namesIn(excerpts).slice(0, 10);
  return first ? [first, ...others.filter((excerpt) => !first.includes(excerpt.slice(0, 20)))] : [];
}
