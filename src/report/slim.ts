import type { Event } from '../state/event-reader.js';
import { isRoutine } from './story.js';

/** What a page shows of the routine events that have it. */
const OCCASIONAL = [
  'sessions',
  'summary',
  'rule',
  'permissions',
  'lakera_error',
  'lakera_score',
  'local_score',
  'pretrained_error',
  'pretrained_score',
  'pretrained_partial',
];

/** Keeps, of each routine event, only what a page can show of it. Nearly all of a long log is routine. */
export function slimmer(): (event: Event) => Event {
  const [texts, others] = [new Map<string, unknown>(), new Map<string, unknown>()];
  /** One copy of what recurs on every line. */
  function shared(value: unknown): unknown {
    const [known, key] = typeof value === 'string' ? [texts, value] : [others, JSON.stringify(value)];
    if (!known.has(key)) known.set(key, value);
    return known.get(key);
  }
  return (whole) => {
    const { ts, event, verdict, risk, subject, origin } = whole;
    if (!isRoutine({ event: whole }) || whole.claim || whole.finding || (verdict ?? risk) === undefined) return whole;
    const [session, tool] = [shared(whole.session), shared(whole.tool)];
    const slim: Event =
      event === 'call'
        ? { ts, event, session, tool, verdict, subject, effects: shared(whole.effects) }
        : { ts, event, session, tool, risk, origin, source: shared(whole.source) };
    for (const field of OCCASIONAL) if (whole[field] !== undefined) slim[field] = shared(whole[field]);
    return slim;
  };
}
