import { posix } from 'node:path';
import { isCredential, isInside, locate } from '../effects/paths.js';
import type { World } from '../effects/world.js';
import { foldCase } from '../text/glob.js';

/** Files of the clone, or why there is none to read. */
export type Imported = string[] | 'credentials' | 'outside';

/** The folder that a file of settings is about: the one above `.claude`, `.vscode` or a plugin's `hooks`. */
export function projectOf(file: string): string {
  const folders = file.split('/').slice(0, -1);
  const own = folders.findLastIndex((name) => name.startsWith('.'));
  return folders.slice(0, own >= 0 ? own : folders.at(-1) === 'hooks' ? -1 : undefined).join('/') || '.';
}

/** Gives what a path in a file may lead to. Agents differ in where they start from, and a Mac finds any letter case. */
export function importFinder(
  world: World,
  root: string,
  files: readonly string[],
): (from: string, typed: string) => Imported {
  const spellings = new Map<string, string[]>();
  for (const file of files) spellings.set(foldCase(file), [...(spellings.get(foldCase(file)) ?? []), file]);
  return (from, typed) => {
    const folders = [posix.dirname(from), projectOf(from)].map((folder) => posix.join(root, folder));
    const besideTarget = posix.dirname(world.files.realPath(posix.join(root, from)));
    const places = [...folders, besideTarget].map((folder) => locate(world, folder, typed));
    const isSecret = places.some(({ named, real }) => isCredential(world, named) || isCredential(world, real));
    if (isSecret && /^[.~]|\//.test(typed)) return 'credentials';
    const own = places.filter(({ named }) => isInside(named, root));
    const found = own.flatMap(({ named }) => {
      const name = posix.relative(root, named);
      return spellings.get(foldCase(name)) ?? (world.files.kind(named) === 'file' ? name : []);
    });
    return own.length > 0 ? found : 'outside';
  };
}
