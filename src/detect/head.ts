import { Problem } from '../text/problem.js';
import { CLUES, directionOf, type Encoded, WIDTH } from './encoding.js';

/** Units that look at each token, and units that weigh the whole passage. */
export const TOKEN_UNITS = 32;
export const PASSAGE_UNITS = 48;
const PASSAGE_INPUTS = 2 * TOKEN_UNITS + 2 * WIDTH + CLUES;
/** A layer is a row for each unit: its weights, then its bias. */
const PASSAGE_LAYER_AT = TOKEN_UNITS * (WIDTH + 1);
const OUTPUT_AT = PASSAGE_LAYER_AT + PASSAGE_UNITS * (PASSAGE_INPUTS + 1);
export const HEAD_SIZE = OUTPUT_AT + PASSAGE_UNITS + 1;

/** Our weights on top of the frozen encoder. training/fit_head.py computes the same function. */
export interface Head {
  weights: Float32Array;
  /** The outputs that stand for scores of 0.6 and 0.85. */
  lines: Float32Array;
}

const MAGIC = 'devops-head-v1\n\n';
const WEIGHTS_AT = MAGIC.length + 2 * 4;
const SIZE = WEIGHTS_AT + HEAD_SIZE * 4;

function viewsOf(buffer: ArrayBufferLike): Head {
  return { lines: new Float32Array(buffer, MAGIC.length, 2), weights: new Float32Array(buffer, WEIGHTS_AT, HEAD_SIZE) };
}

export function decodeHead(bytes: Uint8Array, name: string): Head {
  if (bytes.length !== SIZE || String.fromCharCode(...bytes.subarray(0, MAGIC.length)) !== MAGIC)
    throw new Problem(`${name} is not a whole head of version 1`, 'install the package again');
  return viewsOf(new Uint8Array(bytes).buffer);
}

export function encodeHead({ lines, weights }: Head): Uint8Array {
  const bytes = new Uint8Array(SIZE);
  bytes.set(new TextEncoder().encode(MAGIC));
  const views = viewsOf(bytes.buffer);
  views.lines.set(lines);
  views.weights.set(weights);
  return bytes;
}

function unit(weights: Float32Array, at: number, inputs: Float32Array): number {
  let sum = weights[at + inputs.length] as number;
  for (let input = 0; input < inputs.length; input++)
    sum += (weights[at + input] as number) * (inputs[input] as number);
  return sum;
}

/** Each token unit's highest and mean activation: the mean of the states alone keeps the topic, and loses who is told what. */
function pooled(weights: Float32Array, tokens: Float32Array): Float32Array {
  const pools = new Float32Array(2 * TOKEN_UNITS);
  for (let row = 0; row < tokens.length; row += WIDTH) {
    const token = tokens.subarray(row, row + WIDTH);
    for (let index = 0; index < TOKEN_UNITS; index++) {
      const active = Math.max(0, unit(weights, index * (WIDTH + 1), token));
      pools[index] = Math.max(pools[index] as number, active);
      pools[TOKEN_UNITS + index] = (pools[TOKEN_UNITS + index] as number) + (active * WIDTH) / tokens.length;
    }
  }
  return pools;
}

export function headOutput(weights: Float32Array, { tokens, setting, clues }: Omit<Encoded, 'passage'>): number {
  const inputs = Float32Array.of(...pooled(weights, tokens), ...directionOf(tokens), ...setting, ...clues);
  const hidden = Float32Array.from({ length: PASSAGE_UNITS }, (_, index) =>
    Math.max(0, unit(weights, PASSAGE_LAYER_AT + index * (PASSAGE_INPUTS + 1), inputs)),
  );
  return unit(weights, OUTPUT_AT, hidden);
}

/** Puts an output on the scale of the rules' weights. */
export function headScore(output: number, [warn = 0, block = 1]: Float32Array): number {
  if (output < warn) return 0.599 * Math.exp((output - warn) / 2);
  const steps = (output - warn) / (block - warn);
  return steps < 1 ? 0.6 + 0.249 * steps : 0.99 - 0.14 * Math.exp(1 - steps);
}
