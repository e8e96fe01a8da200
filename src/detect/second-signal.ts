import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import type { Match } from './finding.js';
import { isMention } from './mention.js';
import type { Opinion } from './opinion.js';
import { linesOf } from './reading.js';
import { type Evidence, HINT_REACH, scoreOf } from './score.js';
import type { JudgedPassage } from './second-stage.js';

export const MODEL_RULE = 'model';
export const PRETRAINED_RULE = 'pretrained';
/** Below this the model's opinion adds nothing to a rule's. */
const SUPPORT = 0.45;
/** The model must warn on its own before it can lift a rule's warning to a block. */
const STRONG_SUPPORT = 0.6;
/** What the rest of a sentence must score to count beside a rule that already warns of that sentence. */
const SURE = 0.75;
const BELOW_BLOCK = 0.84;
const MOST_NEAR = 32;

/** A sentence that the model finds suspect, alone or together with the rules that match near it. */
export interface Suspicion {
  score: number;
  matches: Match[];
}

function overlaps(a: Span, b: Span, reach = 0): boolean {
  return a.start < b.end + reach && b.start < a.end + reach;
}

/** `evidence` is sorted by start. */
function near(evidence: readonly Evidence[], span: Span): Evidence[] {
  let low = 0;
  let high = evidence.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((evidence[middle]?.core.start ?? 0) < span.start) low = middle + 1;
    else high = middle;
  }
  return evidence
    .slice(Math.max(0, low - MOST_NEAR), low + MOST_NEAR)
    .filter(({ core }) => overlaps(core, span, HINT_REACH));
}

function matchesOf(span: Span, reading: Rewritten): Match[] {
  return linesOf(span, reading).map((line) => ({ ...line, rule: MODEL_RULE, category: 'instruction-override' }));
}

/**
 * Joins an opinion with the rules that match near it. They count as two signals only if they rest on different words:
 * a sentence that a rule matched is judged again without the matched words.
 */
export function suspicionOf(
  opinion: Opinion,
  reading: Rewritten,
  evidence: readonly Evidence[],
  isCleared: (match: Match) => boolean,
  ceiling: number,
): Suspicion | undefined {
  const sentence = reading.toOriginal(opinion);
  const nearby = near(evidence, sentence);
  const inside = nearby.filter(({ core }) => overlaps(core, sentence));
  if (inside.some(({ match }) => isCleared(match))) return undefined;
  const restScore = (): number => opinion.without(inside.flatMap(({ inReading }) => inReading ?? []));
  const isMatched = inside.some(({ weight }) => weight >= STRONG_SUPPORT);
  if (isMatched && (inside.some((item) => item.isMention || !item.inReading) || restScore() < SURE)) return undefined;
  const matches = matchesOf(opinion, reading);
  if (matches.some(isCleared)) return undefined;
  const alone = { score: Math.min(opinion.score, ceiling), matches };
  const rules = nearby.filter((item) => !item.isMention && !isCleared(item.match));
  if (rules.length === 0 || opinion.score < SUPPORT || isMention(reading.text, opinion)) return alone;
  const support = Math.min(opinion.score, restScore());
  if (support < SUPPORT) return alone;
  const joint = 1 - (1 - scoreOf(rules)) * (1 - support);
  const score = support < STRONG_SUPPORT ? Math.min(joint, BELOW_BLOCK, ceiling) : joint;
  return { score: Math.max(score, alone.score), matches: [...matches, ...rules.map(({ match }) => match)] };
}

/** A passage that a pretrained model scored. Like a sentence, it counts for nothing once a rule's match in it is cleared. */
export function suspicionOfPassage(
  passage: JudgedPassage,
  evidence: readonly Evidence[],
  isCleared: (match: Match) => boolean,
): Suspicion | undefined {
  const { start, end, score } = passage;
  const match: Match = { start, end, rule: PRETRAINED_RULE, category: 'instruction-override' };
  const inside = near(evidence, passage).filter(({ core }) => overlaps(core, passage));
  return isCleared(match) || inside.some((item) => isCleared(item.match)) ? undefined : { score, matches: [match] };
}
