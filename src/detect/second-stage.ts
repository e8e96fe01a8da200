import type { Span } from '../text/span.js';
import type { Head } from './head.js';
import { isMention } from './mention.js';
import type { Model } from './model.js';
import { selectPassages } from './passages.js';
import { readingOf } from './reading.js';

/** Passages are picked from this much of a text. */
const MOST_CHARS = 512 * 1024;

/** A pretrained model, ready to run. */
export type Reader =
  | {
      kind: 'encoder';
      head: Head;
      /** The last hidden state of one text, a row for each token, cut to `mostTokens` with its two marks. */
      encode(text: string, mostTokens: number): Promise<Float32Array>;
    }
  | {
      kind: 'classifier';
      /** The chance that a text is an injection. */
      classify(text: string): Promise<number>;
    };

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
  isLate?(): boolean;
}

/** Scores the most suspect passages of a text with a pretrained model. `scan` takes the result. */
export async function judgePassages(whole: string, reader: Reader, { model, isLate }: JudgeOptions): Promise<Judged> {
  const text = whole.slice(0, MOST_CHARS);
  const reading = readingOf(text);
  const { selections, isPartial } = selectPassages(text, reading, model);
  const passages: JudgedPassage[] = [];
  for (const passage of selections.flatMap((selection) => selection.passages)) {
    if (isLate?.()) return { passages, isPartial: true };
    if (reader.kind !== 'classifier') continue;
    const span = reading.toOriginal(passage);
    const score = await reader.classify(text.slice(span.start, span.end));
    passages.push({ ...span, score: isMention(reading.text, passage) ? Math.min(score, 0.6) : score });
  }
  return { passages, isPartial: isPartial || text.length < whole.length };
}
