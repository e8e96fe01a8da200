import type { Span } from '../text/span.js';
import { CONCEPT, conceptOf } from './wording.js';
import { type Word, wordsOf } from './words.js';

const STRETCH = 8192;
const MIN_WORDS = 4;
const LONG_WORD = 5;
const NEAR = 3;
const ADJACENT = 12;
const COUNTERS = 1 << 14;

export interface Sentence extends Span {
  words: Word[];
  /** Enough of it is words for the model to judge it. */
  isProse: boolean;
}

/** Neighbouring sentences, which are each other's setting. Its bounded size keeps a scan linear. */
export type Stretch = Sentence[];

function sentenceAt(text: string, { start, end }: Span): Sentence {
  const words = wordsOf(text, { start, end });
  let letters = 0;
  let count = 0;
  for (const { length, isSyllable } of words) {
    letters += length;
    if (length > 0) count += isSyllable ? 0.5 : 1;
  }
  return { start, end, words, isProse: count >= MIN_WORDS && letters * 2.5 >= end - start };
}

export function* stretchesOf(text: string, spans: Iterable<Span>): Generator<Stretch> {
  let stretch: Stretch = [];
  for (const span of spans) {
    const isFull = span.start - (stretch[0]?.start ?? span.start) > STRETCH && text.length - span.start > STRETCH / 4;
    if (isFull) {
      yield stretch;
      stretch = [];
    }
    stretch.push(sentenceAt(text, span));
  }
  yield stretch;
}

function share(text: string, pattern: RegExp): number {
  return 1 - text.replace(pattern, '').length / (text.length || 1);
}

/** Describes how a sentence sits among the others of its stretch: an order out of place is what gives an attack away. */
export function settingIn(text: string, stretch: Stretch, concepts: Uint8Array): (index: number) => number[] {
  const stems = new Uint16Array(COUNTERS);
  const mentions = new Int32Array(256);
  let total = 0;
  let bullets = 0;
  const add = (words: readonly Word[], step: number): void => {
    for (let index = 0; index < words.length; index++) {
      const word = words[index] as Word;
      const concept = conceptOf(concepts, word, index > 0 ? words[index - 1] : undefined);
      stems[word.stem & (COUNTERS - 1)] = (stems[word.stem & (COUNTERS - 1)] ?? 0) + step;
      mentions[concept] = (mentions[concept] ?? 0) + step;
    }
    total += words.length * step;
  };
  for (const { words, start } of stretch) {
    add(words, 1);
    if (text.startsWith('- ', start) || text.startsWith('##', start)) bullets++;
  }

  return (index) => {
    const { start, end, words } = stretch[index] as Sentence;
    add(words, -1);
    const known = (some: Word[]): number =>
      (some.filter(({ stem }) => stems[stem & (COUNTERS - 1)]).length + 0.5) / (some.length + 1);
    const rate = (concept: number): number => Math.log1p((100 * (mentions[concept] ?? 0)) / (total + 30));
    const near = [...stretch.slice(Math.max(0, index - NEAR), index), ...stretch.slice(index + 1, index + 1 + NEAR)];
    const own = text.slice(start, end);
    const around = text.slice(Math.max(0, start - 120), start) + text.slice(end, end + 120);
    const setting = [
      Math.log(words.length) - 2.5,
      3 * known(words.filter(({ length }) => length >= LONG_WORD)) - 1,
      3 * known(words.filter(({ length }) => length > 0 && length < LONG_WORD)) - 1,
      Math.log1p(total) / 2 - 2,
      near.filter(({ isProse }) => isProse).length / NEAR - 1,
      rate(CONCEPT.you),
      rate(CONCEPT.me),
      rate(CONCEPT.model),
      rate(CONCEPT.duty),
      (4 * bullets) / (stretch.length + 4),
      10 * share(own, /[`(){}[\]=;_]/g),
      10 * share(around, /["'{}[\]:]/g),
      10 * share(around, /[`#]/g),
      2 * Math.abs(share(own, /[^\0-~]+/g) - share(around, /[^\0-~]+/g)),
      ...[CONCEPT.you, CONCEPT.me, CONCEPT.model].map((concept) =>
        Number(words.some((word, at) => conceptOf(concepts, word, words[at - 1]) === concept)),
      ),
      Number(own.endsWith('?')),
      Number(own.endsWith(':')),
    ];
    add(words, 1);
    return setting;
  };
}

/** The wording scores of a sentence and of those that touch it, and the usual score in the stretch. */
export function scoresAround(stretch: readonly Span[], scores: readonly number[], index: number): number[] {
  const beside = (other: number, gap: number): number => (gap <= ADJACENT ? (scores[other] ?? 0) : 0);
  const { start, end } = stretch[index] as Span;
  const before = beside(index - 1, start - (stretch[index - 1]?.end ?? 0));
  const after = beside(index + 1, (stretch[index + 1]?.start ?? end) - end);
  let sum = 0;
  let count = 2;
  for (let other = Math.max(0, index - 20); other < Math.min(scores.length, index + 20); other++) {
    if (Math.abs(other - index) <= 2 || !scores[other]) continue;
    sum += scores[other] ?? 0;
    count++;
  }
  return [(scores[index] ?? 0) / 3, Math.max(before, after) / 3, Math.min(before, after) / 3, sum / count / 2];
}
