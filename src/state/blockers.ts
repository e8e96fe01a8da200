import { now } from '../platform/folder.js';
import { visibleLine } from '../text/display.js';
import type { Store } from './store.js';

const FILE = 'blockers.md';
const HEADING = '# Waiting for a person\n\n<!-- devops blockers, version 1. `devops status` has the details. -->\n\n';
const MAX_BYTES = 128 * 1024;
const KEPT_LINES = 200;

function keep(store: Store, choose: (lines: string[]) => string[]): void {
  const lines = (store.project.read(FILE) ?? '').split('\n').filter((line) => line.startsWith('- '));
  store.project.replace(
    FILE,
    HEADING +
      choose(lines)
        .map((line) => `${line}\n`)
        .join(''),
  );
}

/** `text` may hold other people's words, so it is kept to one line and its markup is escaped. An id is listed once. */
export function addBlocker(store: Store, id: string, text: string): void {
  const listed = store.project.read(FILE);
  if (listed?.includes(`\n- ${id} `)) return;
  if (listed === undefined) store.project.create(FILE, HEADING);
  else if (listed.length > MAX_BYTES) keep(store, (lines) => lines.slice(-KEPT_LINES));
  store.project.appendLine(
    FILE,
    `- ${id} (${now()}): ${visibleLine(text.slice(0, 400)).replace(/[\\`*[\]<>]/g, '\\$&')}`,
  );
}

export function removeBlocker(store: Store, id: string): void {
  if (store.project.stat(FILE)) keep(store, (lines) => lines.filter((line) => !line.startsWith(`- ${id} `)));
}
