import { type Folder, now, record } from '../platform/folder.js';
import { visibleJson } from '../text/display.js';

export const CONTROL_LOG = 'control.jsonl';
const MAX_LOG_BYTES = 8 * 1024 * 1024;
const KEPT_GENERATIONS = 4;

/** Told of a file just before it is deleted. */
type BeforeDrop = (file: string) => void;

/** Call with the lock held. The log becomes `NAME.TIME.jsonl`, and the oldest of those goes. */
export function putAside(folder: Folder, name: string, beforeDrop?: BeforeDrop): void {
  folder.rename(name, name.replace(/(\.jsonl)?$/, `.${Date.now()}.jsonl`));
  for (const old of generations(folder, name).slice(0, -KEPT_GENERATIONS - 1)) {
    beforeDrop?.(old);
    folder.remove(old);
  }
}

export function rotateIfFull(folder: Folder, name: string, beforeDrop?: BeforeDrop): void {
  const isFull = (): boolean => (folder.stat(name)?.size ?? 0) > MAX_LOG_BYTES;
  if (isFull()) folder.locked(0, () => isFull() && putAside(folder, name, beforeDrop));
}

/** The files of a log, from the oldest to the current one. */
export function generations(folder: Folder, name: string): string[] {
  const stem = name.replace(/\.jsonl$/, '');
  const older = folder.list('.').filter((file) => file.replace(/\.\d{13}\.jsonl$/, '') === stem && file !== name);
  return [...older.sort(), name];
}

/** What operators do concerns every project, so it has a log in the user's state. */
export function logControl(user: Folder, event: string, fields: object): void {
  user.appendLine(CONTROL_LOG, visibleJson(record({ ts: now(), event, ...fields })));
  rotateIfFull(user, CONTROL_LOG);
}
