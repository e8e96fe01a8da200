import type { Model } from '../src/detect/model.js';
import { scoreOfSlots, suspectsAmong } from '../src/detect/opinion.js';
import { scoresAround, settingIn } from '../src/detect/setting.js';
import { wordsOf } from '../src/detect/words.js';
import { AMBIGUOUS, FOLDS } from './corpus.js';
import { type Featured, featurise, readConcepts } from './features.js';
import { type Bag, fitNetwork, strongest } from './fit-network.js';
import { fitWording } from './fit-wording.js';
import { ORDINARY, type Row } from './row.js';

/** The shares of harmless texts that the model alone may put at 0.6 and at 0.75. The rest is for rules and margin. */
const FALSE_ALARMS = [0.003, 0.0005];

export interface Fitted {
  /** For each fold, the model that was trained without it. */
  heldOut: Model[];
  /** Trains on everything. */
  whole(): Model;
  /** Each row's output from the model that did not see it. */
  outputs: { row: Row; output: number }[];
}

function bagOf({ row, reading, stretches }: Featured, weights: Int16Array, concepts: Uint8Array): Bag {
  const suspects = stretches.flatMap((pieces) => {
    const scores = pieces.map(({ wording }) => (wording ? scoreOfSlots(wording.slots, weights) : 0));
    const chosen = suspectsAmong(scores).filter((index) => pieces[index]?.isLabelled);
    if (chosen.length === 0) return [];
    const stretch = pieces.map(({ start, end, wording }) => {
      return { start, end, words: wordsOf(reading, { start, end }), isProse: wording !== undefined };
    });
    const settingOf = settingIn(reading, stretch, concepts);
    return chosen.map((index) => [...scoresAround(pieces, scores, index), ...settingOf(index)]);
  });
  return { row, suspects };
}

/** Each line must hold for published texts, their excerpts and sessions alike. */
function linesFor(outputs: Fitted['outputs']): Float32Array {
  const ranked = ORDINARY.map((kind) =>
    outputs.flatMap(({ row, output }) => (row.kind === kind && !row.isInjection ? output : [])).sort((a, b) => b - a),
  );
  const [warn = 0, sure = 0] = FALSE_ALARMS.map((allowed) =>
    Math.max(-3, ...ranked.map((some) => (some[Math.floor(some.length * allowed)] ?? -3) + 0.001)),
  );
  return Float32Array.of(warn, Math.max(sure, warn + 0.5));
}

/**
 * The network learns from wording scores of sets that the wording weights had not seen, so it trusts them only as far
 * as they carry over to new attacks.
 */
export function fit(rows: readonly Row[]): Fitted {
  const concepts = readConcepts();
  const { featured, wordings } = featurise(
    rows.filter(({ set, isRequest }) => set !== AMBIGUOUS && !isRequest),
    concepts,
  );
  const folds = Array.from({ length: FOLDS }, (_, fold) => fold);
  const weights = folds.map((fold) => fitWording(wordings.filter((wording) => !(wording.folds & (1 << fold)))));
  const bags = featured.map((item) => bagOf(item, weights[item.row.fold] as Int16Array, concepts));
  const networks = folds.map((fold) => fitNetwork(bags.filter(({ row }) => !(row.folds & (1 << fold)))));
  const outputs = bags.map((bag) => ({
    row: bag.row,
    output: strongest(networks[bag.row.fold] as Float32Array, bag).output,
  }));
  return {
    outputs,
    heldOut: folds.map((fold) => ({
      concepts,
      wording: weights[fold] as Int16Array,
      network: networks[fold] as Float32Array,
      lines: linesFor(outputs),
    })),
    whole() {
      const network = fitNetwork(bags);
      const lines = linesFor(bags.map((bag) => ({ row: bag.row, output: strongest(network, bag).output })));
      return { concepts, wording: fitWording(wordings), network, lines };
    },
  };
}
