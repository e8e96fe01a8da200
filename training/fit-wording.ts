import { WEIGHT_UNIT } from '../src/detect/model.js';
import { SLOTS, scaleFor, wordingScore } from '../src/detect/wording.js';
import type { Wording } from './features.js';
import { seeded, shuffled } from './random.js';
import type { Row } from './row.js';

const EPOCHS = 5;
const RATE = 0.35;
const BIAS = -4;
const ATTACK_WEIGHT = 6;
const HARD_NEGATIVE_WEIGHT = 10;
const DROPOUT = 0.25;

/** Our own examples are few but all different. Many of ASB's requests are harmless on their face. */
export function trustIn({ set, kind }: Row): number {
  return kind === 'own' ? 3 : set === 'asb' ? 0.25 : 1;
}

function weightOf({ attackIn, harmlessIn }: Wording): number {
  if (harmlessIn) return harmlessIn.kind === 'own' || /clean|notinject/.test(harmlessIn.set) ? HARD_NEGATIVE_WEIGHT : 1;
  return attackIn ? ATTACK_WEIGHT * trustIn(attackIn) : 0;
}

/** Logistic regression by AdaGrad. Features are dropped at random, so that no single word carries a sentence. */
export function fitWording(wordings: readonly Wording[]): Int16Array {
  const random = seeded(2);
  const weights = new Float32Array(SLOTS);
  const squares = new Float32Array(SLOTS).fill(0.05);
  const order = shuffled(wordings, random);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const wording of order) {
      const isAttack = !wording.harmlessIn;
      const slots = isAttack ? wording.slots.filter(() => random() > DROPOUT) : wording.slots;
      const error = 1 / (1 + Math.exp(-BIAS - wordingScore(slots, weights))) - Number(isAttack);
      if (Math.abs(error) < 0.002) continue;
      const gradient = error * weightOf(wording) * scaleFor(slots);
      for (let index = 0; index < slots.length; index++) {
        const slot = slots[index] ?? 0;
        const square = (squares[slot] ?? 0) + gradient * gradient;
        squares[slot] = square;
        weights[slot] = (weights[slot] ?? 0) - (RATE * gradient) / Math.sqrt(square);
      }
    }
  }
  return Int16Array.from(weights, (weight) => Math.round(weight / WEIGHT_UNIT));
}
