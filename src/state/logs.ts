import { type Folder, now, record } from './folder.js';
import type { Store } from './store.js';

const MAX_LOG_BYTES = 8 * 1024 * 1024;
const KEPT_GENERATIONS = 4;

/** Call with the lock held. The log becomes `NAME.TIME.jsonl`, and the oldest of those goes. */
export function putAside(folder: Folder, name: string): void {
  folder.rename(name, name.replace(/(\.jsonl)?$/, `.${Date.now()}.jsonl`));
  for (const old of generations(folder, name).slice(0, -KEPT_GENERATIONS - 1)) folder.remove(old);
}

export function appendToLog(folder: Folder, name: string, fields: object): void {
  folder.appendLine(name, record(fields));
  const isFull = (): boolean => (folder.stat(name)?.size ?? 0) > MAX_LOG_BYTES;
  if (isFull()) folder.locked(0, () => isFull() && putAside(folder, name));
}

/** The files of a log, from the oldest to the current one. */
export function generations(folder: Folder, name: string): string[] {
  const stem = name.replace(/\.jsonl$/, '');
  const older = folder.list('.').filter((file) => file.replace(/\.\d{13}\.jsonl$/, '') === stem && file !== name);
  return [...older.sort(), name];
}

export function logEvent(store: Store, event: string, fields: object = {}): void {
  appendToLog(store.project, 'events.jsonl', { ts: now(), event, ...fields });
}
