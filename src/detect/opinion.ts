import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import { calibrated, type Model, outputOf, WEIGHT_UNIT, WORDING_BIAS } from './model.js';
import { sentencesOf } from './sentences.js';
import { type Sentence, type Stretch, scoresAround, settingIn, stretchesOf } from './setting.js';
import { wordingOf, wordingScore } from './wording.js';
import { type Word, wordsOf } from './words.js';

/** Only this many sentences of a stretch, the most suspect by wording, are weighed against their setting. */
const MOST_JUDGED = 6;

/** What the model makes of one sentence of the reading. */
export interface Opinion extends Span {
  score: number;
  /** The score that the sentence would have without these parts of the reading. */
  without(parts: readonly Span[]): number;
}

export function stretchesIn(original: string, reading: Rewritten): Iterable<Stretch> {
  const isLowerCase = (at: number): boolean =>
    /[a-zа-я]/.test(original.charAt(reading.toOriginal({ start: at, end: at + 1 }).start));
  return stretchesOf(reading.text, sentencesOf(reading.text, isLowerCase));
}

export function suspectsAmong(scores: readonly number[]): number[] {
  const suspects: number[] = [];
  for (let index = 0; index < scores.length; index++) if (scores[index]) suspects.push(index);
  return suspects.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, MOST_JUDGED);
}

export function scoreOfSlots(slots: ArrayLike<number>, wording: Int16Array): number {
  return Math.max(0, wordingScore(slots, wording) * WEIGHT_UNIT + WORDING_BIAS);
}

function wordsOutside(text: string, sentence: Span, parts: readonly Span[]): Word[] {
  const words: Word[] = [];
  let start = sentence.start;
  for (const part of parts.toSorted((a, b) => a.start - b.start)) {
    words.push(...wordsOf(text, { start, end: Math.min(part.start, sentence.end) }));
    start = Math.max(start, part.end);
  }
  return [...words, ...wordsOf(text, { start, end: sentence.end })];
}

/** The model's opinions of the sentences that are not plainly ordinary. */
export function opinionsOf(original: string, reading: Rewritten, model: Model, floor: number): Opinion[] {
  const { text } = reading;
  const scoreOf = (words: readonly Word[]): number => scoreOfSlots(wordingOf(words, model.concepts), model.wording);
  const judge = (inputs: readonly number[]): number =>
    inputs[0] ? calibrated(outputOf(model.network, inputs), model.lines) : 0;
  const opinionOf = (span: Span, inputs: readonly number[]): Opinion => ({
    ...span,
    score: judge(inputs),
    without: (parts) => judge(inputs.with(0, scoreOf(wordsOutside(text, span, parts)) / 3)),
  });
  const opinions: Opinion[] = [];
  for (const stretch of stretchesIn(original, reading)) {
    const scores = stretch.map(({ words, isProse }) => (isProse ? scoreOf(words) : 0));
    const suspects = suspectsAmong(scores);
    if (suspects.length === 0) continue;
    const settingOf = settingIn(text, stretch, model.concepts);
    for (const index of suspects) {
      const { start, end } = stretch[index] as Sentence;
      const opinion = opinionOf({ start, end }, [...scoresAround(stretch, scores, index), ...settingOf(index)]);
      if (opinion.score >= floor) opinions.push(opinion);
    }
  }
  return opinions;
}
