import { posix } from 'node:path';
import type { Effect } from '../effects/effect.js';
import { isInside, locate } from '../effects/paths.js';
import { tried } from '../text/outcome.js';
import type { SessionContext } from './context.js';
import type { CallEvent } from './events.js';

/** The real paths of the folders that the person added to the agent's workspace, short of a whole home or `/`. */
export function addedFoldersOf(event: CallEvent, effects: readonly Effect[], context: SessionContext): string[] {
  const { world, store } = context;
  if (!effects.some(({ kind }) => kind === 'write-outside')) return [];
  const typed = tried(() => event.findAddedFolders?.(world, store.root)).value ?? [];
  return (
    typed
      .map((folder) => locate(world, store.root, folder))
      // The agent can turn a name inside the project into a link to anywhere.
      .filter(({ named }) => !isInside(named, store.root))
      .map(({ real }) => real)
      .filter((real) => !isInside(world.places.home, real) && real !== posix.dirname(world.places.home))
  );
}
