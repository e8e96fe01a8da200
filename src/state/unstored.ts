import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256Hex } from '../crypto/digest.js';
import type { Folder } from '../platform/folder.js';
import { Spare } from '../platform/spare.js';
import type { Store } from './store.js';

// A fact that tightens the gate must outlast the fault that kept it from being stored.

const TIGHTENS = /^session(?:s|less)\/[\w-]+\/(?:tainted|flag-[0-9a-f]{64}|seen\.full|request\.lost)$/;

export function spareOf(user: Folder): Spare {
  const name = `devops-unstored-v1-${sha256Hex(user.path).slice(0, 16)}`;
  return new Spare([tmpdir(), '/dev/shm'].filter((folder) => folder !== '/').map((folder) => join(folder, name)));
}

/** Marks in the user's state. If that fails it still throws, but the mark is made once the state works again. */
export function markSurely({ user, spare }: Pick<Store, 'user' | 'spare'>, name: string, text: string): void {
  try {
    user.mark(name, text);
  } catch (error) {
    spare?.keep(name);
    throw error;
  }
}

export function storeUnstored({ user, spare }: Store): void {
  spare?.drain((name) => TIGHTENS.test(name) && user.mark(name, ''));
}
