import { type Command, InvalidArgumentError } from 'commander';
import { type Cursor, type Event, readEvents, sessionsOfEvent } from '../state/event-reader.js';
import type { Store } from '../state/store.js';
import { asText } from '../text/json.js';
import { didYouMean } from '../text/nearest.js';
import { countingEvents, withProgressSync } from './progress.js';

export interface EventFilter {
  session?: string;
  risk?: string[];
  verdict?: string[];
  since?: number;
}

const ISO_CHARS = '2026-01-31T00:00:00.000Z'.length;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function someOf(...known: string[]): (typed: string, earlier?: string[]) => string[] {
  return (typed, earlier = []) => {
    const chosen = typed.split(',').map((word) => word.trim().toLowerCase());
    const unknown = chosen.find((word) => !known.includes(word));
    if (unknown !== undefined)
      throw new InvalidArgumentError(`Choose from ${known.join(', ')}.${didYouMean(unknown, known)}`);
    return [...earlier, ...chosen];
  };
}

/** Milliseconds, for a time such as 30m or 2h. */
export function durationOf(typed: string): number | undefined {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/i.exec(typed.trim()) ?? [];
  return count === undefined ? undefined : Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0);
}

/** An age, or a date in ISO form. Without a zone it is local time, also where `Date` would take it for UTC. */
export function moment(typed: string): number {
  const text = typed.trim();
  const age = durationOf(text);
  if (age !== undefined) return Date.now() - age;
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError('Give an age such as 30m, 2h or 7d, or a date such as 2026-01-31.');
  return time;
}

/** The options that choose whose events, and from when. */
export function withPeriodOptions(command: Command): Command {
  return command
    .option('--session <id>', 'only one session: give the short id that stands beside its name')
    .option('--since <when>', 'an age (30m, 2h, 7d), a date or a date and time', moment);
}

export function withOutcomeOptions(command: Command): Command {
  return command
    .option(
      '--risk <risks>',
      'only what was read, by how likely it is an injection: low, medium, high',
      someOf('low', 'medium', 'high'),
    )
    .option(
      '--verdict <verdicts>',
      'only calls with these outcomes: pass, ask, hold (waited for approval), deny',
      someOf('pass', 'ask', 'hold', 'deny'),
    );
}

/** No event has both a risk and a verdict, so given both, either will do. */
export function passesFilter(event: Event, { session, risk, verdict, since }: EventFilter): boolean {
  const hasOutcome = risk?.includes(asText(event.risk)) || verdict?.includes(asText(event.verdict));
  return (
    (session === undefined || sessionsOfEvent(event).some((id) => id.startsWith(session))) &&
    (since === undefined || Date.parse(event.ts) >= since) &&
    ((!risk && !verdict) || hasOutcome === true)
  );
}

export function oldestFirst(events: Event[]): Event[] {
  // Times as we write them sort as text, which is much quicker than parsing each.
  const isOurs = ({ ts }: Event): boolean => ts.length === ISO_CHARS && ts.endsWith('Z');
  return events.sort((a, b) =>
    isOurs(a) && isOurs(b) ? Number(a.ts > b.ts) - Number(a.ts < b.ts) : Date.parse(a.ts) - Date.parse(b.ts),
  );
}

/** The oldest first. With the same cursor, a later call gives only what is new. */
export function chosenEvents(stores: readonly Store[], filter: EventFilter, cursor: Cursor): Event[] {
  const events: Event[] = [];
  withProgressSync((progress) => {
    const isChosen = countingEvents(progress, (event: Event) => passesFilter(event, filter));
    for (const store of stores) for (const event of readEvents(store, cursor)) if (isChosen(event)) events.push(event);
  });
  return oldestFirst(events);
}
