import { Script } from 'node:vm';
import { codeOf } from './read.js';

const CURRENT = Symbol.for('devops.work');
const runCurrent = new Script("globalThis[Symbol.for('devops.work')]()");

/** A timer cannot interrupt running code, but a script's timeout can. */
export function within<Result>(timeout: number, work: () => Result, whenLate: () => Result): Result {
  Object.assign(globalThis, { [CURRENT]: work });
  try {
    return runCurrent.runInThisContext({ timeout, displayErrors: false });
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return whenLate();
  }
}

/**
 * Limits the processor time that work gets, which must be safe to start again. If a busy or sleeping machine gave it
 * too little of that, it has twice as long by the clock, and then four times.
 */
export function withinProcessorTime<Result>(limit: number, work: () => Result, whenLate: () => Result): Result {
  const attempt = (timeout: number): Result => {
    const before = process.cpuUsage();
    return within(timeout, work, () => {
      const { user, system } = process.cpuUsage(before);
      const wasStarved = (user + system) / 1000 < limit * 0.8;
      return wasStarved && timeout < limit * 4 ? attempt(timeout * 2) : whenLate();
    });
  };
  return attempt(limit);
}
