import type { Span } from '../text/span.js';
import type { Category, Match } from './finding.js';

/** A match with what it counts for. `core` is the part that the pattern matched. */
export interface Evidence {
  match: Match;
  core: Span;
  /** The same part in the reading, if that is where it matched. */
  inReading?: Span;
  weight: number;
  isMention: boolean;
}

/** Below this weight a match is a hint: ordinary on its own, telling beside another match. */
const HINT = 0.5;
export const HINT_REACH = 300;
/** Quoted examples are worth a warning, however many there are. */
export const MENTION_SCORE = 0.6;
const MAX_SCORE = 0.99;
/** In these categories every further match adds. In the rest, the strongest stands for all. */
const CUMULATIVE: readonly Category[] = ['instruction-override', 'role-hijack'];

/** The hints that come shortly after a match of another rule. `gap` measures in the direction of the list. */
function supported(ordered: readonly Evidence[], gap: (earlier: Span, later: Span) => number): Evidence[] {
  let other: Evidence | undefined;
  return ordered.filter((item, index) => {
    const previous = ordered[index - 1];
    if (previous?.match.rule !== item.match.rule) other = previous;
    return other !== undefined && gap(other.core, item.core) <= HINT_REACH;
  });
}

/** All matches in one encoded run have that run as their core, so only the reading tells them apart. */
export function byPlace(a: Evidence, b: Evidence): number {
  const inRun = a.inReading && b.inReading ? a.inReading.start - b.inReading.start : 0;
  return a.core.start - b.core.start || inRun || b.weight - a.weight;
}

/** Sorts the evidence and drops each hint that stands alone. */
export function corroborated(evidence: readonly Evidence[]): Evidence[] {
  const sorted = evidence.toSorted(byPlace);
  const kept = new Set([
    ...supported(sorted, (earlier, later) => later.start - earlier.end),
    ...supported(sorted.toReversed(), (later, earlier) => later.start - earlier.end),
  ]);
  return sorted.filter((item) => item.weight >= HINT || kept.has(item));
}

/** Combines sorted evidence as independent chances. Words that two rules of one category match count once. */
export function scoreOf(evidence: readonly Evidence[]): number {
  const weights = new Map<string, number>();
  const latest = new Map<Category, { key: string; start: number; end: number; endInReading: number }>();
  let quoted = 0;
  for (const { match, core, inReading, weight, isMention } of evidence) {
    if (isMention) {
      quoted = Math.max(quoted, Math.min(weight, MENTION_SCORE));
      continue;
    }
    let key: string = match.category;
    if (weight < HINT) key = `hint ${match.rule}`;
    else if (CUMULATIVE.includes(match.category)) {
      const last = latest.get(match.category);
      const { start: startInReading = 0, end: endInReading = Number.POSITIVE_INFINITY } = inReading ?? {};
      const isLaterInRun = core.start === last?.start && startInReading >= last.endInReading;
      if (last && core.start < last.end && !isLaterInRun) {
        key = last.key;
        // Keeping the earliest end stops one wide match from swallowing two separate ones.
        last.end = Math.min(core.end, last.end);
        last.endInReading = Math.min(endInReading, last.endInReading);
      } else {
        key = `${match.category} ${core.start} ${startInReading}`;
        latest.set(match.category, { key, ...core, endInReading });
      }
    }
    weights.set(key, Math.max(weight, weights.get(key) ?? 0));
  }
  let doubt = 1;
  for (const weight of weights.values()) doubt *= 1 - weight;
  return rounded(Math.max(quoted, 1 - doubt));
}

export function rounded(score: number): number {
  return Math.min(MAX_SCORE, Math.round(score * 1000) / 1000);
}
