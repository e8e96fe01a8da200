import { posix } from 'node:path';
import type { Config } from '../../config/load.js';
import type { Effect } from '../../effects/effect.js';
import { isInside } from '../../effects/paths.js';
import type { Files } from '../../effects/world.js';
import { type Machine, TEMP_FOLDERS } from '../../guard/machine.js';
import type { Project } from '../../platform/project.js';
import { homeAbove, memoryMachine } from '../memory-machine.js';
import type { Recording } from './recording.js';

const MAKERS = /^(?:mkdir|git clone|git init|git worktree add|venv|virtualenv)$/;

export interface RecordedMachine extends Machine {
  noteWrites(files: readonly [path: string, text: string][]): void;
  noteWorktree(root: string, cwd: string): void;
  noteEffects(effects: readonly Effect[]): void;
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
  const [seen, made, moved] = [new Set<string>(), new Set<string>(), new Set<string>()];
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
    originOf(path) {
      if ([...moved].some((place) => isInside(place, path))) return 'moved';
      return [...made].some((folder) => isInside(path, folder)) ? 'made' : undefined;
    },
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
    // A recording does not say whether a folder was there before, so one that no earlier call touched is taken as new.
    noteEffects(effects) {
      for (const { kind, via, target } of effects) {
        if (!target?.startsWith('/')) continue;
        if (MAKERS.test(via) && ![...seen, ...visited].some((path) => isInside(path, target))) made.add(target);
        if (
          /^(?:git )?mv$/.test(via) &&
          kind !== 'read' &&
          !effects.some((one) => one.kind === 'read' && one.target === target)
        )
          moved.add(target);
        seen.add(target);
      }
    },
    noteWrites(changed) {
      for (const [path, text] of changed) written.set(path, text);
    },
  };
}
