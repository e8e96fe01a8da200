import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_BYTES } from '../platform/disk-folder.js';
import { isMissing } from '../platform/read.js';
import { isDeeperThan, type JsonObject, MAX_DEPTH, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { EVENTS } from './events.js';
import { generations } from './logs.js';
import type { Store } from './store.js';

/** A line of the log. A repository can ship one, so every field is other people's text. */
export type Event = JsonObject & { ts: string; event: string };

/** How far each file has been read. A file is known by its inode, which it keeps when the log rotates. */
export type Cursor = Map<string, number>;

export function isEvent(line: JsonObject | undefined): line is Event {
  return typeof line?.ts === 'string' && typeof line.event === 'string' && !isDeeperThan(line, MAX_DEPTH);
}

/** Clearing a finding concerns every session that it flagged. */
export function sessionsOfEvent({ session, sessions }: Event): string[] {
  if (typeof session === 'string') return [session];
  return [session ?? sessions].flat().filter((id) => typeof id === 'string');
}

/** The whole lines past the cursor, which it moves. */
function readOn(path: string, cursor: Cursor): string {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES)
      throw new Problem(`${path} is not a regular file of at most ${MAX_FILE_BYTES} bytes`, 'move it away');
    const file = `${stats.ino} ${stats.birthtimeMs}`;
    const known = cursor.get(file) ?? 0;
    const start = known > stats.size ? 0 : known;
    const bytes = Buffer.alloc(stats.size - start);
    readSync(descriptor, bytes, 0, bytes.length, start);
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    cursor.set(file, start + whole.length);
    return new TextDecoder().decode(whole);
  } finally {
    closeSync(descriptor);
  }
}

/** The events of a project on disk, the oldest first. With the same cursor, a later call gives only what is new. */
export function* readEvents(store: Store, cursor: Cursor = new Map()): Generator<Event> {
  for (const name of generations(store.project, EVENTS)) {
    let text = '';
    try {
      if (store.project.stat(name)) text = readOn(join(store.project.path, name), cursor);
    } catch (error) {
      // It has just rotated, and is read under its new name next time.
      if (!isMissing(error)) throw error;
    }
    for (const line of text.split('\n')) {
      const event = parseObject(line);
      if (isEvent(event)) yield event;
    }
  }
}
