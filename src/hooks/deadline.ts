import { Script } from 'node:vm';
import { codeOf } from '../platform/read.js';
import { Problem } from '../text/problem.js';

/** Well inside the timeout that we give each agent, since an agent runs the call when a hook times out. */
export const DEADLINE_MS = 10_000;

export function pastDeadline(): Problem {
  return new Problem(
    `it did not finish within ${DEADLINE_MS / 1000} seconds`,
    'try again, with less input or on a less busy machine',
  );
}

const CURRENT = Symbol.for('devops.work');
const runCurrent = new Script("globalThis[Symbol.for('devops.work')]()");

/** A timer cannot interrupt running code, but a script's timeout can. */
export function withinDeadline<Result>(work: () => Result, timeout: number = DEADLINE_MS): Result {
  Object.assign(globalThis, { [CURRENT]: work });
  try {
    return runCurrent.runInThisContext({ timeout, displayErrors: false });
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? pastDeadline() : error;
  }
}
