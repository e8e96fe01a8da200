import { type Event, sessionsOfEvent } from '../state/event-reader.js';
import { asText, isObject, type JsonObject } from '../text/json.js';

/** An event in one session, with what led to it and what came of it. */
export interface Step {
  event: Event;
  /** Its place among the steps of all sessions. */
  anchor: number;
  /** The content that a stop blames, or the stop or finding that a decision answers. */
  cause?: Step;
  /** The decision on a stop or a finding. */
  answer?: Step;
  isBlamed?: boolean;
}

export interface Story {
  /** Undefined for what happened outside any session. */
  session?: string;
  steps: Step[];
}

/** A call has no verdict when the guard is broken, and then passes if it only reads. */
export function isStop({ event, verdict, effects }: Event): boolean {
  if (event !== 'call') return false;
  return verdict === undefined ? namesIn(effects).some((effect) => effect !== 'read') : verdict !== 'pass';
}

export function isSuspicious({ event, risk }: Event): boolean {
  return event === 'content' && risk !== 'low';
}

export function isRoutine({ event, isBlamed }: Pick<Step, 'event' | 'isBlamed'>): boolean {
  if (event.event === 'content') return !isSuspicious(event) && !isBlamed;
  return event.event === 'call' && !isStop(event) && !event.claim && !event.problem;
}

function exposureKey({ tool, origin }: JsonObject): string {
  return JSON.stringify([tool, origin]);
}

function link(steps: readonly Step[]): void {
  const read = new Map<string, Step>();
  const isAnyBlamed = steps.some(({ event }) => event.blame);
  const unanswered = new Map<unknown, Step[]>();
  for (const step of steps) {
    const { event } = step;
    const id = event.claim ?? event.finding;
    if (event.event === 'content') {
      if (!id && !isAnyBlamed) continue;
      // Reading a file again, once it is clean, does not take the blame from the reading that flagged.
      const key = exposureKey(event);
      const earlier = read.get(key);
      if (event.finding || !earlier?.event.finding || earlier.answer) read.set(key, step);
    } else if (isStop(event)) {
      step.cause = isObject(event.blame) ? read.get(exposureKey(event.blame)) : undefined;
      if (step.cause) step.cause.isBlamed = true;
    } else if (id) {
      for (const asked of unanswered.get(id) ?? []) {
        asked.answer = step;
        step.cause = asked;
      }
      unanswered.delete(id);
      continue;
    }
    if (id && !unanswered.has(id)) unanswered.set(id, []);
    unanswered.get(id)?.push(step);
  }
}

/** Each session's events, the session that acted last first. */
export function storiesOf(events: readonly Event[]): Story[] {
  const bySession = new Map<string | undefined, Step[]>();
  let count = 0;
  for (const event of events) {
    const named = sessionsOfEvent(event);
    for (const session of named.length > 0 ? named : [undefined]) {
      const steps = bySession.get(session) ?? [];
      steps.push({ event, anchor: ++count });
      bySession.set(session, steps);
    }
  }
  for (const steps of bySession.values()) link(steps);
  const lastOf = ({ steps }: Story): number => steps.at(-1)?.anchor ?? 0;
  return [...bySession].map(([session, steps]) => ({ session, steps })).sort((a, b) => lastOf(b) - lastOf(a));
}

/** A field that should be a list of names. */
export function namesIn(field: unknown): string[] {
  if (typeof field === 'string') return field === '' ? [] : [field];
  return [...new Set((Array.isArray(field) ? field : [field]).map(asText))].filter(Boolean);
}
