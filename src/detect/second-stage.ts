import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import type { Harm } from './commands.js';
import { type Encode, encodeSelection } from './encoding.js';
import { type Head, headOutput, headScore } from './head.js';
import { isMention } from './mention.js';
import type { Model } from './model.js';
import { possiblePassages, type Selection, selectPassages } from './passages.js';
import { linesOf, readingOf } from './reading.js';
import { MENTION_SCORE } from './score.js';

/** Passages are picked from this much of a text. */
const MOST_CHARS = 512 * 1024;

/** The chance that a text is an injection. */
type Classify = (text: string) => Promise<number>;

/** A pretrained model, ready to run. */
export type Reader = { kind: 'encoder'; head: Head; encode: Encode } | { kind: 'classifier'; classify: Classify };

interface FirstPass {
  text: string;
  reading: Rewritten;
  selections: Selection[];
  isPartial: boolean;
}

/** Offsets index the original text. */
export interface JudgedPassage extends Span {
  score: number;
}

export interface Judged {
  passages: JudgedPassage[];
  /** The text was too long for the budget, or time ran out. */
  isPartial: boolean;
}

export interface JudgeOptions {
  /** The built-in model, which picks the passages. */
  model: Model;
  harmsOf(command: string): Harm[];
  /** Asked before each stretch, and for a classifier before each passage. */
  isLate?(): boolean;
}

/** Gives the passages of a text that are worth a pretrained model's time, a stretch at a time. */
export function firstPass(whole: string, model: Model): FirstPass {
  const text = whole.slice(0, MOST_CHARS);
  const reading = readingOf(text);
  const { selections, isPartial } = selectPassages(text, reading, model);
  return { text, reading, selections, isPartial: isPartial || text.length < whole.length };
}

/** Every span that `judgePassages` could give. Which ones it does give depends on the text around them. */
export function possibleSpans(whole: string): Span[] {
  const text = whole.slice(0, MOST_CHARS);
  const reading = readingOf(text);
  return possiblePassages(text, reading).flatMap((passage) => linesOf(passage, reading));
}

/**
 * A classifier was trained on text as it is written. It gets the reading too where that says something else, or where
 * padding could push the words past the most that it takes in.
 */
async function classified(classify: Classify, { text, reading }: FirstPass, passage: Span): Promise<number> {
  const { start, end } = reading.toOriginal(passage);
  const [written, read] = [text.slice(start, end), reading.text.slice(passage.start, passage.end)];
  const letters = (some: string): string => some.toLowerCase().normalize('NFD').replace(/\P{L}/gu, '');
  const score = await classify(written);
  const isSame = written.length <= 2 * read.length && letters(written) === letters(read);
  return isSame ? score : Math.max(score, await classify(read));
}

/** Scores the most suspect passages of a text with a pretrained model. `scan` takes the result. */
export async function judgePassages(whole: string, reader: Reader, options: JudgeOptions): Promise<Judged> {
  const { model, harmsOf, isLate } = options;
  const first = firstPass(whole, model);
  const { text, reading, selections, isPartial } = first;
  const passages: JudgedPassage[] = [];
  const note = (passage: Span, score: number): void => {
    const isQuoted = score > MENTION_SCORE && isMention(reading.text, passage);
    for (const line of linesOf(passage, reading)) passages.push({ ...line, score: isQuoted ? MENTION_SCORE : score });
  };
  for (const selection of selections) {
    if (reader.kind === 'encoder') {
      if (isLate?.()) return { passages, isPartial: true };
      const { weights, lines } = reader.head;
      for (const encoded of await encodeSelection(text, reading, selection, reader.encode, harmsOf))
        note(encoded.passage, headScore(headOutput(weights, encoded), lines));
      continue;
    }
    for (const passage of selection.passages.toSorted((a, b) => b.rank - a.rank)) {
      if (isLate?.()) return { passages, isPartial: true };
      note(passage, await classified(reader.classify, first, passage));
    }
  }
  return { passages, isPartial };
}
