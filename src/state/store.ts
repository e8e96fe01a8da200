import { basename, dirname } from 'node:path';
import { userStateDir } from '../config/places.js';
import type { Project } from '../config/project.js';
import { DiskFolder } from './disk.js';
import type { Folder } from './folder.js';

/** The state of one project, and the user's own state, which a repository cannot ship or undo. */
export interface Store extends Project {
  project: Folder;
  user: Folder;
}

export function userFolder(): Folder {
  const path = userStateDir();
  return new DiskFolder(dirname(path), basename(path));
}

export function diskStore(project: Project, user: Folder = userFolder()): Store {
  return { ...project, user, project: new DiskFolder(project.root, '.workflow/state', true) };
}
