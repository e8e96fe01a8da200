import { asText } from '../text/json.js';
import { type Keep, linesOf } from './event-lines.js';
import { EVENTS, headsOf, timeOfEvent } from './events.js';
import type { Store } from './store.js';

export interface Period<Kept> {
  /** Of signed lines only. */
  kept: Kept[];
  /** Why something that happened in the period may be missing. */
  gaps: string[];
}

/**
 * The log from a moment on. It asks whether every event is still there, so unlike `readChecked` it takes neither a
 * checkpoint, a rotation nor a crash for an excuse. What became of earlier lines is not its concern.
 */
export function readPeriod<Kept>(store: Store, since: number, keep: Keep<Kept>): Period<Kept> {
  const isWithin = (id: string): boolean => timeOfEvent(id) >= since;
  const heads = headsOf(store);
  const { lines, kept } = linesOf(store, (event, isSigned) => {
    const id = asText(event.id);
    return isWithin(id) ? { id, value: keep(event, isSigned) } : undefined;
  });
  const read = new Map(kept.map(({ id, value }) => [id, value]));
  const [signed, named] = [new Set<string>(), new Set(heads)];
  const gaps: string[] = [];
  for (const { file, number, id, after, isCutShort } of lines) {
    const place = `${file} line ${number}`;
    if (after && isWithin(id)) {
      if (!read.has(id)) gaps.push(`${place} is cut short`);
      signed.add(id);
      for (const earlier of after) named.add(earlier);
    } else if (!after && (since === 0 || signed.size > 0 || isWithin(id))) {
      gaps.push(`${place} ${isCutShort ? 'is cut short' : 'was changed or forged'}`);
    }
  }
  for (const id of named) {
    if (isWithin(id) && !signed.has(id))
      gaps.push(`${EVENTS} has lost a line of ${new Date(timeOfEvent(id)).toJSON()}: it was removed or rotated away`);
  }
  if (signed.size > 0 && heads.length === 0) gaps.push(`The record of where ${EVENTS} ends is gone`);
  return { kept: [...signed].flatMap((id) => read.get(id) ?? []), gaps };
}
