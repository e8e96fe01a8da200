import { isCutShort } from '../platform/folder.js';
import { asText, type JsonObject, parseObject } from '../text/json.js';
import { EVENTS, eventKey, genuineEvent, headsOf, logName, timeOfEvent } from './events.js';
import { generations } from './logs.js';
import type { Store } from './store.js';

/** What the check needs of a line. A long log would not fit in memory otherwise. */
interface Line {
  file: string;
  number: number;
  id: string;
  /** Undefined unless it is signed. */
  after?: string[];
  isCutShort: boolean;
  /** The whole record, of a signed line that is about the log itself. */
  event?: JsonObject;
}

export interface LogCheck {
  /** In the order of the log. */
  faults: string[];
  notes: string[];
}

function linesIn(store: Store, file: string, key: Buffer): Line[] {
  return (store.project.read(file) ?? '').split('\n').flatMap((raw, index): Line | [] => {
    const text = raw.trim();
    if (text === '') return [];
    const genuine = genuineEvent(key, text);
    return {
      file,
      number: index + 1,
      id: asText((genuine ?? parseObject(text))?.id),
      after: genuine?.after as string[] | undefined,
      isCutShort: !genuine && isCutShort(text),
      event: asText(genuine?.event).startsWith('log-') ? genuine : undefined,
    };
  });
}

/** Every line of every generation, read again if the log rotates meanwhile. */
function linesOf(store: Store): Line[] {
  const names = generations(store.project, EVENTS);
  const key = eventKey(store);
  const lines = names.flatMap((name) => linesIn(store, name, key));
  return generations(store.project, EVENTS).join() === names.join() ? lines : linesOf(store);
}

function placeOf({ file, number }: Line): string {
  return `${file} line ${number}`;
}

function dated(id: string): string {
  return `a line of ${new Date(timeOfEvent(id)).toJSON()}`;
}

/** The ids above a checkpoint that it cannot excuse: they came after it, and not at the same moment. */
function laterThan(checkpoint: JsonObject, above: readonly Line[]): Set<string> {
  const named = checkpoint.after as string[];
  const isParallel = ({ after = [] }: Line): boolean => after.some((id) => named.includes(id));
  const ids = above.filter((line) => !isParallel(line)).map(({ id }) => id);
  return new Set(ids.filter((id) => timeOfEvent(id) > timeOfEvent(asText(checkpoint.id))));
}

/** What was changed in, added to or removed from the log, since the last checkpoint that a person made. */
export function checkEvents(store: Store): LogCheck {
  // The heads come first, so that each one's line is in the log by the time we read it.
  const heads = headsOf(store);
  const lines = linesOf(store);
  const drops = lines.filter(({ event }) => event?.event === 'log-dropped');
  const droppedThrough = Math.max(0, ...drops.map(({ event }) => Date.parse(String(event?.through))));
  const everywhere = new Set(lines.filter(({ after }) => after).map(({ id }) => id));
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
    checkpoint = { place, later: laterThan(event, lines.slice(0, lines.indexOf(line))) };
  }

  function reportMissing(ids: readonly string[], removal: (line: string) => string, place?: string): void {
    if (checkpoint && ids.some((id) => checkpoint?.later.has(id))) {
      check.faults.push(`${checkpoint.place} is out of order: this checkpoint is older than lines above it`);
      checkpoint = undefined;
    }
    for (const id of ids.filter(isMissing)) {
      if (everywhere.has(id)) check.faults.push(`${place} is out of order: ${dated(id)} belongs above it`);
      else if (!damaged) check.faults.push(removal(dated(id)));
      else if (damaged.isCutShort) check.faults.push(`${placeOf(damaged)} was changed: it was whole when written`);
    }
  }

  for (const line of lines) {
    const { id, after, event } = line;
    const place = placeOf(line);
    if (!after) {
      if (line.isCutShort) check.notes.push(`${place} is cut short, as by a crash or a full disk`);
      else check.faults.push(`${place} was changed or forged`);
      seen.add(id);
      damaged = line;
      continue;
    }
    if (seen.has(id)) check.faults.push(`${place} is a copy of an earlier line`);
    else if (event?.event === 'log-checkpoint') startAgain(line, event);
    else reportMissing(after, (lost) => `${place} was removed: ${lost} stood here or above`, place);
    seen.add(id);
    damaged = undefined;
  }
  const end = lines.findLast(({ file }) => file === EVENTS)?.number ?? 0;
  reportMissing(heads, (lost) => `${EVENTS} line ${end + 1} was removed: the log ended with ${lost}`);
  return check;
}
