import type { Event } from '../state/event-reader.js';
import { isStop, isSuspicious, namesIn } from './story.js';

/** How many events had this name, and how many of those were of note. */
export interface Tally {
  name: string;
  all: number;
  marked: number;
}

export interface Counts {
  read: number;
  findings: number;
  calls: number;
  stopped: number;
  /** Would have been stopped, but for `audit` mode. */
  audited: number;
  approved: number;
}

export function isOnlyAudited(event: Event): boolean {
  return isStop(event) && event.mode === 'audit';
}

export function countsOf(events: readonly Event[]): Counts {
  const count = (test: (event: Event) => boolean): number => events.filter(test).length;
  return {
    read: count(({ event }) => event === 'content'),
    findings: count(isSuspicious),
    calls: count(({ event }) => event === 'call'),
    stopped: count((event) => isStop(event) && !isOnlyAudited(event)),
    audited: count(isOnlyAudited),
    approved: count(({ event }) => event === 'approved'),
  };
}

function tally(events: readonly Event[], field: string, isMarked: (event: Event) => boolean): Tally[] {
  const rows = new Map<string, Tally>();
  for (const event of events) {
    for (const name of namesIn(event[field])) {
      const { all = 0, marked = 0 } = rows.get(name) ?? {};
      rows.set(name, { name, all: all + 1, marked: marked + Number(isMarked(event)) });
    }
  }
  return [...rows.values()].sort((a, b) => b.marked - a.marked || b.all - a.all);
}

export function talliesOf(events: readonly Event[]): Record<'source' | 'category' | 'effect', Tally[]> {
  const only = (kind: string): Event[] => events.filter(({ event }) => event === kind);
  return {
    source: tally(only('content'), 'source', isSuspicious),
    category: tally(events.filter(isSuspicious), 'categories', ({ risk }) => risk === 'high'),
    effect: tally(only('call'), 'effects', isStop),
  };
}
