import { join } from 'node:path';
import { MAX_FILE_BYTES } from '../platform/disk-folder.js';
import { isCutShort } from '../platform/folder.js';
import { readLines } from '../platform/read.js';
import { asText, type JsonObject, parseObject } from '../text/json.js';
import { type Event, isEvent } from './event-reader.js';
import { EVENTS, eventVerifier } from './events.js';
import { generations } from './logs.js';
import type { Store } from './store.js';

/** What the check needs of a line. */
export interface Line {
  file: string;
  number: number;
  id: string;
  /** Undefined unless it is signed. */
  after?: string[];
  isCutShort: boolean;
  /** The whole record, of a signed line that is about the log itself. */
  event?: JsonObject;
}

/** The lines of a log. Most are signed and name just the line above, and of those only the id is held. */
export class Lines {
  private readonly runs: { first: Line; ids: string[] }[] = [];
  last: Line | undefined;

  add(line: Line): void {
    const { file, number, after, event } = line;
    const { last } = this;
    const follows = last?.file === file && last.number === number - 1 && after?.length === 1 && after[0] === last.id;
    if (follows && !event) this.runs.at(-1)?.ids.push(line.id);
    else this.runs.push({ first: line, ids: [] });
    this.last = line;
  }

  aboutLog(): JsonObject[] {
    return this.runs.flatMap(({ first }) => (first.event ? [first.event] : []));
  }

  *[Symbol.iterator](): Generator<Line> {
    for (const { first, ids } of this.runs) {
      let line = first;
      yield line;
      for (const id of ids) {
        line = { file: line.file, number: line.number + 1, id, after: [line.id], isCutShort: false, event: undefined };
        yield line;
      }
    }
  }
}

/** What to keep of an event, if anything. */
export type Keep<Kept> = (event: Event, isSigned: boolean) => Kept | undefined;

/** Every line of every generation on disk, read again if the log rotates meanwhile. */
export function linesOf<Kept>(store: Store, keep: Keep<Kept>): { lines: Lines; kept: Kept[] } {
  const names = generations(store.project, EVENTS);
  const isGenuine = eventVerifier(store);
  const lines = new Lines();
  const kept: Kept[] = [];
  for (const file of names.filter((name) => store.project.stat(name))) {
    let number = 0;
    const take = (raw: string, isEnded = true): void => {
      number++;
      const text = raw.trim();
      if (text === '') return;
      const parsed = parseObject(text);
      const genuine = isGenuine(text) ? parsed : undefined;
      lines.add({
        file,
        number,
        id: asText(parsed?.id),
        after: genuine?.after as string[] | undefined,
        isCutShort: !genuine && isCutShort(text),
        event: asText(genuine?.event).startsWith('log-') ? genuine : undefined,
      });
      const value = isEnded && isEvent(parsed) ? keep(parsed, genuine !== undefined) : undefined;
      if (value !== undefined) kept.push(value);
    };
    take(readLines(join(store.project.path, file), MAX_FILE_BYTES, take) ?? '', false);
  }
  return generations(store.project, EVENTS).join() === names.join() ? { lines, kept } : linesOf(store, keep);
}
