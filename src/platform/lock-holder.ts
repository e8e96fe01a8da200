import { hostname } from 'node:os';
import { parseObject } from '../text/json.js';
import { record } from './folder.js';
import { initLine, isRunning, sharesProcessIds } from './processes.js';

// The library renews a lock from a timer, which cannot fire during our work. So the holder says who it is instead.

export const HOLDER = 'upkeep.holder';
/** For a holder that has gone, or that cannot be seen from here. */
const STALE_MS = 5000;
/** A process id can be reused. */
export const LONGEST_HOLD_MS = 10 * 60_000;

export function holderRecord(): string {
  return record({ host: hostname(), pid: process.pid, init: initLine() });
}

export function isAbandoned(lockedAt: number, holder: string | undefined): boolean {
  const age = Math.abs(Date.now() - lockedAt);
  if (age <= STALE_MS) return false;
  const { host, pid, init } = parseObject(holder) ?? {};
  const isAtWork = host === hostname() && sharesProcessIds(String(init)) && Number(pid) > 0 && isRunning(Number(pid));
  return !isAtWork || age > LONGEST_HOLD_MS;
}
