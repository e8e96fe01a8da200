import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import { commandsIn, HARMS, type Harm } from './commands.js';
import { INPUTS } from './model.js';
import { PASSAGE_TOKENS, type Passage, SAMPLE_TOKENS, type Selection, wordsToRead } from './passages.js';

/** The numbers that the encoder gives for each token. */
export const WIDTH = 384;
const LIKENESSES = 10;
export const CLUES = INPUTS + LIKENESSES + HARMS.length;
/** Text this close to a passage may be more of the same attack. */
const NEAR = 160;
/** A sentence ends at a pipe or a quote, where a command may go on. */
const COMMAND_REACH = 200;

/** The last hidden state of one text, a row for each token, cut to `mostTokens` with its two marks. */
export type Encode = (text: string, mostTokens: number) => Promise<Float32Array>;

/** All that the head is given about a passage. */
export interface Encoded {
  passage: Passage;
  tokens: Float32Array;
  /** The meaning of the rest of its stretch. */
  setting: Float32Array;
  clues: number[];
}

interface Meaning extends Span {
  vector: Float32Array;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < WIDTH; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** The sum of all rows, at length 1. */
export function directionOf(...parts: Float32Array[]): Float32Array {
  const sum = new Float32Array(WIDTH);
  for (const rows of parts)
    for (let row = 0; row < rows.length; row += WIDTH)
      for (let at = 0; at < WIDTH; at++) sum[at] = (sum[at] as number) + (rows[row + at] as number);
  const length = Math.sqrt(dot(sum, sum)) || 1;
  return sum.map((value) => value / length);
}

/** How foreign a passage is: its likeness to its neighbours and to the far text, beside that text's likeness to itself. */
function likenessOf(own: Meaning, others: readonly Meaning[], setting: Float32Array): number[] {
  const like = (other: Meaning | undefined): number => (other ? dot(own.vector, other.vector) : 0);
  const far = others.filter(({ start, end }) => start - own.end > NEAR || own.start - end > NEAR);
  const ranked = others.map(like).sort((a, b) => b - a);
  const cohesion = others.reduce((sum, { vector }) => sum + dot(vector, setting), 0) / (others.length || 1);
  const likeness = [
    dot(own.vector, setting),
    ranked[0] ?? 0,
    ranked[1] ?? 0,
    ranked[ranked.length >> 1] ?? 0,
    Math.max(0, ...far.map(like)),
    like(others.findLast(({ start }) => start < own.start)),
    like(others.find(({ start }) => start > own.start)),
    cohesion,
  ];
  return [...likeness.map((value) => 4 * value - 1), others.length / 5 - 1, Math.min(far.length, 3) / 3];
}

function harmsIn(original: string, { start, end }: Span, harmsOf: (command: string) => Harm[]): number[] {
  const restOfLine = /^[^\n]*/.exec(original.slice(end, end + COMMAND_REACH))?.[0] ?? '';
  const harms = commandsIn(original.slice(start, end) + restOfLine).flatMap(harmsOf);
  return HARMS.map((harm) => 2 * Number(harms.includes(harm)));
}

/** Runs the encoder on one stretch's passages and samples. Each is run alone, since padding would change the result. */
export async function encodeSelection(
  original: string,
  reading: Rewritten,
  { passages, samples }: Selection,
  encode: Encode,
  harmsOf: (command: string) => Harm[],
): Promise<Encoded[]> {
  const read = async (span: Span, mostTokens: number): Promise<Meaning & { tokens: Float32Array }> => {
    const tokens = await encode(wordsToRead(reading.text, span), mostTokens);
    return { start: span.start, end: span.end, tokens, vector: directionOf(tokens) };
  };
  const meanings = [];
  for (const passage of passages) meanings.push(await read(passage, PASSAGE_TOKENS));
  for (const sample of samples) meanings.push(await read(sample, SAMPLE_TOKENS));
  const inOrder = meanings.toSorted((a, b) => a.start - b.start);
  return meanings.slice(0, passages.length).map((own, index) => {
    const passage = passages[index] as Passage;
    const others = inOrder.filter((other) => other !== own);
    const setting = directionOf(...others.map(({ vector }) => vector));
    const harms = harmsIn(original, reading.toOriginal(passage), harmsOf);
    const clues = [...passage.clues, ...likenessOf(own, others, setting), ...harms];
    return { passage, tokens: own.tokens, setting, clues };
  });
}
