import { isCutShort } from '../platform/folder.js';
import { asText, type JsonObject, parseObject } from '../text/json.js';
import { EVENTS, eventKey, genuineEvent, headsOf, logName, timeOfEvent } from './events.js';
import { generations } from './logs.js';
import type { Store } from './store.js';

interface Line {
  place: string;
  text: string;
  /** Undefined unless it is signed. */
  event?: JsonObject;
}

export interface LogCheck {
  /** In the order of the log. */
  faults: string[];
  notes: string[];
}

/** Every line of every generation, read again if the log rotates meanwhile. */
function linesOf(store: Store): Line[] {
  const names = generations(store.project, EVENTS);
  const files = names.map((name) => ({ name, lines: (store.project.read(name) ?? '').split('\n') }));
  if (generations(store.project, EVENTS).join() !== names.join()) return linesOf(store);
  const key = eventKey(store);
  return files.flatMap(({ name, lines }) =>
    lines
      .map((text, index) => ({ place: `${name} line ${index + 1}`, text: text.trim() }))
      .filter(({ text }) => text !== '')
      .map((line) => ({ ...line, event: genuineEvent(key, line.text) })),
  );
}

function dated(id: string): string {
  return `a line of ${new Date(timeOfEvent(id)).toJSON()}`;
}

/** The ids above a checkpoint that it cannot excuse: they came after it, and not at the same moment. */
function laterThan(checkpoint: JsonObject, above: readonly Line[]): Set<string> {
  const named = checkpoint.after as string[];
  const isParallel = ({ event }: Line): boolean =>
    event !== undefined && (event.after as string[]).some((id) => named.includes(id));
  const ids = above.filter((line) => !isParallel(line)).map(({ text }) => asText(parseObject(text)?.id));
  return new Set(ids.filter((id) => timeOfEvent(id) > timeOfEvent(asText(checkpoint.id))));
}

/** What was changed in, added to or removed from the log, since the last checkpoint that a person made. */
export function checkEvents(store: Store): LogCheck {
  // The heads come first, so that each one's line is in the log by the time we read it.
  const heads = headsOf(store);
  const lines = linesOf(store);
  const drops = lines.filter(({ event }) => event?.event === 'log-dropped');
  const droppedThrough = Math.max(0, ...drops.map(({ event }) => Date.parse(String(event?.through))));
  const everywhere = new Set(lines.map(({ event }) => event?.id));
  const seen = new Set<unknown>();
  const isMissing = (id: string): boolean => !seen.has(id) && timeOfEvent(id) > droppedThrough;
  let check: LogCheck = { faults: [], notes: [] };
  /** The line just above, if it is not as it was written. It is then what became of a line that is missing here. */
  let damaged: Line | undefined;
  /** If the log goes on from one of the `later` lines, the checkpoint was moved down to hide what became of them. */
  let checkpoint: { place: string; later: Set<string> } | undefined;

  function startAgain(line: Line, event: JsonObject): void {
    const { place } = line;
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
      else if (isCutShort(damaged.text)) check.faults.push(`${damaged.place} was changed: it was whole when written`);
    }
  }

  for (const line of lines) {
    const { place, text, event } = line;
    if (!event) {
      if (isCutShort(text)) check.notes.push(`${place} is cut short, as by a crash or a full disk`);
      else check.faults.push(`${place} was changed or forged`);
      seen.add(parseObject(text)?.id);
      damaged = line;
      continue;
    }
    if (seen.has(event.id)) check.faults.push(`${place} is a copy of an earlier line`);
    else if (event.event === 'log-checkpoint') startAgain(line, event);
    else reportMissing(event.after as string[], (lost) => `${place} was removed: ${lost} stood here or above`, place);
    seen.add(event.id);
    damaged = undefined;
  }
  const end =
    lines
      .findLast(({ place }) => place.startsWith(`${EVENTS} `))
      ?.place.split(' ')
      .at(-1) ?? 0;
  reportMissing(heads, (lost) => `${EVENTS} line ${Number(end) + 1} was removed: the log ended with ${lost}`);
  return check;
}
