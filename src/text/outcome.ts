import { Problem } from './problem.js';

export type Outcome<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: Problem };

/** Runs a step that bad configuration or state may defeat. Any other error is a crash, and goes on up. */
export function tried<Value>(step: () => Value): Outcome<Value> {
  try {
    return { value: step() };
  } catch (error) {
    if (error instanceof Problem) return { fault: error };
    throw error;
  }
}

/** Runs every step, so that one failure loses no other's work, and returns the first fault. */
export function tryEach(...steps: readonly (() => unknown)[]): Problem | undefined {
  return steps.map((step) => tried(step).fault).find(Boolean);
}
