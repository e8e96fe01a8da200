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
