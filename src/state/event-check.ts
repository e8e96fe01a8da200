import { asText, type JsonObject } from '../text/json.js';
import { type Keep, type Line, type Lines, linesOf } from './event-lines.js';
import { EVENTS, headsOf, logName, timeOfEvent } from './events.js';
import type { Store } from './store.js';

export interface LogCheck {
  /** In the order of the log. */
  faults: string[];
  notes: string[];
}

function placeOf({ file, number }: Line): string {
  return `${file} line ${number}`;
}

function dated(id: string): string {
  return `a line of ${new Date(timeOfEvent(id)).toJSON()}`;
}

/** The ids above a checkpoint that it cannot excuse: they came after it, and not at the same moment. */
function laterThan(checkpoint: JsonObject, lines: Lines): Set<string> {
  const named = checkpoint.after as string[];
  const time = timeOfEvent(asText(checkpoint.id));
  const later = new Set<string>();
  for (const { id, after = [], event } of lines) {
    if (event === checkpoint) break;
    if (timeOfEvent(id) > time && !after.some((each) => named.includes(each))) later.add(id);
  }
  return later;
}

function checkLines(store: Store, lines: Lines, heads: readonly string[]): LogCheck {
  const drops = lines.aboutLog().filter(({ event }) => event === 'log-dropped');
  const droppedThrough = Math.max(0, ...drops.map(({ through }) => Date.parse(String(through))));
  let everywhere: Set<string> | undefined;
  const seen = new Set<string>();
  const isMissing = (id: string): boolean => !seen.has(id) && timeOfEvent(id) > droppedThrough;
  let check: LogCheck = { faults: [], notes: [] };
  /** The line just above, if it is not as it was written. It is then what became of a line that is missing here. */
  let damaged: Line | undefined;
  /** If the log goes on from one of the `later` lines, the checkpoint was moved down to hide what became of them. */
  let checkpoint: { place: string; later: Set<string> } | undefined;

  function startAgain(line: Line, event: JsonObject): void {
    const place = placeOf(line);
    if (event.log !== logName(store))
      return void check.faults.push(`${place} is a checkpoint that was made in another folder`);
    check = { faults: [], notes: [`Lines above ${place}, a checkpoint of ${event.ts}, are not checked`] };
    checkpoint = { place, later: laterThan(event, lines) };
  }

  function reportMissing(ids: readonly string[], removal: (line: string) => string, at?: Line): void {
    if (checkpoint && ids.some((id) => checkpoint?.later.has(id))) {
      check.faults.push(`${checkpoint.place} is out of order: this checkpoint is older than lines above it`);
      checkpoint = undefined;
    }
    for (const id of ids.filter(isMissing)) {
      everywhere ??= new Set([...lines].filter(({ after }) => after).map((line) => line.id));
      if (everywhere.has(id)) check.faults.push(`${at && placeOf(at)} is out of order: ${dated(id)} belongs above it`);
      else if (!damaged) check.faults.push(removal(dated(id)));
      else if (damaged.isCutShort) check.faults.push(`${placeOf(damaged)} was changed: it was whole when written`);
    }
  }

  for (const line of lines) {
    const { id, after, event } = line;
    if (!after) {
      if (line.isCutShort) check.notes.push(`${placeOf(line)} is cut short, as by a crash or a full disk`);
      else check.faults.push(`${placeOf(line)} was changed or forged`);
      seen.add(id);
      damaged = line;
      continue;
    }
    if (seen.has(id)) check.faults.push(`${placeOf(line)} is a copy of an earlier line`);
    else if (event?.event === 'log-checkpoint') startAgain(line, event);
    else reportMissing(after, (lost) => `${placeOf(line)} was removed: ${lost} stood here or above`, line);
    seen.add(id);
    damaged = undefined;
  }
  const end = lines.last?.file === EVENTS ? lines.last.number : 0;
  reportMissing(heads, (lost) => `${EVENTS} line ${end + 1} was removed: the log ended with ${lost}`);
  return check;
}

/** One pass over the log, so that the events that are kept are the very ones that were checked. */
export function readChecked<Kept>(store: Store, keep: Keep<Kept>): LogCheck & { kept: Kept[] } {
  // The heads come first, so that each one's line is in the log by the time we read it.
  const heads = headsOf(store);
  const { lines, kept } = linesOf(store, keep);
  return { ...checkLines(store, lines, heads), kept };
}

/** What was changed in, added to or removed from the log, since the last checkpoint that a person made. */
export function checkEvents(store: Store, onEvent?: () => void): LogCheck {
  const { faults, notes } = readChecked(store, () => void onEvent?.());
  return { faults, notes };
}
