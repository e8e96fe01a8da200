import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as ColdPath from './cold.js';

const COLD = 'cold.cjs';

/** It is executable input, so it lies beside the code that it stands for, and never in a project or in state. */
export function codeCacheIn(dist: string, bundle: string = COLD): string {
  return join(dist, bundle.replace(/cjs$/, `${process.versions.v8}.${process.arch}.cache`));
}

function readCache(bundle: string): Buffer | undefined {
  try {
    return readFileSync(codeCacheIn(__dirname, bundle));
  } catch {
    // It is missing, or another user wrote it for their eyes only.
    return undefined;
  }
}

/** The bundles loaded so far, by their paths in `dist/`. */
export const loaded = new Map<string, { script: Script; exports: unknown }>();

/** Compiling a bundle is a third of a cold hook, and half of a command. V8 compiles it anyway where it has no cache or refuses the one there. */
export function load(bundle: string): unknown {
  if (!bundle.endsWith('.cjs')) return require(bundle);
  const known = loaded.get(bundle);
  if (known) return known.exports;
  const filename = join(__dirname, bundle);
  // The build leaves only ASCII in a bundle, which needs no decoding.
  const source = `(function(module,exports,require,__filename){${readFileSync(filename, 'latin1')}\n})`;
  const module = { script: new Script(source, { filename, cachedData: readCache(bundle) }), exports: {} };
  module.script.runInThisContext()(module, module.exports, load, filename);
  loaded.set(bundle, module);
  return module.exports;
}

export function loadColdPath(): typeof ColdPath {
  return load(COLD) as typeof ColdPath;
}
