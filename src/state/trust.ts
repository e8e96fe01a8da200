import type { ConfigFile } from '../config/files.js';
import type { Repository } from '../config/load.js';
import { sha256Hex } from '../crypto/digest.js';
import { now, record } from '../platform/folder.js';
import { isObject, parseObject } from '../text/json.js';
import { endorsed, type Signer } from './operators.js';
import { pinned, type Store, safeFolder } from './store.js';

const LABEL = 'devops/trust/v1';

type Holder = Omit<Store, 'project'>;

function pinFile({ repository }: Holder): string {
  return `trust/${sha256Hex(repository)}.json`;
}

/** Pins exactly these bytes, for the repository and its worktrees, in place of whatever was pinned before. */
export function pin(store: Holder, files: readonly ConfigFile[], signer?: Signer): void {
  store.operators?.require(signer);
  const digests = Object.fromEntries(files.map((file) => [file.name, file.digest]));
  const fields = { ts: now(), repository: store.repository, files: digests };
  safeFolder(store).replace(pinFile(store), record(endorsed(signer, LABEL, fields)));
}

export function asRepository(store: Holder): Repository {
  return {
    root: store.root,
    isTrusted(file) {
      const stored = parseObject(safeFolder(store).read(pinFile(store)));
      if (!isObject(stored?.files) || stored.files[file.name] !== file.digest) return false;
      const operators = pinned(store);
      return !operators || (stored.repository === store.repository && operators.endorse(LABEL, stored));
    },
  };
}
