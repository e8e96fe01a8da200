import { posix } from 'node:path';
import { foldCase } from '../text/glob.js';
import type { World } from './world.js';

/** A file or folder of settings that a variable has put somewhere else. */
export interface Move {
  usual: string;
  now: string;
}

const known = new WeakMap<World, Move[]>();

/** Agents start in the project's root, so that is where a relative value leads. */
export function movesIn(world: World): Move[] {
  const { places, files, paths } = world;
  const moves =
    known.get(world) ??
    Object.entries(paths.moved_by).flatMap(([spelled, usual]) => {
      const [name = '', ...inner] = spelled.split('/');
      const value = places.variable(name)?.replace(/^~(?=\/|$)/, () => places.home);
      if (!value) return [];
      const named = posix.resolve(places.workspaces[0] ?? places.home, value, ...inner);
      return [...new Set([named, files.realPath(named)])].map((now) => ({
        usual: usual.replace(/^~/, () => places.home),
        now,
      }));
    });
  known.set(world, moves);
  return moves;
}

/** The path itself, and what it would be called if no variable had moved it. */
export function usualNames(world: World, path: string): string[] {
  const moves = movesIn(world).filter(({ now }) => foldCase(`${path}/`).startsWith(foldCase(`${now}/`)));
  return [path, ...moves.map(({ usual, now }) => [usual, ...path.split('/').slice(now.split('/').length)].join('/'))];
}

export function movesSettings({ paths }: World, variable: string): boolean {
  return Object.keys(paths.moved_by).some((spelled) => spelled.split('/')[0] === variable);
}
