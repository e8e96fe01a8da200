import { posix } from 'node:path';
import type { Effect } from './effect.js';
import { isSpec } from './file-effects.js';
import { isCredential, isInside, isInWorkspace, isOfClass } from './paths.js';
import { isKnown } from './unknown.js';
import type { World } from './world.js';

// How far a yes to writing one file reaches.

function lastingKind(world: World, path: string): Effect['lasting'] {
  const listed = (['start_up', 'memory', 'skills', 'ci', 'instructions'] as const).find((kind) =>
    isOfClass(world, kind, path),
  );
  return listed ?? (isSpec(world, path) && !isOfClass(world, 'lasting', path) ? 'specs' : 'other');
}

function lastingFolderOf(world: World, path: string, lasting: Effect['lasting']): string | undefined {
  const folder = posix.dirname(path);
  if (lasting === 'other' || folder === '/' || lastingKind(world, folder) !== lasting) return undefined;
  return lastingFolderOf(world, folder, lasting) ?? folder;
}

/** The other repository; else the folder and those above it, short of the home folder. Else the file alone. */
function areasOf(world: World, path: string): string[] {
  const isTooWide = (folder: string): boolean => isInside(world.places.home, folder) || posix.dirname(folder) === '/';
  const root = world.files.checkoutOf(path)?.root;
  if (root !== undefined && !isTooWide(root)) return [root];
  const folders: string[] = [];
  for (let folder = posix.dirname(path); !isTooWide(folder); folder = posix.dirname(folder)) folders.push(folder);
  return folders.length > 0 ? folders : isInside(world.places.home, path) ? [] : [path];
}

export function withArea(world: World, effect: Effect): Effect {
  const { kind, target } = effect;
  if (!target?.startsWith('/') || !isKnown(target)) return effect;
  if (kind === 'write-lasting') {
    const lasting = lastingKind(world, target);
    const lastingFolder = lastingFolderOf(world, target, lasting);
    return { ...effect, lasting, lastingFolder, isInProject: isInWorkspace(world, target) };
  }
  const areas = kind === 'write-outside' && !isCredential(world, target) ? areasOf(world, target) : [];
  return areas.length > 0 ? { ...effect, areas } : effect;
}
