import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as ColdPath from './cold.js';

/** It is executable input, so it lies beside the code that it stands for, and never in a project or in state. */
export function codeCacheIn(dist: string): string {
  return join(dist, `cold.${process.versions.v8}.${process.arch}.cache`);
}

function readCache(): Buffer | undefined {
  try {
    return readFileSync(codeCacheIn(__dirname));
  } catch {
    // It is missing, or another user wrote it for their eyes only.
    return undefined;
  }
}

/** Compiling the bundle is a third of a cold hook. V8 compiles it anyway where it has no cache or refuses the one there. */
export function loadColdPath(): { exports: typeof ColdPath; script: Script } {
  const filename = join(__dirname, 'cold.cjs');
  const script = new Script(`(function(module,require,__filename){${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData: readCache(),
  });
  const loaded = { exports: {} as typeof ColdPath };
  script.runInThisContext()(loaded, require, filename);
  return { exports: loaded.exports, script };
}
