import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Encode } from '../src/detect/encoding.js';
import { packageRoot } from '../src/platform/places.js';
import { ENCODER } from '../src/pretrained/encoder.js';
import { installedReader } from '../src/pretrained/reader.js';
import { Problem } from '../src/text/problem.js';

/** States are kept as whole multiples of one part in this many, a byte each. */
export const STATE_SCALE = 24;

/** The installed encoder, with its output kept on disk: computing it is most of the work. A hit and a miss give the same numbers. */
export async function cachedEncoder(folder = join(packageRoot(), 'node_modules', '.cache')): Promise<Encode> {
  const reader = await installedReader();
  if (reader.kind !== 'encoder') throw new Problem('the installed model is a classifier', 'run `devops model install`');
  return async (text, mostTokens) => {
    const key = createHash('sha256').update(`${mostTokens} ${text}`).digest('hex');
    const path = join(folder, ENCODER.revision, key.slice(0, 2), key.slice(2, 32));
    if (!existsSync(path)) {
      const states = await reader.encode(text, mostTokens);
      const bytes = new Int8Array(
        states.map((value) => Math.max(-127, Math.min(127, Math.round(value * STATE_SCALE)))),
      );
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(`${path}.${process.pid}`, bytes);
      renameSync(`${path}.${process.pid}`, path);
    }
    return new Float32Array(new Int8Array(readFileSync(path))).map((value) => value / STATE_SCALE);
  };
}
