import { posix } from 'node:path';
import type { Config } from '../config/load.js';
import { argumentsOf } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import { matchFor } from '../effects/rows/match.js';
import type { Files, World } from '../effects/world.js';
import { type Machine, memoryState, TEMP_FOLDERS } from '../guard/machine.js';
import type { Permission } from '../policy/rule.js';

export function homeAbove(cwd: string): string {
  return /^\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/.exec(cwd)?.[0] ?? '/home/user';
}

/** A machine whose state lives and dies with the process. */
export function memoryMachine(
  home: string,
  files: Files,
  policy: Pick<Machine, 'loadConfig' | 'registryHosts'>,
): Machine {
  return memoryState()({
    ...policy,
    loadsInstructions: true,
    files,
    places: {
      home,
      temp: TEMP_FOLDERS,
      userState: `${home}/.local/state/devops`,
      userConfig: `${home}/.config/devops`,
      installed: '/usr/lib/node_modules/devops-guard',
      variable: () => undefined,
    },
    findProject: (cwd) => files.checkoutOf(cwd) ?? { root: cwd, repository: cwd },
  });
}

/** The files that a write or an edit leaves, by which a later call may be judged. */
export function writtenBy(world: World, call: ToolCall): [path: string, text: string][] {
  const [{ files }, { input, cwd }] = [world, call];
  const { does, server } = matchFor(world, call)?.row ?? {};
  if (does !== 'write' || (server && typeof input.content !== 'string')) return [];
  const text = argumentsOf(input, 'written').join('\n');
  return argumentsOf(input, 'path').flatMap((typed): [string, string][] => {
    const path = posix.resolve(cwd, typed);
    const after = typeof input.old_string === 'string' ? files.read(path)?.replace(input.old_string, () => text) : text;
    return after === undefined ? [] : [[path, after]];
  });
}

/** State in memory has none of the person's stored rules, so they come in with the configuration. */
export function withPermissions(config: Config, permissions: readonly Permission[]): Config {
  return Object.create(config, { permissions: { value: [...new Set([...config.permissions, ...permissions])] } });
}
