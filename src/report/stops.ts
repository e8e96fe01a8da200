import type { Event } from '../state/event-reader.js';
import { asText, isObject } from '../text/json.js';

/** Something that the guard did not let happen. All but `kind` and `count` may be other people's text. */
export interface Stopped {
  kind: keyof typeof TITLES;
  /** Of the first time. */
  ts: string;
  count: number;
  what: string;
  why: string;
  rule?: string;
  claim?: string;
  /** The content that the session had read. */
  after?: string;
}

export const TITLES = {
  ask: 'Asked about',
  hold: 'Held',
  deny: 'Denied',
  fault: 'Refused for a fault',
  host: 'Host refused',
  settings: 'Settings change refused',
  mcp: 'MCP definition withheld',
};

/** What a job came to. It is green only with no stop and no doubt. */
export interface JobResult {
  calls: number;
  stops: Stopped[];
  /** What was let through because the mode is `audit`. */
  audited: Stopped[];
  /** Reasons why there may have been more. */
  doubts: string[];
}

const words = (...parts: unknown[]): string => parts.filter(Boolean).map(asText).join(' ');

function stoppedCall({ verdict, tool, subject, summary, problem, rule, permissions, claim, blame }: Event) {
  if (verdict === 'pass') return undefined;
  return {
    kind: (['ask', 'hold', 'deny'] as const).find((known) => known === verdict) ?? ('fault' as const),
    what: words(tool, subject),
    why: words(summary ?? problem),
    rule: [permissions ?? rule].flat().filter(Boolean).map(asText).join(', ') || undefined,
    claim: words(claim) || undefined,
    after: isObject(blame) ? words(blame.tool, blame.origin !== blame.tool && blame.origin) : undefined,
  };
}

const READERS = new Map<string, (event: Event) => Omit<Stopped, 'ts' | 'count'> | undefined>([
  ['call', stoppedCall],
  [
    'host-refused',
    ({ method, host, reason }) => ({ kind: 'host', what: words(method, host), why: words(reason ?? 'not listed') }),
  ],
  ['settings-refused', ({ reason }) => ({ kind: 'settings', what: "the agent's settings", why: words(reason) })],
  [
    'mcp-definition',
    ({ server, tool, reason }) =>
      reason === 'orders'
        ? undefined
        : { kind: 'mcp', what: words(server, tool ?? 'instructions'), why: words(reason) },
  ],
]);

export function stopIn(event: Event): Stopped | undefined {
  const found = READERS.get(event.event)?.(event);
  return found && { ...found, ts: event.ts, count: 1 };
}

/** An agent that tries the same thing again and again must not crowd out the rest. */
export function withoutRepeats(stops: readonly Stopped[]): Stopped[] {
  const distinct = new Map<string, Stopped>();
  for (const stop of [...stops].sort((one, other) => one.ts.localeCompare(other.ts))) {
    const key = JSON.stringify([stop.kind, stop.what, stop.why, stop.claim]);
    const first = distinct.get(key);
    distinct.set(key, first ? { ...first, count: first.count + stop.count } : stop);
  }
  return [...distinct.values()];
}

export function isGreen({ stops, doubts }: JobResult): boolean {
  return stops.length + doubts.length === 0;
}
