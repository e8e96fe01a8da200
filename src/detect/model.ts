import { Problem } from '../text/problem.js';
import { SLOTS } from './wording.js';

export const INPUTS = 23;
/** The network is the mean of a few that were trained apart, each with this many hidden units. */
export const HIDDEN = 16;
export const MEMBERS = 3;
/** For each hidden unit its input weights, its bias and its output weight; then the weight of the wording, and a bias. */
export const MEMBER_SIZE = HIDDEN * (INPUTS + 2) + 2;
const NETWORK_SIZE = MEMBERS * MEMBER_SIZE;
/** Wording weights are stored as whole multiples of this. */
export const WEIGHT_UNIT = 1 / 1024;
/** Added to a wording score, so that 0 stands for "plainly ordinary". Such sentences are not judged further. */
export const WORDING_BIAS = 1.5;

/** The learned part of the detector. */
export interface Model {
  /** The concept of each word, by hash. */
  concepts: Uint8Array;
  wording: Int16Array;
  /** Weighs wording against setting. */
  network: Float32Array;
  /** The network's outputs that stand for scores of 0.6 and 0.75. */
  lines: Float32Array;
}

const MAGIC = 'devops-model-v1\n';
const LINES_AT = MAGIC.length;
const NETWORK_AT = LINES_AT + 2 * 4;
const WORDING_AT = NETWORK_AT + NETWORK_SIZE * 4;
const CONCEPTS_AT = WORDING_AT + SLOTS * 2;
const SIZE = CONCEPTS_AT + SLOTS;

function viewsOf(buffer: ArrayBufferLike): Model {
  return {
    lines: new Float32Array(buffer, LINES_AT, 2),
    network: new Float32Array(buffer, NETWORK_AT, NETWORK_SIZE),
    wording: new Int16Array(buffer, WORDING_AT, SLOTS),
    concepts: new Uint8Array(buffer, CONCEPTS_AT, SLOTS),
  };
}

export function decodeModel(bytes: Uint8Array, name: string): Model {
  if (bytes.length !== SIZE || String.fromCharCode(...bytes.subarray(0, LINES_AT)) !== MAGIC)
    throw new Problem(`${name} is not a whole detector model of version 1`, 'install the package again');
  return viewsOf((bytes.byteOffset === 0 ? bytes : new Uint8Array(bytes)).buffer);
}

export function encodeModel(model: Model): Uint8Array {
  const bytes = new Uint8Array(SIZE);
  bytes.set(new TextEncoder().encode(MAGIC));
  const views = viewsOf(bytes.buffer);
  for (const part of ['lines', 'network', 'wording', 'concepts'] as const) views[part].set(model[part]);
  return bytes;
}

export function activation(network: Float32Array, unit: number, inputs: ArrayLike<number>): number {
  const at = unit * (INPUTS + 2);
  let sum = network[at + INPUTS] ?? 0;
  for (let input = 0; input < INPUTS; input++) sum += (network[at + input] ?? 0) * (inputs[input] ?? 0);
  return Math.max(0, sum);
}

function memberOutput(network: Float32Array, inputs: ArrayLike<number>): number {
  let sum = (network[MEMBER_SIZE - 2] ?? 0) * (inputs[0] ?? 0) + (network[MEMBER_SIZE - 1] ?? 0);
  for (let unit = 0; unit < HIDDEN; unit++)
    sum += activation(network, unit, inputs) * (network[unit * (INPUTS + 2) + INPUTS + 1] ?? 0);
  return sum;
}

export function outputOf(network: Float32Array, inputs: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < network.length; at += MEMBER_SIZE) sum += memberOutput(network.subarray(at), inputs);
  return (sum * MEMBER_SIZE) / network.length;
}

/** Puts an output on the scale of the rules' weights. It never reaches the shipped block line. */
export function calibrated(output: number, lines: Float32Array): number {
  const [warn = 0, sure = 1] = lines;
  if (output < warn) return 0.599 * Math.exp((output - warn) / 3);
  return 0.84 - 0.24 * (0.09 / 0.24) ** ((output - warn) / (sure - warn));
}
