import { posix } from 'node:path';
import type { Config } from '../config/load.js';
import type { Effect } from '../effects/effect.js';
import { isInside } from '../effects/paths.js';
import { isKnown } from '../effects/unknown.js';
import type { World } from '../effects/world.js';
import { type Context, openProject, shortPath } from '../guard/context.js';
import { homeFolder } from '../platform/places.js';
import { describeEffect } from '../policy/wording.js';
import { explain } from '../simulate/explain.js';
import { memoryMachine } from '../simulate/memory-machine.js';
import { redact } from '../text/secrets.js';
import { cloneFiles } from './disk.js';

const REGISTRY_NAME = /^(?:@[\w.-]+\/)?[\w.-]+(?:@[\w.^~*-]+)?$/;

export interface Judge {
  world: World;
  /** Why the guard would stop a command that runs in this folder of the clone. Empty if it would not. */
  objectionsTo(line: string, folder: string, isServer: boolean): string[];
}

/** What the gate would ask an agent about, but is the ordinary work of a hook or a server. */
function isOrdinary({ kind, target, isLoaded, basis, file }: Effect, isServer: boolean): boolean {
  if (kind === 'install') return target === undefined || REGISTRY_NAME.test(target);
  if (kind === 'read-credentials') return isLoaded === true;
  // A bridge to a remote server is no worse than the address alone.
  if (kind === 'send') return isServer && basis === 'arguments' && file === undefined;
  // A formatter is given its file by the event.
  return kind === 'write-outside' && target !== undefined && !isKnown(target.slice(0, 1));
}

/** Puts the folder in place of the variables that stand for it, and the shell's spelling in place of an editor's. */
function forShell(line: string, variables: readonly string[]): string {
  const names = variables.join('|');
  const folder = `\\$\\{(?:${names})(?::-[\\w./]*)?\\}|\\$(?:${names})\\b|\\$\\(git rev-parse --show-toplevel\\)`;
  return line
    .replace(new RegExp(folder, 'g'), '.')
    .replace(/\$\{(?:\/|pathSeparator)\}/g, '/')
    .replace(/\$\{(?:localEnv|env|input):([\w-]+)\}/g, (_, name: string) => `$${name.replaceAll('-', '_')}`);
}

/** The gate does not look into a script that is named like credentials, as `.envrc` is. Here it is the clone's code. */
function asCode(context: Context, names: readonly string[]): Context {
  const { world } = context;
  const paths = { ...world.paths, not_credentials: [...world.paths.not_credentials, ...names] };
  return { ...context, world: { ...world, paths } };
}

/** Judges on a machine in memory. The user's mode says how often to ask, not what is dangerous. */
export function judgeOf(root: string, files: readonly string[], own: Config, variables: readonly string[]): Judge {
  const config: Config = Object.create(own, { settings: { value: { ...own.settings, mode: 'balanced' } } });
  const unread = new Set<string>();
  const disk = cloneFiles(root, new Set(files), (name) => unread.add(name));
  const policy = { loadConfig: () => config, registryHosts: () => [] };
  const context = openProject(memoryMachine(homeFolder(), disk, policy), root);

  const objections = (command: string, cwd: string, isServer: boolean, opened: readonly string[]): string[] => {
    const call = { name: 'Bash', input: { command }, cwd };
    const { tainted: decision } = explain(opened.length > 0 ? asCode(context, opened) : context, call).decisions;
    if (decision.verdict === 'pass') return [];
    const stopped = 'effects' in decision ? decision.effects : [];
    if (stopped.length === 0) return [`the guard would refuse it (rule: ${decision.rule})`];
    const loaded = stopped
      .flatMap(({ isLoaded, target = '' }) => (isLoaded && isInside(target, root) ? posix.basename(target) : []))
      .filter((name) => !opened.includes(name));
    return [
      ...stopped
        .filter((effect) => !isOrdinary(effect, isServer))
        .map((effect) => describeEffect(effect, (target) => redact(shortPath(context, target)))),
      ...(loaded.length > 0 ? objections(command, cwd, isServer, [...opened, ...loaded]) : []),
    ];
  };
  return {
    world: context.world,
    objectionsTo(line, folder, isServer) {
      unread.clear();
      const found = objections(forShell(line, variables), posix.resolve(root, folder), isServer, []);
      return [...found, ...[...unread].map((name) => `it uses ${name}, a program or a link that could not be checked`)];
    },
  };
}
