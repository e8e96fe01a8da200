import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { type Folder, record } from '../platform/folder.js';
import { commandOf, isRunning, sharesProcessIds } from '../platform/processes.js';
import { parseObject } from '../text/json.js';

// The post-tool script leaves a note before it does anything else, and the guard removes it once the output is on
// record. So a note whose script has gone stands for output that the model may have read unscanned.
// A note is fields that each end in NUL: the version, the host, the script's folder, an empty one, and the
// line about process 1. The guard adds records, each on a line: whose output it is, and that the script is overdue.

const FOLDER = 'scanning';
const NAME = /^([1-9]\d{0,8})-\d+$/;
/** Longer than any hook lasts. It decides where a process id cannot: on another host, in a sandbox, or once reused. */
const LONGEST_MS = 60_000;

const SCRIPT = 'external-content-boundary.sh';
const OVERDUE = record({ overdue: true });

/** A conversation, as its event named it. */
export interface Reader {
  id: string | undefined;
  parent?: string;
  cwd: string;
}

export interface LostScan {
  name: string;
  at: number;
  cwd: string;
  reader?: Reader;
}

/** The name of a script's note, from its `DEVOPS_SCAN`. */
export function scanNamed(variable: string | undefined): string | undefined {
  return NAME.exec(variable ?? '')?.[0];
}

function addTo(user: Folder, name: string, line: string): void {
  if (user.stat(`${FOLDER}/${name}`)?.size) user.appendLine(`${FOLDER}/${name}`, line);
}

export function nameScan(user: Folder, name: string, { id, parent, cwd }: Reader): void {
  addTo(user, name, record({ id, parent, cwd: resolve(cwd) }));
}

function readerIn(lines: readonly string[]): Reader | undefined {
  const { id, parent, cwd } = lines.map((line) => parseObject(line)).find((found) => found?.cwd) ?? {};
  const text = (field: unknown): string | undefined => (typeof field === 'string' ? field : undefined);
  return typeof cwd === 'string' ? { id: text(id), parent: text(parent), cwd } : undefined;
}

export function endScan(user: Folder, name: string): void {
  user.remove(`${FOLDER}/${name}`);
}

export function lostScans(user: Folder): LostScan[] {
  return user.list(FOLDER).flatMap((name) => {
    const pid = NAME.exec(name)?.[1];
    if (!pid) return [];
    // Asked first: a script that ends well has had its note removed by then.
    const hasGone = !isRunning(Number(pid));
    const [text, at] = [user.read(`${FOLDER}/${name}`), user.stat(`${FOLDER}/${name}`)?.modified];
    if (text === undefined || at === undefined) return [];
    // A record that was added just as its note was removed.
    if (text.startsWith('{')) {
      endScan(user, name);
      return [];
    }
    const [, host, cwd, , init, added = ''] = text.split('\0');
    const lines = added.split('\n');
    const isFromHere = (): boolean => (!host || host === hostname()) && (init === undefined || sharesProcessIds(init));
    const lost = { name, at, cwd: cwd || '/', reader: readerIn(lines) };
    if (hasGone && isFromHere()) return lost;
    if (Math.abs(Date.now() - at) <= LONGEST_MS) return [];
    // The machine may have slept, so a script that is still there gets its time once more.
    if (lines.includes(OVERDUE) || !isFromHere() || !commandOf(Number(pid)).includes(SCRIPT))
      return user.stat(`${FOLDER}/${name}`) ? lost : [];
    addTo(user, name, OVERDUE);
    return [];
  });
}
