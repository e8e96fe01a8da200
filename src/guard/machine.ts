import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { type Config, loadConfig } from '../config/load.js';
import { packageRoot, userConfigDir, userStateDir } from '../config/places.js';
import { findProject, type Project } from '../config/project.js';
import { readBytes, realPath } from '../config/read.js';
import type { Files, Places } from '../effects/world.js';
import type { Folder } from '../state/folder.js';
import { diskStore, type Store, userFolder } from '../state/store.js';
import { asRepository } from '../state/trust.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** Everything outside the guard that a use case touches. */
export interface Machine {
  user: Folder;
  files: Files;
  places: Omit<Places, 'workspaces'>;
  findProject(cwd: string): Project;
  storeOf(project: Project): Store;
  loadConfig(projects: readonly Project[]): Config;
}

const diskFiles: Files = {
  realPath,
  exists: existsSync,
  read(path) {
    try {
      return readBytes(path, MAX_FILE_BYTES)?.toString();
    } catch {
      return undefined;
    }
  },
};

/** Make one for each event: it remembers which folders it has checked. */
export function thisMachine(): Machine {
  const user = userFolder();
  return {
    user,
    files: diskFiles,
    places: {
      home: realPath(homedir()),
      userState: realPath(userStateDir()),
      userConfig: realPath(userConfigDir()),
      installed: packageRoot(),
    },
    findProject,
    storeOf: (project) => diskStore(project, user),
    loadConfig: (projects) => loadConfig(projects.map((project) => asRepository(user, project))),
  };
}
