import { mix } from '../src/detect/words.js';

export type Random = () => number;

/** Seeded, so that the same data always gives the same weights. */
export function seeded(seed: number): Random {
  let count = 0;
  return () => (mix(mix(mix(seed, ++count), 1), 2) >>> 0) / 2 ** 32;
}

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)] as Item;
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const result = [...items];
  for (let index = result.length - 1; index > 0; index--) {
    const other = Math.floor(random() * (index + 1));
    [result[index], result[other]] = [result[other] as Item, result[index] as Item];
  }
  return result;
}
