import { basename, dirname, resolve } from 'node:path';
import { userStateDir } from '../config/places.js';
import type { Project } from '../config/project.js';
import { DiskFolder } from './disk.js';
import type { Folder } from './folder.js';

/** The state of one project, and the user's own state, which a repository cannot ship or undo. */
export interface Store extends Project {
  project: Folder;
  user: Folder;
  /** Where the quarantine ledger is, if it was moved. */
  ledger?: { folder: Folder; name: string };
}

export function userFolder(): Folder {
  const path = userStateDir();
  return new DiskFolder(dirname(path), basename(path));
}

export function diskStore(project: Project, user: Folder = userFolder()): Store {
  const moved = process.env.DEVOPS_QUARANTINE_LEDGER && resolve(project.root, process.env.DEVOPS_QUARANTINE_LEDGER);
  const ledger = moved ? { folder: new DiskFolder(dirname(moved), '.'), name: basename(moved) } : undefined;
  return { ...project, user, ledger, project: new DiskFolder(project.root, '.workflow/state', true) };
}
