import { hostname } from 'node:os';

/** Less than this is the time between two readings, or a correction that needs no thought. */
const SLACK_MS = 1000;

/** A reading of the clock that nobody can set. It starts again at each boot. */
export interface Ticks {
  host: string;
  ms: number;
}

export function ticks(): Ticks {
  return { host: hostname(), ms: Number(process.hrtime.bigint() / 1_000_000n) };
}

/** By how many milliseconds, at most, the clock has been set back since it showed `then`. */
export function setBackSince(then: number, atThen: Ticks | undefined): number {
  const [{ host, ms }, now] = [ticks(), Date.now()];
  const isSameBoot = atThen?.host === host && atThen.ms <= ms;
  // With nothing to measure by, all that has happened since the boot may have come after it.
  const passed = isSameBoot ? ms - atThen.ms : now < then - SLACK_MS ? ms : 0;
  const lost = then + passed - now;
  return lost > SLACK_MS ? lost + SLACK_MS : 0;
}
