import { type Ignored, loadConfig, policyFiles } from '../config/load.js';
import { logEvent } from '../state/events.js';
import { pin } from '../state/trust.js';
import type { Context } from './context.js';

export interface Trusted {
  files: string[];
  /** What was being ignored, and counts from now on. */
  loosened: Pick<Ignored, 'file' | 'what'>[];
  ignored: Ignored[];
}

export function trust({ store, config }: Context): Trusted {
  const files = policyFiles(store.root);
  // A file that does not parse throws here, and is never pinned.
  const { ignored } = loadConfig([{ root: store.root, isTrusted: () => true }]);
  pin(store.user, store, files);
  logEvent(store, 'trusted', { files: Object.fromEntries(files.map(({ name, digest }) => [name, digest])) });
  const loosened = config.ignored
    .filter(({ file, what }) => !ignored.some((still) => still.file === file && still.what === what))
    .map(({ file, what }) => ({ file, what }));
  return { files: files.map(({ name }) => name), loosened, ignored };
}
