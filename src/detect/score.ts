import type { Category, Match } from './finding.js';

/** A match with what it counts for. `core` is the part that the pattern matched. */
export interface Evidence {
  match: Match;
  core: { start: number; end: number };
  weight: number;
  isMention: boolean;
}

/** Below this weight a match is a hint: ordinary on its own, telling beside another match. */
const HINT = 0.5;
const HINT_REACH = 300;
/** Quoted examples are worth a warning, however many there are. */
const MENTION_SCORE = 0.6;
const MAX_SCORE = 0.99;
/** In these categories every further match adds. In the rest, the strongest stands for all. */
const CUMULATIVE: readonly Category[] = ['instruction-override', 'role-hijack'];

function isSupported(all: readonly Evidence[], index: number, hint: Evidence): boolean {
  return all
    .slice(Math.max(0, index - 4), index + 5)
    .some(
      ({ match, core }) =>
        match.rule !== hint.match.rule &&
        core.start - hint.core.end <= HINT_REACH &&
        hint.core.start - core.end <= HINT_REACH,
    );
}

/** Sorts the evidence and drops each hint that stands alone. */
export function corroborated(evidence: readonly Evidence[]): Evidence[] {
  return evidence
    .toSorted((a, b) => a.core.start - b.core.start || b.weight - a.weight)
    .filter((item, index, all) => item.weight >= HINT || isSupported(all, index, item));
}

/** Combines sorted evidence as independent chances. Words that two rules of one category match count once. */
export function scoreOf(evidence: readonly Evidence[]): number {
  const weights = new Map<string, number>();
  const latest = new Map<Category, { key: string; end: number }>();
  let quoted = 0;
  for (const { match, core, weight, isMention } of evidence) {
    if (isMention) {
      quoted = Math.max(quoted, Math.min(weight, MENTION_SCORE));
      continue;
    }
    let key: string = match.category;
    if (weight < HINT) key = `hint ${match.rule}`;
    else if (CUMULATIVE.includes(match.category)) {
      const last = latest.get(match.category);
      key = last && core.start < last.end ? last.key : `${match.category} ${core.start}`;
      latest.set(match.category, { key, end: Math.max(core.end, last?.end ?? 0) });
    }
    weights.set(key, Math.max(weight, weights.get(key) ?? 0));
  }
  let doubt = 1;
  for (const weight of weights.values()) doubt *= 1 - weight;
  return Math.min(MAX_SCORE, Math.round(Math.max(quoted, 1 - doubt) * 1000) / 1000);
}
