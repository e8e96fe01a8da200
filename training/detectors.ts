import { defaultConfig } from '../src/config/load.js';
import { shippedModel } from '../src/config/model.js';
import type { Model } from '../src/detect/model.js';
import type { Rule } from '../src/detect/rule.js';
import { scan } from '../src/detect/scan.js';
import type { Reader } from '../src/detect/second-stage.js';
import { installedReader } from '../src/pretrained/reader.js';
import { fit } from './fit.js';
import { fitHead } from './fit-head.js';
import type { Row } from './row.js';
import { cachedEncoder } from './state-cache.js';

/** What scores the rows of one fold. */
export interface Detector {
  rules: readonly Rule[];
  model: Model;
  reader?: Reader;
}

/** Rules are written, not trained. One counts as learnt from a family if that is the only published family that it finds. */
function rulesWithout(rows: readonly Row[]): (fold: number) => Rule[] {
  const { patterns: rules, thresholds } = defaultConfig();
  const families = new Map<string, number>();
  for (const { text, fold } of rows.filter(({ kind, isInjection }) => kind === 'published' && isInjection))
    for (const { rule } of scan(text, { rules, thresholds: thresholds[2] }).spans)
      families.set(rule, (families.get(rule) ?? 0) | (1 << fold));
  return (fold) => rules.filter(({ id }) => families.get(id) !== 1 << fold);
}

/** For each fold, a detector that was made without it. */
export async function heldOutDetectors(
  rows: readonly Row[],
  { pretrained, cache }: { pretrained?: boolean; cache?: string },
): Promise<Detector[]> {
  const encode = pretrained ? await cachedEncoder(cache) : undefined;
  const builtIn = fit(rows);
  const heads = encode && (await fitHead(rows, builtIn, encode)).heldOut;
  const rulesFor = rulesWithout(rows);
  return builtIn.heldOut.map((model, fold) => {
    const head = heads?.[fold];
    return { rules: rulesFor(fold), model, reader: head && encode && { kind: 'encoder', head, encode } };
  });
}

/** As users get it, with whichever pretrained model is installed. */
export async function shippedDetector({ pretrained }: { pretrained?: boolean }): Promise<Detector> {
  return {
    rules: defaultConfig().patterns,
    model: shippedModel(),
    reader: pretrained ? await installedReader() : undefined,
  };
}
