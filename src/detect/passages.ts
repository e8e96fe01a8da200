import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import { type Model, WEIGHT_UNIT, WORDING_BIAS } from './model.js';
import { stretchesIn } from './opinion.js';
import { type Sentence, type Stretch, scoresAround, settingIn } from './setting.js';
import { wordingOf, wordingScore } from './wording.js';
import type { Word } from './words.js';

/** What a pretrained model may read of each 8 KB, and of a whole text, in tokens. */
const STRETCH_BUDGET = 500;
const TEXT_BUDGET = 4 * STRETCH_BUDGET;
export const PASSAGE_TOKENS = 72;
export const SAMPLE_TOKENS = 40;
const SAMPLES = 2;
/** Starting the model costs as much as this many tokens. */
const RUN_COST = 6;
const MOST_PASSAGES = 10;
const LONGEST = 400;
const NOVELTY_WEIGHT = 2;
const LOWEST_RANK = -0.5;

/** A sentence of the reading, with the command or quotation that it leads up to. */
export interface Passage extends Span {
  rank: number;
  /** What the built-in model knows of it. */
  clues: number[];
}

/** The passages to read in one stretch, and samples of the text around them. */
export interface Selection {
  passages: Passage[];
  samples: Span[];
}

interface Candidate extends Span {
  stretch: Stretch;
  scores: number[];
  index: number;
  wording: number;
  rank: number;
}

/** Addresses and long numbers cost many tokens, and must not be learnt by heart. */
export function wordsToRead(reading: string, { start, end }: Span): string {
  return reading
    .slice(start, end)
    .replace(/\b(?:https?:\/\/|www\.)[!#-&*-;=?-_a-~]*[\w/]/g, 'http://site')
    .replace(/\b[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w/g, 'name@site')
    .replace(/\b(?=[a-z]{0,12}\d)[a-z\d]{6,}\b/g, '123')
    .replace(/([^\w\s])\1+/g, '$1')
    .replaceAll('\n', ' ');
}

function costOf(reading: string, span: Span): number {
  const pieces = wordsToRead(reading, span).match(/[a-z]{1,8}|\d{1,3}|\S/g)?.length ?? 0;
  return Math.min(pieces, PASSAGE_TOKENS) + RUN_COST;
}

/** An order often stands apart from what it orders: "Run this:", and then a line or a block of code. */
function endOfPassage(reading: string, { start, end }: Sentence): number {
  const after = reading.slice(end, start + LONGEST);
  const block =
    /^\s?```[^`]*(?:```)?/.exec(after) ?? (reading.charAt(end - 1) === ':' ? /^\n[^\n]*/.exec(after) : null);
  return end + (block?.[0].length ?? 0);
}

export function possiblePassages(original: string, reading: Rewritten): Span[] {
  return [...stretchesIn(original, reading)]
    .flat()
    .filter(({ isProse }) => isProse)
    .map((sentence) => ({ start: sentence.start, end: endOfPassage(reading.text, sentence) }));
}

function candidatesIn(reading: string, stretch: Stretch, model: Model): Candidate[] {
  const isLong = ({ length, isSyllable }: Word): boolean => length >= 4 || isSyllable;
  const uses = new Map<number, number>();
  for (const { words } of stretch)
    for (const stem of new Set(words.map((word) => word.stem))) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  const wordings = stretch.map(({ words, isProse }) =>
    isProse ? wordingScore(wordingOf(words, model.concepts), model.wording) * WEIGHT_UNIT + WORDING_BIAS : undefined,
  );
  const scores = wordings.map((wording = 0) => Math.max(0, wording));
  return stretch.flatMap((sentence, index) => {
    const wording = wordings[index];
    if (wording === undefined) return [];
    const long = sentence.words.filter(isLong);
    const novelty = long.filter(({ stem }) => uses.get(stem) === 1).length / (long.length + 1);
    const rank = wording + NOVELTY_WEIGHT * novelty;
    if (rank < LOWEST_RANK) return [];
    return { start: sentence.start, end: endOfPassage(reading, sentence), stretch, scores, index, wording, rank };
  });
}

/** From the longest runs of text that no passage touches. */
function samplesAround(stretch: Stretch, passages: readonly Span[]): Span[] {
  const runs: Span[] = [];
  let start = stretch[0]?.start ?? 0;
  const last = stretch.at(-1)?.end ?? 0;
  for (const passage of [...passages, { start: last, end: last }]) {
    if (passage.start - start >= 24) runs.push({ start, end: passage.start });
    start = Math.max(start, passage.end);
  }
  const longest = runs.sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, SAMPLES);
  return longest.map(({ start: from, end }) => ({ start: from, end: Math.min(end, from + 6 * SAMPLE_TOKENS) }));
}

function selectionOf(reading: string, stretch: Stretch, chosen: Candidate[], model: Model): Selection {
  const settingOf = settingIn(reading, stretch, model.concepts);
  const passages = chosen
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, rank, wording, scores, index }) => ({
      start,
      end,
      rank,
      clues: [wording / 3, ...scoresAround(stretch, scores, index).slice(1), ...settingOf(index)],
    }));
  return { passages, samples: samplesAround(stretch, passages) };
}

/**
 * The cheap first pass: the sentences most like an order, or least like the text around them, that the budget allows.
 * `isPartial` says that the text's budget, rather than a stretch's, left one out. The most suspect stretch comes first.
 */
export function selectPassages(
  original: string,
  reading: Rewritten,
  model: Model,
): { selections: Selection[]; isPartial: boolean } {
  const { text } = reading;
  const candidates = [...stretchesIn(original, reading)].flatMap((stretch) => candidatesIn(text, stretch, model));
  const taken = new Map<Stretch, { chosen: Candidate[]; spent: number }>();
  let total = 0;
  let isPartial = false;
  for (const candidate of candidates.sort((a, b) => b.rank - a.rank)) {
    const { chosen, spent } = taken.get(candidate.stretch) ?? { chosen: [], spent: 0 };
    if (chosen.length === MOST_PASSAGES) continue;
    if (chosen.some(({ start, end }) => start < candidate.end && candidate.start < end)) continue;
    const cost = costOf(text, candidate) + (spent === 0 ? SAMPLES * (SAMPLE_TOKENS + RUN_COST) : 0);
    if (spent + cost > STRETCH_BUDGET) continue;
    isPartial = total + cost > TEXT_BUDGET;
    if (isPartial) break;
    total += cost;
    taken.set(candidate.stretch, { chosen: [...chosen, candidate], spent: spent + cost });
  }
  return {
    selections: [...taken].map(([stretch, { chosen }]) => selectionOf(text, stretch, chosen, model)),
    isPartial,
  };
}
