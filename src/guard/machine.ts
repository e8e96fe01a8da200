import { tmpdir } from 'node:os';
import { type Config, loadConfig, type Repository, systemConfig, withoutFiles } from '../config/load.js';
import { npmRegistryHosts } from '../config/npm-registry.js';
import type { Files, Places } from '../effects/world.js';
import { diskFiles } from '../platform/disk-files.js';
import type { Folder } from '../platform/folder.js';
import { MemoryFolder } from '../platform/memory-folder.js';
import { homeFolder, modelDir, packageRoot, systemConfigDir, userConfigDir, userStateDir } from '../platform/places.js';
import { findProject, type Project } from '../platform/project.js';
import { realPath } from '../platform/read.js';
import { Operators } from '../state/operators.js';
import { diskStore, type Store, userFolder } from '../state/store.js';
import { asRepository } from '../state/trust.js';
import { spareOf } from '../state/unstored.js';

export const TEMP_FOLDERS = ['/tmp', '/var/tmp', '/private/tmp', '/var/folders', '/private/var/folders', '/dev/shm'];

/** Everything outside the guard that a use case touches. */
export interface Machine {
  user: Folder;
  files: Files;
  places: Omit<Places, 'workspaces'>;
  findProject(cwd: string): Project;
  storeOf(project: Project): Store;
  loadConfig(projects: readonly Project[]): Config;
  /** Throws if the system layer is broken. */
  systemConfig?(): Config;
  /** What stands in for a repository's broken file: the restrictions that were last trusted. */
  lastTrusted?(projects: readonly Project[]): Config;
  registryHosts(): readonly string[];
  /** Its agents give their model instruction files and skills, which no hook sees. */
  loadsInstructions: boolean;
}

/** Make one for each event: it remembers what it has seen of the disk. */
export function thisMachine(systemRoot = systemConfigDir()): Machine {
  const user = userFolder();
  const operators = new Operators();
  const spare = spareOf(user);
  const home = realPath(homeFolder());
  const repositoryOf = (project: Project): Repository => asRepository({ ...project, user, operators });
  return {
    user,
    files: diskFiles(),
    places: {
      home,
      temp: [realPath(tmpdir()), ...TEMP_FOLDERS].filter((folder) => folder !== '/' && folder !== home),
      userState: realPath(userStateDir()),
      userConfig: realPath(userConfigDir()),
      systemConfig: systemRoot,
      installed: packageRoot(),
      model: modelDir(),
      variable: (name) => process.env[name],
    },
    findProject,
    storeOf: (project) => diskStore(project, { user, operators, spare }),
    loadConfig: (projects) => loadConfig(projects.map(repositoryOf), systemRoot),
    lastTrusted: (projects) => loadConfig(projects.map(repositoryOf).map(withoutFiles), systemRoot),
    systemConfig: () => systemConfig(systemRoot),
    registryHosts: () => npmRegistryHosts(home),
    loadsInstructions: true,
  };
}

export interface Memory {
  user: MemoryFolder;
  /** By root. */
  projects: Map<string, MemoryFolder>;
}

export function emptyMemory(): Memory {
  return { user: new MemoryFolder(), projects: new Map() };
}

/** Gives each machine that it is handed the same state, which lives and dies with the process. */
export function memoryState(memory: Memory = emptyMemory()): (machine: Omit<Machine, 'user' | 'storeOf'>) => Machine {
  const { user, projects } = memory;
  const storeOf = (project: Project): Store => {
    const folder = projects.get(project.root) ?? new MemoryFolder();
    projects.set(project.root, folder);
    return { ...project, user, project: folder };
  };
  return (machine) => ({ ...machine, user, storeOf });
}
