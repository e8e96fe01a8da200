import type { ConfigFile } from '../config/files.js';
import { type Ignored, loadConfig } from '../config/load.js';
import { logEvent } from '../state/events.js';
import type { Signer } from '../state/operators.js';
import { pin } from '../state/trust.js';
import type { Context } from './context.js';

export interface Trusted {
  files: string[];
  /** What was being ignored, and counts from now on. */
  loosened: Pick<Ignored, 'file' | 'what'>[];
  ignored: Ignored[];
}

export function trust({ store, config }: Context, files: readonly ConfigFile[], signer?: Signer): Trusted {
  // A file that does not parse throws here, and is never pinned.
  const { ignored } = loadConfig([{ root: store.root, isTrusted: () => true }]);
  pin(store, files, signer);
  logEvent(store, 'trusted', {
    files: Object.fromEntries(files.map(({ name, digest }) => [name, digest])),
    operator: signer?.id,
  });
  const loosened = config.ignored
    .filter(({ file, what }) => !ignored.some((still) => still.file === file && still.what === what))
    .map(({ file, what }) => ({ file, what }));
  return { files: files.map(({ name }) => name), loosened, ignored };
}
