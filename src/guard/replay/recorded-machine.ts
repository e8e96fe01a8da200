import { posix } from 'node:path';
import type { Config } from '../../config/load.js';
import type { Project } from '../../config/project.js';
import { argumentsOf } from '../../effects/arguments.js';
import type { ToolCall } from '../../effects/effect.js';
import { isInside } from '../../effects/paths.js';
import { kindOfTool } from '../../effects/tools.js';
import { MemoryFolder } from '../../state/memory.js';
import { type Machine, TEMP_FOLDERS } from '../machine.js';
import type { Recording } from './recording.js';

export interface RecordedMachine extends Machine {
  /** Keeps what a call wrote, so that a later call can be judged by it. */
  noteWrite(call: ToolCall): void;
  noteWorktree(root: string, cwd: string): void;
}

/** The machine that a session was recorded on, as far as the recording shows it. Nothing here touches a disk. */
export function recordedMachine(
  { events }: Recording,
  config: Config,
  registryHosts: readonly string[],
): RecordedMachine {
  const home = /^\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/.exec(events[0]?.cwd ?? '')?.[0] ?? '/home/user';
  const visited = [...new Set(events.map(({ cwd }) => cwd))].filter(
    (cwd) => !isInside(home, cwd) && !TEMP_FOLDERS.includes(cwd),
  );
  const repositories = new Map<string, string>();
  const checkoutOf = (path: string): Project | undefined => {
    const [root] = visited.filter((folder) => isInside(path, folder)).sort();
    return root === undefined ? undefined : { root, repository: repositories.get(root) ?? `${root}/.git` };
  };
  const written = new Map<string, string>();
  const user = new MemoryFolder();
  const projects = new Map<string, MemoryFolder>();
  return {
    user,
    files: {
      realPath: (path) => posix.resolve(path),
      kind: (path) => (written.has(path) ? 'file' : 'unknown'),
      read: (path) => written.get(path),
      list: () => [],
      changedAt: (path) => (written.has(path) ? Number.POSITIVE_INFINITY : 0),
      checkoutOf,
      isTracked: () => undefined,
      committed: () => undefined,
    },
    places: {
      home,
      temp: TEMP_FOLDERS,
      userState: `${home}/.local/state/devops`,
      userConfig: `${home}/.config/devops`,
      installed: '/usr/lib/node_modules/devops-guard',
    },
    findProject: (cwd) => checkoutOf(cwd) ?? { root: cwd, repository: cwd },
    storeOf(project) {
      const folder = projects.get(project.root) ?? new MemoryFolder();
      projects.set(project.root, folder);
      return { ...project, user, project: folder };
    },
    loadConfig: () => config,
    registryHosts: () => registryHosts,
    noteWorktree(root, cwd) {
      repositories.set(root, checkoutOf(cwd)?.repository ?? root);
      visited.push(root);
    },
    noteWrite({ name, input, cwd }) {
      if (kindOfTool(config.tools, name) !== 'write') return;
      const text = argumentsOf(input, 'written').join('\n');
      for (const path of argumentsOf(input, 'path').map((typed) => posix.resolve(cwd, typed))) {
        const before = written.get(path);
        if (typeof input.old_string !== 'string') written.set(path, text);
        else if (before !== undefined)
          written.set(
            path,
            before.replace(input.old_string, () => text),
          );
      }
    },
  };
}
