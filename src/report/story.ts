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
  /** The call that passed after a stop: on its approval, or else the next with the same tool and subject. */
  sequel?: Step;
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

/** It counts as a finding, though nothing was found in it. */
export function isUnchecked({ matches }: Event): boolean {
  return [matches]
    .flat()
    .some((match) => isObject(match) && (match.rule === 'too-large-to-scan' || match.rule === 'scan-failed'));
}

/** It is logged once the call has run. */
export function isYesAtPrompt({ event, approver }: Event): boolean {
  return event === 'approved' && approver === "the agent's own prompt";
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
  const findings: Step[] = [];
  const unanswered = new Map<unknown, Step[]>();
  for (const step of steps) {
    const { event } = step;
    const id = event.claim ?? event.finding;
    if (event.event === 'content') {
      if (!id && !isAnyBlamed) continue;
      if (event.finding) findings.push(step);
      // Reading a file again, once it is clean, does not take the blame from the reading that flagged.
      const key = exposureKey(event);
      const earlier = read.get(key);
      if (event.finding || !earlier?.event.finding || earlier.answer) read.set(key, step);
    } else if (isStop(event)) {
      while (findings.at(-1)?.answer) findings.pop();
      // A denial blames nothing, but an open finding is still what came before it.
      const suspect = event.level === 'flagged' ? findings.at(-1) : undefined;
      step.cause = isObject(event.blame) ? read.get(exposureKey(event.blame)) : suspect;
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

/** What became of each stopped call: its approval was spent or taken back, or the same call passed without one. */
function follow(steps: readonly Step[]): void {
  const [byClaim, bySubject] = [new Map<unknown, Step[]>(), new Map<unknown, Step[]>()];
  const add = (map: Map<unknown, Step[]>, key: unknown, step: Step): unknown =>
    key && (map.get(key)?.push(step) ?? map.set(key, [step]));
  const take = (map: Map<unknown, Step[]>, key: unknown): Step[] => {
    const stops = map.get(key) ?? [];
    map.delete(key);
    return stops.filter(({ sequel }) => !sequel);
  };
  const callOf = ({ tool, subject }: Event): unknown => subject && `${asText(tool)} ${asText(subject)}`;
  for (const step of steps) {
    const { event } = step;
    if (isStop(event)) {
      add(byClaim, event.claim, step);
      add(bySubject, callOf(event), step);
    } else if (event.event === 'call' && byClaim.size + bySubject.size > 0) {
      for (const stop of take(byClaim, event.claim)) stop.sequel = step;
      for (const stop of take(bySubject, callOf(event))) stop.sequel = step;
    } else if (event.event === 'rejected') {
      for (const stop of take(byClaim, event.claim)) {
        stop.answer = step;
        step.cause = stop;
      }
    } else if (isYesAtPrompt(event)) take(byClaim, event.claim);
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
  for (const steps of bySession.values()) {
    link(steps);
    follow(steps);
  }
  const lastOf = ({ steps }: Story): number => steps.at(-1)?.anchor ?? 0;
  return [...bySession].map(([session, steps]) => ({ session, steps })).sort((a, b) => lastOf(b) - lastOf(a));
}

/** A field that should be a list of names. */
export function namesIn(field: unknown): string[] {
  if (typeof field === 'string') return field === '' ? [] : [field];
  return [...new Set((Array.isArray(field) ? field : [field]).map(asText))].filter(Boolean);
}
