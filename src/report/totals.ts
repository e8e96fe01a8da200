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
  const counts: Counts = { read: 0, findings: 0, calls: 0, stopped: 0, audited: 0, approved: 0 };
  for (const event of events) {
    if (event.event === 'content') counts.read++;
    else if (event.event === 'call') counts.calls++;
    else if (event.event === 'approved') counts.approved++;
    if (isSuspicious(event)) counts.findings++;
    if (isStop(event)) counts[isOnlyAudited(event) ? 'audited' : 'stopped']++;
  }
  return counts;
}

function tally(events: readonly Event[], field: string, isMarked: (event: Event) => boolean): Tally[] {
  const rows = new Map<string, Tally>();
  for (const event of events) {
    for (const name of namesIn(event[field])) {
      const row = rows.get(name) ?? { name, all: 0, marked: 0 };
      row.all++;
      row.marked += Number(isMarked(event));
      rows.set(name, row);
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
