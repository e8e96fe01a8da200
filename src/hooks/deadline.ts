import { within } from '../platform/time-limit.js';
import { Problem } from '../text/problem.js';

/** Well inside the timeout that we give each agent, since an agent runs the call when a hook times out. */
export const DEADLINE_MS = 10_000;

export function pastDeadline(): Problem {
  return new Problem(
    `it did not finish within ${DEADLINE_MS / 1000} seconds`,
    'try again, with less input or on a less busy machine',
  );
}

export function withinDeadline<Result>(work: () => Result, timeout: number = DEADLINE_MS): Result {
  return within(timeout, work, () => {
    throw pastDeadline();
  });
}
