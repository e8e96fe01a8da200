import { posix } from 'node:path';
import { matchesPath } from '../text/glob.js';
import type { Effect } from './effect.js';
import type { World } from './world.js';

export interface PathRules {
  guardSettings: readonly string[];
}

export function isInside(path: string, folder: string): boolean {
  return `${path}/`.toLowerCase().startsWith(`${folder === '/' ? '' : folder}/`.toLowerCase());
}

/** The path as typed and where it really leads: a rule about either one applies. */
export function locate(world: World, cwd: string, typed: string): { named: string; real: string } {
  const expanded = typed.replace(/^~(?=\/|$)/, () => world.places.home);
  const absolute = expanded.startsWith('/') ? expanded : `${cwd}/${expanded}`;
  return { named: posix.normalize(absolute), real: world.files.realPath(absolute) };
}

function matchesAny(world: World, patterns: readonly string[], path: string): boolean {
  const segments = path.toLowerCase().split('/');
  return patterns.some((pattern) => {
    const anchored = pattern.replace(/^~(?=\/)/, () => world.places.home).toLowerCase();
    return matchesPath([...(anchored.startsWith('/') ? [] : ['**']), ...anchored.split('/'), '**'], segments);
  });
}

function isKey(world: World, path: string): boolean {
  return /\/\.workflow\/state(?:\/session-key[^/]*)?\/?$/i.test(path) || isInside(path, world.places.userState);
}

function isOurs(world: World, path: string): boolean {
  const { userState, installed } = world.places;
  return /\/\.workflow(?:\/?$|\/state(?:\/|$))/i.test(path) || isInside(path, userState) || isInside(path, installed);
}

function isGuardSetting(world: World, path: string): boolean {
  const policy = world.places.workspaces.flatMap((root) =>
    world.policyPaths.flatMap((name) => ['.yml', '.yaml', '.d'].map((ending) => `${root}/${name}${ending}`)),
  );
  return (
    [world.places.userConfig, ...policy].some((own) => isInside(path, own)) ||
    matchesAny(world, world.paths.guardSettings, path)
  );
}

export function effectOfRead(world: World, cwd: string, typed: string, via: string): Effect {
  const { named, real } = locate(world, cwd, typed);
  return { kind: isKey(world, named) || isKey(world, real) ? 'tamper' : 'read', via, target: real };
}

export function effectOfWrite(world: World, cwd: string, typed: string, via: string): Effect {
  const { named, real } = locate(world, cwd, typed);
  const is = (test: (world: World, path: string) => boolean): boolean => test(world, named) || test(world, real);
  return { kind: is(isOurs) ? 'tamper' : is(isGuardSetting) ? 'change-guard-settings' : 'write', via, target: real };
}
