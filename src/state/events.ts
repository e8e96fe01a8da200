import { randomId, sha256Hex } from '../crypto/digest.js';
import { mac, macOfMany } from '../crypto/mac.js';
import { record } from '../platform/folder.js';
import { visibleJson } from '../text/display.js';
import { parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { userSecret } from './keys.js';
import { rotateIfFull } from './logs.js';
import type { Store } from './store.js';

// Each line is signed, and names in `after` the lines that nothing had named yet. The ids of those wait as empty files
// in the user's state. So every line is named by a later one or by such a file, and parallel hooks need no lock.

export const EVENTS = 'events.jsonl';
const LABEL = 'devops/event/v1';
const ending = (hex: string): string => `,"entry_hmac":"${hex}"}`;
const ENDING_CHARS = ending('').length + 64;

/** Tells this log from those of the user's other projects, which are signed with the same key. */
export function logName(store: Store): string {
  return sha256Hex(store.root).slice(0, 16);
}

function headsFolder(store: Store): string {
  return `log-heads/${logName(store)}`;
}

/** The ids of the newest lines. */
export function headsOf(store: Store): readonly string[] {
  return store.user.list(headsFolder(store));
}

/** An id starts with its line's time, so that a missing line can still be dated. */
export function timeOfEvent(id: string): number {
  return Number.parseInt(id, 10);
}

function eventKey(store: Store): Buffer {
  return Buffer.from(userSecret(store), 'hex');
}

/** Tells whether a line is signed with the user's key. Whoever could time this could read the key as well. */
export function eventVerifier(store: Store): (line: string) => boolean {
  const macOf = macOfMany(eventKey(store), LABEL);
  return (line) => line.slice(-ENDING_CHARS) === ending(macOf(line.slice(0, -ENDING_CHARS)));
}

/** Renaming costs far less than making one file and deleting another. It fails if a parallel hook was first. */
function moveHeads({ user }: Store, folder: string, named: readonly string[], id: string): void {
  const [first] = named;
  const isMoved = first !== undefined && !tried(() => user.rename(`${folder}/${first}`, `${folder}/${id}`)).fault;
  if (!isMoved) user.mark(`${folder}/${id}`, '');
  for (const old of named.slice(isMoved ? 1 : 0)) user.remove(`${folder}/${old}`);
}

function append(store: Store, event: string, fields: object): void {
  const time = new Date();
  const id = `${time.getTime()}-${randomId()}`;
  const entry = { ts: time.toISOString(), event, ...fields, id };
  const heads = headsFolder(store);
  let line: string | undefined;
  let after: readonly string[];
  try {
    after = store.user.list(heads);
    const body = visibleJson(record({ ...entry, after })).slice(0, -1);
    line = body + ending(mac(eventKey(store), LABEL, [body]).toString('hex'));
  } finally {
    // An event that cannot be signed is still worth having.
    store.project.appendLine(EVENTS, line ?? visibleJson(record(entry)));
  }
  moveHeads(store, heads, after, id);
}

/** Says, in a signed line, up to when lines may be missing because their file was rotated away. */
function noteDropped(store: Store, file: string): void {
  const isGenuine = eventVerifier(store);
  const newest = (store.project.read(file) ?? '').split('\n').slice(-100);
  const times = newest.filter(isGenuine).map((line) => Date.parse(String(parseObject(line)?.ts)) || 0);
  append(store, 'log-dropped', { file, through: new Date(Math.max(0, ...times)).toISOString() });
}

export function logEvent(store: Store, event: string, fields: object = {}): void {
  append(store, event, fields);
  rotateIfFull(store.project, EVENTS, (file) => noteDropped(store, file));
}

/** A person accepts the log as it stands. */
export function logCheckpoint(store: Store, approver: string, rationale: string): void {
  logEvent(store, 'log-checkpoint', { approver, rationale, log: logName(store) });
}
