import { type Folder, now, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { closeClaim, rootOfClaim } from './claims.js';
import { EVENTS } from './events.js';
import { Marks } from './marks.js';
import { notePrunedTainted } from './pruned.js';
import { readSession, Session } from './session.js';
import type { Store } from './store.js';

const DAY_MS = 24 * 60 * 60 * 1000;
/** As long as Claude Code keeps a conversation, and longer than any approval lasts. */
const KEPT_MS = 30 * DAY_MS;
/** Whatever is left over after this waits for the next new session. */
const BUDGET_MS = 100;
const LAST_RUN = 'pruned/last.json';

type StoreAt = (root: string) => Store;

function isOlder(folder: Folder, name: string, ageMs: number = KEPT_MS): boolean {
  return Date.now() - (folder.stat(name)?.modified ?? 0) > ageMs;
}

/** Only what was there before the level was read goes, so a mark that a hook adds meanwhile stays. */
function pruneSession(store: Store, name: string): void {
  const folder = `sessions/${name}`;
  if (!isOlder(store.project, `live/${name}`)) return;
  const copies = [store.project, store.user].map((copy) => ({ copy, entries: copy.list(folder) }));
  const marks = new Marks(store, folder);
  if (marks.isFlagged()) return;
  if (marks.isTainted()) notePrunedTainted(store.user, folder);
  store.project.remove(`live/${name}`);
  for (const { copy, entries } of copies) {
    for (const entry of entries) copy.remove(`${folder}/${entry}`);
    copy.removeIfEmpty(folder);
  }
}

/** A subagent's id stands for its parent for as long as the parent is kept. */
function pruneSubagent(store: Store, name: string): void {
  const parent = new Session(store, String(parseObject(store.user.read(`subagents/${name}`))?.session));
  if (store.user.stat(parent.folder)) return;
  if (parent.marks.isTainted()) notePrunedTainted(store.user, `sessions/${name.replace(/\.json$/, '')}`);
  store.user.remove(`subagents/${name}`);
}

/** What to do with an old entry of each folder in the user's state. */
function stepsFor(store: Store, storeAt: StoreAt): Record<string, (name: string) => void> {
  const { user } = store;
  const fieldsOf = (name: string): Record<string, unknown> => parseObject(user.read(name)) ?? {};
  return {
    sessions: (name) => pruneSession(storeAt(readSession(user, name)?.root ?? store.root), name),
    subagents: (name) => pruneSubagent(store, name),
    claims(name) {
      const id = name.replace(/\.json$/, '');
      closeClaim(storeAt(rootOfClaim(user, id) ?? store.root), id);
      user.remove(`claims/${name}`);
    },
    spent(name) {
      if (!(Date.parse(String(fieldsOf(`spent/${name}`).expires_at)) > Date.now())) user.remove(`spent/${name}`);
    },
    removed(name) {
      if (isOlder(user, `removed/${name}/${EVENTS}`)) user.remove(`removed/${name}`);
    },
    prompts(name) {
      if (fieldsOf(`prompts/${name}`).scheduled !== true) user.remove(`prompts/${name}`);
    },
  };
}

/** Nothing that an operator signs lasts over a week, so an older record of its use protects nothing. */
function pruneBesidePins({ user, operators }: Store): void {
  if (!operators) return;
  const { folder } = operators;
  for (const kind of ['spent', 'sessions']) {
    for (const name of folder.list(kind).map((entry) => `${kind}/${entry}`))
      if (isOlder(folder, name) && !user.stat(name)) folder.remove(name);
  }
}

/**
 * Removes what nothing has touched for 30 days, at most once a day. A session with an open finding is kept whole, and
 * a tainted one stays tainted. Each step is tried alone, so that one project's broken state stops no other's upkeep.
 */
export function prune(store: Store, storeAt: StoreAt): void {
  const { user } = store;
  if (!isOlder(user, LAST_RUN, DAY_MS)) return;
  const stopAt = performance.now() + BUDGET_MS;
  for (const [folder, step] of Object.entries(stepsFor(store, storeAt))) {
    for (const name of user.list(folder)) {
      if (!isOlder(user, `${folder}/${name}`)) continue;
      tried(() => step(name));
      // Entries that must be kept do not count, or enough of them would hide all that come after.
      if (performance.now() > stopAt && !user.stat(`${folder}/${name}`)) return;
    }
  }
  tried(() => pruneBesidePins(store));
  user.replace(LAST_RUN, record({ ts: now() }));
}
