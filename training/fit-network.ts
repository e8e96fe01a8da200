import { activation, HIDDEN, INPUTS, MEMBER_SIZE, MEMBERS, outputOf } from '../src/detect/model.js';
import { trustIn } from './fit-wording.js';
import { seeded, shuffled } from './random.js';
import type { Row } from './row.js';

/** The network's inputs for each suspect sentence of a row. */
export interface Bag {
  row: Row;
  suspects: number[][];
}

const EPOCHS = 10;
const RATE = 0.004;
const DECAY = 0.004;

export function strongest(network: Float32Array, { suspects }: Bag): { output: number; inputs: number[] } {
  let best = { output: Number.NEGATIVE_INFINITY, inputs: [] as number[] };
  for (const inputs of suspects) {
    const output = outputOf(network, inputs);
    if (output > best.output) best = { output, inputs };
  }
  return best;
}

function step(network: Float32Array, inputs: readonly number[], size: number, decay: number): void {
  const move = (at: number, slope: number): void => {
    network[at] = (network[at] ?? 0) * (1 - decay) - size * slope;
  };
  for (let unit = 0; unit < HIDDEN; unit++) {
    const at = unit * (INPUTS + 2);
    const active = activation(network, unit, inputs);
    const onward = active > 0 ? (network[at + INPUTS + 1] ?? 0) : 0;
    for (let input = 0; input <= INPUTS; input++) move(at + input, onward * (inputs[input] ?? 1));
    move(at + INPUTS + 1, active);
  }
  move(MEMBER_SIZE - 2, inputs[0] ?? 0);
  move(MEMBER_SIZE - 1, 1);
}

function weightOf(row: Row): number {
  return row.isInjection ? 0.5 * trustIn(row) : 2;
}

/** A row is as suspect as its worst sentence, so each step learns from that sentence only. */
function fitMember(bags: readonly Bag[], seed: number): Float32Array {
  const random = seeded(seed);
  const network = Float32Array.from({ length: MEMBER_SIZE }, () => (random() - 0.5) * 0.3);
  network.set([2, -3], MEMBER_SIZE - 2);
  const judged = bags.filter(({ suspects }) => suspects.length > 0);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * 2 * (1 - epoch / EPOCHS);
    for (const bag of shuffled(judged, random)) {
      const { output, inputs } = strongest(network, bag);
      const error = 1 / (1 + Math.exp(-output)) - Number(bag.row.isInjection);
      if (Math.abs(error) > 0.005) step(network, inputs, rate * error * weightOf(bag.row), rate * DECAY);
    }
  }
  return network;
}

export function fitNetwork(bags: readonly Bag[]): Float32Array {
  return Float32Array.from(Array.from({ length: MEMBERS }, (_, seed) => [...fitMember(bags, seed)]).flat());
}
