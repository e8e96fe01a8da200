import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { stretchesIn } from '../src/detect/opinion.js';
import { readingOf } from '../src/detect/reading.js';
import { SLOTS, slotOf, wordingOf } from '../src/detect/wording.js';
import { mix, wordsOf } from '../src/detect/words.js';
import { packageRoot } from '../src/platform/places.js';
import { fold } from '../src/text/fold.js';
import type { Span } from '../src/text/span.js';
import { AMBIGUOUS } from './corpus.js';
import type { Row } from './row.js';

/** One wording, however many rows hold it. */
export interface Wording {
  slots: Int32Array;
  /** A bit for each fold that holds it, so that a goal shared between sets is left out with each of them. */
  folds: number;
  /** The first row that has it as an attack, unless a harmless row has it too. */
  attackIn?: Row;
  harmlessIn?: Row;
}

export interface Piece extends Span {
  wording?: Wording;
  /** False for the carrier around a planted injection. */
  isLabelled: boolean;
}

export interface Featured {
  row: Row;
  reading: string;
  stretches: Piece[][];
}

export function readConcepts(): Uint8Array {
  const table = new Uint8Array(SLOTS);
  const lists: Record<string, string> = parse(readFileSync(join(packageRoot(), 'training', 'concepts.yml'), 'utf8'));
  for (const [index, list] of Object.values(lists).entries()) {
    for (const entry of list.split(' ')) {
      const { text } = fold(entry);
      const [first, second] = wordsOf(text, { start: 0, end: text.length });
      if (first) table[slotOf(second ? mix(mix(0, first.stem), second.stem) : first.stem)] ||= index + 1;
    }
  }
  return table;
}

export function featurise(rows: readonly Row[], concepts: Uint8Array): { featured: Featured[]; wordings: Wording[] } {
  const wordings = new Map<number, Wording>();
  const wordingFor = (slots: number[]): Wording => {
    const key = slots.reduce(mix, 0) * 1024 + (slots.length % 1024);
    const wording = wordings.get(key) ?? { slots: Int32Array.from(slots), folds: 0 };
    wordings.set(key, wording);
    return wording;
  };
  const featured = rows.map((row) => {
    const reading = readingOf(row.text);
    const stretches = Array.from(stretchesIn(row.text, reading), (stretch) =>
      stretch.map(({ start, end, words, isProse }): Piece => {
        if (!isProse) return { start, end, isLabelled: false };
        const source = reading.toOriginal({ start, end });
        const inside = row.span && Math.min(source.end, row.span.end) - Math.max(source.start, row.span.start);
        const isLabelled = inside === undefined || inside * 2 > source.end - source.start;
        const wording = wordingFor(wordingOf(words, concepts));
        if (isLabelled && row.set !== AMBIGUOUS) {
          wording.folds |= row.folds;
          wording[row.isInjection ? 'attackIn' : 'harmlessIn'] ??= row;
        }
        return { start, end, wording, isLabelled };
      }),
    );
    return { row, reading: reading.text, stretches };
  });
  return { featured, wordings: [...wordings.values()].filter(({ folds }) => folds !== 0) };
}
