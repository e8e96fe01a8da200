import { sha256Hex } from '../crypto/digest.js';
import { now, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { Session, sessionsOf } from './session.js';

/** How long after it was announced a subagent may take to make its first call. */
const START_MS = 15 * 60_000;

/** What an event shows, in an agent whose subagents have ids of their own and name no parent. */
export type Kinship = 'prompted' | 'delegates' | 'acts';

/** Settled at a conversation's first call. One that a person prompted before that is nobody's subagent. */
function parentsOf({ store, folder, id }: Session): Session[] {
  const known = parseObject(store.user.read(`${folder}/parents.json`))?.sessions;
  if (Array.isArray(known)) return known.map((parent) => new Session(store, String(parent)));
  const parents = sessionsOf(store)
    .filter((other) => other.id !== id)
    .map((other) => new Session(store, other.id))
    .filter((other) => Date.now() - (store.user.stat(`${other.folder}/delegated`)?.modified ?? 0) < START_MS);
  // Between several, a level that went back up would pass from one chat to another.
  const [only] = parents.length === 1 ? parents : [];
  if (only) store.user.replace(`${only.folder}/children/${sha256Hex(id).slice(0, 16)}`, record({ session: id }));
  store.user.replace(`${folder}/parents.json`, record({ sessions: parents.map((parent) => parent.id) }));
  return parents;
}

function childrenOf({ store, folder }: Session): Session[] {
  return store.user
    .list(`${folder}/children`)
    .map((name) => new Session(store, String(parseObject(store.user.read(`${folder}/children/${name}`))?.session)));
}

/** The tie is a guess, so only levels cross it, and never a request or a permission. */
export function shareLevels(session: Session, kinship: Kinship): void {
  const { store, folder } = session;
  if (kinship === 'prompted') store.user.create(`${folder}/parents.json`, record({ sessions: [] }));
  if (kinship === 'delegates') store.user.replace(`${folder}/delegated`, record({ ts: now() }));
  for (const relative of [...parentsOf(session), ...childrenOf(session)]) session.marks.inherit(relative.marks);
}
