import type { Folder } from '../platform/folder.js';
import { logEvent } from '../state/events.js';
import { replaceProjectKey } from '../state/keys.js';
import { projectMarks } from '../state/session.js';
import type { Store } from '../state/store.js';
import { Problem } from '../text/problem.js';

const LOCK_WAIT_MS = 8000;

/** Call with the project's lock held. Sessions that already acted keep the marks that they took on. */
export function rotateLocked(store: Store, cause: 'command' | 'last-session-ended'): void {
  replaceProjectKey(store);
  projectMarks(store).removeAll();
  logEvent(store, 'key-rotated', { cause });
}

/** For a person's command, which can afford to outwait the lock of a process that was killed. */
export function withLockOn<Result>(folder: Folder, work: () => Result): Result {
  const results: Result[] = [];
  if (folder.locked(LOCK_WAIT_MS, () => results.push(work()))) return results[0] as Result;
  throw new Problem(`another process holds ${folder.path}/upkeep.lock`, 'try again');
}

export function withLock<Result>(store: Store, work: () => Result): Result {
  return withLockOn(store.project, work);
}

export function rotateKey(store: Store): void {
  withLock(store, () => rotateLocked(store, 'command'));
}
