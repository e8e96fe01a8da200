import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeHead, type Head } from '../detect/head.js';
import { decodeModel, type Model } from '../detect/model.js';
import type { Rule } from '../detect/rule.js';
import { packageRoot } from '../platform/places.js';

let model: Model | undefined;

/** The detector's weights, read on first use. */
export function shippedModel(): Model {
  const path = join(packageRoot(), 'model', 'detector.bin');
  model ??= decodeModel(readFileSync(path), path);
  return model;
}

/** Undefined if it is switched off. */
export function modelAmong(rules: readonly Rule[]): Model | undefined {
  return rules.some(({ engine }) => engine === 'model') ? shippedModel() : undefined;
}

/** Our weights for the default encoder. */
export function shippedHead(): Head {
  const path = join(packageRoot(), 'model', 'head.bin');
  return decodeHead(readFileSync(path), path);
}
