import { sha256Hex } from '../crypto/digest.js';
import { now, record } from '../platform/folder.js';
import type { Store } from './store.js';

const REFRESH_MS = 30_000;

function folderOf(store: Store, agent: string): string {
  return `fired/${sha256Hex(store.repository).slice(0, 16)}/${agent}`;
}

/** Evidence for `devops doctor` that the agent itself runs a hook in this repository. */
export function noteFired(store: Store, agent: string, hook: string): void {
  const name = `${folderOf(store, agent)}/${hook}`;
  if (Date.now() - (store.user.stat(name)?.modified ?? 0) > REFRESH_MS) store.user.replace(name, record({ ts: now() }));
}

export function lastFired(store: Store, agent: string): Record<string, string> {
  const folder = folderOf(store, agent);
  const hooks = store.user.list(folder).filter((name) => !name.endsWith('.tmp'));
  return Object.fromEntries(
    hooks.map((hook) => [hook, new Date(store.user.stat(`${folder}/${hook}`)?.modified ?? 0).toISOString()]),
  );
}
