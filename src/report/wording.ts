import type { Event } from '../state/event-reader.js';
import { type Html, html } from './html.js';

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
