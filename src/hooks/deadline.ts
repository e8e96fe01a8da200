import { within } from '../platform/time-limit.js';
import { Problem } from '../text/problem.js';

/** Well inside the timeout that we give each agent, since an agent runs the call when a hook times out. */
export const DEADLINE_MS = 10_000;

/** Still inside the agents' 30 seconds, with time to flag the session. */
const LONGEST_MS = 24_000;

/** Scanning is linear, so each million bytes earns a second. */
export function deadlineFor(bytes: number): number {
  return Math.min(DEADLINE_MS + Math.floor(bytes / 1_000_000) * 1000, LONGEST_MS);
}

export function pastDeadline(timeout: number = DEADLINE_MS): Problem {
  return new Problem(
    `it did not finish within ${timeout / 1000} seconds`,
    'try again, with less input or on a less busy machine',
  );
}

export function withinDeadline<Result>(work: () => Result, timeout: number): Result {
  return within(timeout, work, () => {
    throw pastDeadline(timeout);
  });
}
