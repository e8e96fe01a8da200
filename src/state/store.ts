import { basename, dirname, resolve } from 'node:path';
import { sha256Hex } from '../crypto/digest.js';
import { DiskFolder } from '../platform/disk-folder.js';
import type { Folder } from '../platform/folder.js';
import { userStateDir } from '../platform/places.js';
import type { Project } from '../platform/project.js';
import { statOf } from '../platform/read.js';
import type { Spare } from '../platform/spare.js';
import type { Operators } from './operators.js';

/** The state of one project, and the user's own state, which a repository cannot ship or undo. */
export interface Store extends Project {
  project: Folder;
  user: Folder;
  /** Where the quarantine ledger is, if it was moved. */
  ledger?: { folder: Folder; name: string };
  /** Absent for state in memory, which no other process can touch. */
  operators?: Operators;
  spare?: Spare;
}

/** The operators, if any key is pinned. */
export function pinned({ operators }: Pick<Store, 'operators'>): Operators | undefined {
  return operators?.arePinned ? operators : undefined;
}

/** Where facts go that can let a call pass and that a hook cannot sign: once a key is pinned, beside the pins. */
export function safeFolder(store: Pick<Store, 'user' | 'operators'>): Folder {
  return pinned(store)?.folder ?? store.user;
}

export function userFolder(): Folder {
  const path = userStateDir();
  return new DiskFolder(dirname(path), basename(path));
}

export function diskStore(project: Project, shared: Pick<Store, 'user' | 'operators' | 'spare'>): Store {
  // A session can outlast its project, which must not come back because of us.
  if (project.repository === project.root && !statOf(project.root)) {
    const name = `${basename(shared.user.path)}/removed/${sha256Hex(project.root).slice(0, 16)}`;
    return { ...project, ...shared, project: new DiskFolder(dirname(shared.user.path), name) };
  }
  const moved = process.env.DEVOPS_QUARANTINE_LEDGER && resolve(project.root, process.env.DEVOPS_QUARANTINE_LEDGER);
  const ledger = moved ? { folder: new DiskFolder(dirname(moved), '.'), name: basename(moved) } : undefined;
  return { ...project, ...shared, ledger, project: new DiskFolder(project.root, '.workflow/state', true) };
}
