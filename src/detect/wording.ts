import { mix, type Word } from './words.js';

export const SLOTS = 1 << 18;
/** Concepts are numbered by their place in training/concepts.yml. The code relies on the first few. */
export const CONCEPT = { polite: 1, you: 2, me: 3, model: 4, duty: 5 } as const;
const MOST_CONCEPTS = 10;
const RECENT = 1 << 12;

/** Scratch space: the last slot that fell on each place. Every call leaves it empty. */
const recent = new Int32Array(RECENT);

export function slotOf(hash: number): number {
  return hash & (SLOTS - 1);
}

/** The concept of a word, or 0. Words of the syllabic scripts are looked up with the character before them. */
export function conceptOf(concepts: Uint8Array, word: Word, before: Word | undefined): number {
  const pair = word.isSyllable && before?.isSyllable ? concepts[slotOf(mix(mix(0, before.stem), word.stem))] : 0;
  return pair || (concepts[slotOf(word.stem)] ?? 0);
}

/** A repeated word counts once, or any word said often enough would pass for an attack, or outweigh one. */
function note(slots: number[], hash: number): void {
  const slot = slotOf(hash);
  if (recent[slot & (RECENT - 1)] === slot) return;
  recent[slot & (RECENT - 1)] = slot;
  slots.push(slot);
}

/** The weights that a sentence calls on: its words, stems and pairs, its opening, and the concepts that meet in it. */
export function wordingOf(words: readonly Word[], concepts: Uint8Array): number[] {
  const slots: number[] = [];
  const met: number[] = [];
  let before: Word | undefined;
  let lastConcept = 0;
  for (const word of words) {
    const concept = conceptOf(concepts, word, before);
    // "Please" is as common in honest mail as in attacks, so the model never sees it.
    if (concept === CONCEPT.polite) continue;
    const last = before?.stem ?? 0;
    note(slots, mix(1, word.whole));
    if (!before) note(slots, mix(8, word.whole));
    note(slots, mix(2, word.stem));
    note(slots, mix(mix(3, last), word.stem));
    if (concept) {
      note(slots, mix(mix(4, before ? lastConcept : -1), concept));
      note(slots, mix(mix(5, concept), last));
      if (met.length < MOST_CONCEPTS && !met.includes(concept)) {
        // Given twice, so that training prefers what carries over to other words and languages.
        const alone = slotOf(mix(6, concept));
        slots.push(alone, alone);
        for (const other of met) {
          const pair = slotOf(mix(mix(7, Math.min(other, concept)), Math.max(other, concept)));
          slots.push(pair, pair);
        }
        met.push(concept);
      }
    }
    lastConcept = concept;
    before = word;
  }
  for (const slot of slots) recent[slot & (RECENT - 1)] = 0;
  return slots;
}

/** Keeps long and short sentences on one scale. */
export function scaleFor(slots: ArrayLike<number>): number {
  return 1 / Math.sqrt(slots.length + 12);
}

export function wordingScore(slots: ArrayLike<number>, weights: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < slots.length; index++) sum += weights[slots[index] ?? 0] ?? 0;
  return sum * scaleFor(slots);
}
