import { randomHex, sha256Hex } from '../crypto/digest.js';
import { now, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { Session, sessionsOf } from './session.js';

/** How long after it was announced a subagent may take to make its first call. */
const START_MS = 15 * 60_000;
/** The same once all that were announced seem to have come, since a chat may have been taken for one of them. */
const STRAGGLER_MS = 2 * 60_000;

/** What an event shows, in an agent whose subagents have ids of their own and name no parent. */
export type Kinship = 'opens' | 'prompted' | 'delegates' | 'acts';

function isWithin(ms: number, { store, folder }: Session, name: string): boolean {
  return Date.now() - (store.user.stat(`${folder}/${name}`)?.modified ?? 0) < ms;
}

/** A file for each subagent that was announced and has not come. */
function awaitedBy(session: Session): string[] {
  const names = session.store.user.list(`${session.folder}/awaited`).map((name) => `awaited/${name}`);
  return names.filter((name) => isWithin(START_MS, session, name));
}

function awaitOne({ store, folder }: Session): void {
  store.user.replace(`${folder}/awaited/${randomHex(8)}`, record({ ts: now() }));
}

function possibleParents({ store, id }: Session): Session[] {
  return sessionsOf(store)
    .filter((other) => other.id !== id)
    .map((other) => new Session(store, other.id))
    .filter((other) => isWithin(STRAGGLER_MS, other, 'delegated') || awaitedBy(other).length > 0);
}

function knownParents({ store, folder }: Session): Session[] | undefined {
  const known = parseObject(store.user.read(`${folder}/parents.json`))?.sessions;
  return Array.isArray(known) ? known.map((parent) => new Session(store, String(parent))) : undefined;
}

function setParents({ store, folder }: Session, parents: readonly Session[]): void {
  store.user.replace(`${folder}/parents.json`, record({ sessions: parents.map((parent) => parent.id) }));
}

const childFile = (parent: Session, { id }: Session): string =>
  `${parent.folder}/children/${sha256Hex(id).slice(0, 16)}`;

function guessParents(session: Session): Session[] {
  const { user } = session.store;
  const parents = possibleParents(session);
  // Between several, a level that went back up would pass from one chat to another.
  const [only] = parents.length === 1 ? parents : [];
  if (only) user.replace(childFile(only, session), record({ session: session.id }));
  setParents(session, parents);
  const [awaited] = only ? awaitedBy(only) : [];
  if (only && awaited) user.remove(`${only.folder}/${awaited}`);
  return parents;
}

/** A conversation that a person prompts is a chat, whatever it was taken for. */
function disown(session: Session): void {
  const parents = knownParents(session);
  for (const parent of parents ?? []) {
    if (session.store.user.stat(childFile(parent, session))) {
      // What it has read until now still counts, should it be a subagent after all.
      parent.marks.inherit(session.marks);
      // The subagent whose place it took may be yet to come.
      awaitOne(parent);
    }
    session.marks.inherit(parent.marks);
    session.store.user.remove(childFile(parent, session));
  }
  if (parents?.length !== 0) setParents(session, []);
}

function childrenOf({ store, folder }: Session): Session[] {
  return store.user
    .list(`${folder}/children`)
    .map((name) => new Session(store, String(parseObject(store.user.read(`${folder}/children/${name}`))?.session)));
}

/** The tie is a guess, so only levels cross it, and never a request or a permission. */
export function shareLevels(session: Session, kinship: Kinship): void {
  const { store, folder } = session;
  if (kinship === 'opens') {
    // A subagent is announced before it opens.
    if (!knownParents(session) && possibleParents(session).length === 0) setParents(session, []);
    return;
  }
  if (kinship === 'prompted') disown(session);
  if (kinship === 'delegates') {
    store.user.replace(`${folder}/delegated`, record({ ts: now() }));
    awaitOne(session);
  }
  const parents = knownParents(session) ?? guessParents(session);
  for (const relative of [...parents, ...childrenOf(session)]) session.marks.inherit(relative.marks);
}
