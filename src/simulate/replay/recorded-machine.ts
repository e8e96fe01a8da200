import { posix } from 'node:path';
import type { Config } from '../../config/load.js';
import { isInside } from '../../effects/paths.js';
import type { Files } from '../../effects/world.js';
import { type Machine, TEMP_FOLDERS } from '../../guard/machine.js';
import type { Project } from '../../platform/project.js';
import { homeAbove, memoryMachine } from '../memory-machine.js';
import type { Recording } from './recording.js';

export interface RecordedMachine extends Machine {
  noteWrites(files: readonly [path: string, text: string][]): void;
  noteWorktree(root: string, cwd: string): void;
}

/** The machine that a session was recorded on, as far as the recording shows it. Nothing here touches a disk. */
export function recordedMachine(
  { events }: Recording,
  loadConfig: () => Config,
  registryHosts: readonly string[],
): RecordedMachine {
  const home = homeAbove(events[0]?.cwd ?? '');
  const visited = [...new Set(events.map(({ cwd }) => cwd))].filter(
    (cwd) => !isInside(home, cwd) && !TEMP_FOLDERS.includes(cwd),
  );
  const repositories = new Map<string, string>();
  const checkoutOf = (path: string): Project | undefined => {
    const [root] = visited.filter((folder) => isInside(path, folder)).sort();
    return root === undefined ? undefined : { root, repository: repositories.get(root) ?? `${root}/.git` };
  };
  const written = new Map<string, string>();
  const files: Files = {
    realPath: (path) => posix.resolve(path),
    kind: (path) => (written.has(path) ? 'file' : 'unknown'),
    read: (path) => written.get(path),
    list: () => [],
    changedAt: (path) => (written.has(path) ? Number.POSITIVE_INFINITY : 0),
    changedIn: (folder, { isDeep, isWanted }) =>
      [...written.keys()].filter(
        (path) => (isDeep ? isInside(path, folder) : posix.dirname(path) === folder) && isWanted(path),
      ),
    checkoutOf,
    isTracked: () => undefined,
    isIgnored: () => undefined,
    committed: () => undefined,
  };
  return {
    ...memoryMachine(home, files, { loadConfig, registryHosts: () => registryHosts }),
    noteWorktree(root, cwd) {
      repositories.set(root, checkoutOf(cwd)?.repository ?? root);
      visited.push(root);
    },
    noteWrites(changed) {
      for (const [path, text] of changed) written.set(path, text);
    },
  };
}
