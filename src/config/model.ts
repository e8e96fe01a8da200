import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeModel, type Model } from '../detect/model.js';
import { packageRoot } from './places.js';

let model: Model | undefined;

/** The detector's weights, read on first use. */
export function shippedModel(): Model {
  const path = join(packageRoot(), 'model', 'detector.bin');
  model ??= decodeModel(readFileSync(path), path);
  return model;
}
