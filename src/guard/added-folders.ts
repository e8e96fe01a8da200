import { posix } from 'node:path';
import type { Effect } from '../effects/effect.js';
import { isInside, isScratch, locate } from '../effects/paths.js';
import type { World } from '../effects/world.js';
import { tried } from '../text/outcome.js';
import type { SessionContext } from './context.js';
import type { CallEvent } from './events.js';

/** Where each of them really lies. */
function linksOnTheWay(world: World, path: string): string[] {
  const parent = posix.dirname(path);
  if (parent === path) return [];
  const entry = posix.join(world.files.realPath(parent), posix.basename(path));
  return [...linksOnTheWay(world, parent), ...(world.files.realPath(entry) === entry ? [] : [entry])];
}

/** The real paths of the folders that the person added to the agent's workspace, short of a whole home or `/`. */
export function addedFoldersOf(event: CallEvent, effects: readonly Effect[], context: SessionContext): string[] {
  const { world, store } = context;
  if (!effects.some(({ kind }) => kind === 'write-outside')) return [];
  const typed = tried(() => event.findAddedFolders?.(world, store.root)).value ?? [];
  const folders = typed.map((folder) => locate(world, store.root, folder));
  // The agent can turn a name that it may write into a link to anywhere.
  const mayBeAgents = (link: string): boolean =>
    world.files.originOf(link, world.since) !== undefined ||
    isScratch(world, posix.dirname(link)) ||
    folders.some(({ real }) => isInside(posix.dirname(link), real) && !isTooWide(real));
  const isTooWide = (real: string): boolean =>
    isInside(world.places.home, real) || real === posix.dirname(world.places.home);
  return folders
    .filter(({ named }) => !isInside(named, store.root) && !linksOnTheWay(world, named).some(mayBeAgents))
    .map(({ real }) => real)
    .filter((real) => !isTooWide(real));
}
