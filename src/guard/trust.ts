import { type ConfigFile, parseYaml } from '../config/files.js';
import { type Ignored, loadConfig } from '../config/load.js';
import { logEvent } from '../state/events.js';
import type { Signer } from '../state/operators.js';
import { pin, reviewedFiles } from '../state/trust.js';
import { tried } from '../text/outcome.js';
import type { Context } from './context.js';

const MAX_LOGGED = 50;

/** A file that says something else than when it was trusted. One that is new, or deleted, has one side only. */
export interface Change {
  name: string;
  before?: ConfigFile;
  now?: ConfigFile;
}

export interface Review {
  files: readonly ConfigFile[];
  changes: Change[];
  /** What is being ignored, and counts once the files are trusted. */
  loosened: Pick<Ignored, 'file' | 'what'>[];
  /** What does not count even then. */
  ignored: Ignored[];
}

function saysTheSame({ before, now }: Change): boolean {
  if (!before || !now) return false;
  // As text, since the order of keys can matter.
  const said = (file: ConfigFile): string => JSON.stringify(parseYaml(file));
  return before.digest === now.digest || tried(() => said(before) === said(now)).value === true;
}

/** What trusting these files would change. A file that does not parse throws here, and so is never pinned. */
export function review({ store, config }: Context, files: readonly ConfigFile[]): Review {
  const { ignored } = loadConfig([{ root: store.root, isTrusted: () => true }]);
  const reviewed = reviewedFiles(store, files);
  const changes = [...new Set([...files, ...reviewed].map(({ name }) => name))]
    .map((name) => {
      const isIt = (file: ConfigFile): boolean => file.name === name;
      return { name, before: reviewed.find(isIt), now: files.find(isIt) };
    })
    .filter((change) => !saysTheSame(change));
  const loosened = config.ignored
    .filter(({ file, what }) => !ignored.some((still) => still.file === file && still.what === what))
    .map(({ file, what }) => ({ file, what }));
  return { files, changes, loosened, ignored };
}

export function trust({ store }: Context, { files, changes, loosened }: Review, signer?: Signer): void {
  pin(store, files, signer);
  logEvent(store, 'trusted', {
    files: Object.fromEntries(files.map(({ name, digest }) => [name, digest])),
    changed: changes.map(({ name }) => name),
    loosened: loosened.slice(0, MAX_LOGGED).map(({ what }) => what.slice(0, 200)),
    operator: signer?.id,
  });
}
