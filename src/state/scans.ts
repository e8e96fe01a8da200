import { hostname } from 'node:os';
import type { Folder } from '../platform/folder.js';
import { initLine, isRunning, sharesProcessIds } from '../platform/processes.js';

// The post-tool script leaves a note before it does anything else, and the guard removes it once the output is on
// record. So a note whose script has gone stands for output that the model may have read unscanned.
// A note is fields that each end in NUL: the version, the host, the script's folder, the session if it is known,
// and the line about process 1.

const FOLDER = 'scanning';
const NAME = /^([1-9]\d{0,8})-\d+$/;
/** Longer than any hook lasts. It decides where a process id cannot: on another host, in a sandbox, or once reused. */
const LONGEST_MS = 60_000;

export interface LostScan {
  name: string;
  at: number;
  cwd: string;
  session?: string;
}

/** The name of a script's note, from its `DEVOPS_SCAN`. */
export function scanNamed(variable: string | undefined): string | undefined {
  return NAME.exec(variable ?? '')?.[0];
}

export function nameScan(user: Folder, name: string, session: string): void {
  if (user.stat(`${FOLDER}/${name}`))
    user.replace(`${FOLDER}/${name}`, ['1', hostname(), process.cwd(), session, initLine(), ''].join('\0'));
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
    const [, host, cwd, session, init] = text.split('\0');
    const isFromHere = (): boolean => (!host || host === hostname()) && (init === undefined || sharesProcessIds(init));
    const isLost = (hasGone && isFromHere()) || Math.abs(Date.now() - at) > LONGEST_MS;
    return isLost ? { name, at, cwd: cwd || '/', session: session || undefined } : [];
  });
}
