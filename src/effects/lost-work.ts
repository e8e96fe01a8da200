import { posix } from 'node:path';
import { isCredential, isInside, isInWorkspace, isOfClass, isScratch } from './paths.js';
import { isKnown } from './unknown.js';
import type { World } from './world.js';

/** A credential from before this session, of which git has no copy. */
export function isOnlyCredential(world: World, path: string): boolean {
  const { files, since } = world;
  return (
    isCredential(world, path) &&
    !isScratch(world, path) &&
    !isOfClass(world, 'disposable', path) &&
    files.kind(path) === 'file' &&
    files.realPath(path) === path &&
    files.originOf(path, since) !== 'made' &&
    [false, 'unanswered'].some((answer) => answer === files.isTracked(path))
  );
}

/** For a folder that git does not track: no build remakes data or credentials. */
function holdsOnlyCopies(world: World, folder: string): boolean {
  if (isOfClass(world, 'disposable', folder) || world.files.kind(folder) !== 'folder') return false;
  const paths = world.files.list(folder).map((name) => `${folder}/${name}`);
  return paths.some((path) => isOfClass(world, 'data', path) || isCredential(world, path));
}

function showsWork(world: World, path: string): boolean {
  const { files, places, since } = world;
  if (places.workspaces.some((root) => isInside(root, path)) || /\/\.git$/.test(path)) return true;
  const kind = files.kind(path);
  const origin = isKnown(path) && kind !== 'missing' ? files.originOf(path, since) : undefined;
  if (origin === 'moved' && kind !== 'file') return true;
  if (isScratch(world, path)) return false;
  // A checkout makes tracked files anew, so being new does not show them to be the session's own.
  if (origin === 'made' && !files.isTracked(path)) return false;
  if (!isInWorkspace(world, path)) return true;
  // One file is no more lost to `rm -r` than to an edit.
  if (kind === 'file' || (kind === 'unknown' && /[^/]\.\w{1,5}$/.test(path))) return false;
  // Asking about the parent first takes one run of git for all that a glob matches in a build folder.
  const parent = posix.dirname(path);
  const isInBuild = isOfClass(world, 'disposable', parent) && isKnown(path) && files.isTracked(parent) === false;
  if (isInBuild) return false;
  const tracked = isKnown(path) ? files.isTracked(path) : undefined;
  if (tracked === false) return holdsOnlyCopies(world, path);
  return tracked !== undefined || !((kind === 'missing' && isKnown(path)) || isOfClass(world, 'disposable', path));
}

/** Whether deleting a path with all that is in it loses something. */
export function isWorkToLose(world: World, path: string): boolean {
  return (
    showsWork(world, path) ||
    (world.movedEarlier?.() ?? []).some((place) => isInside(place, path) || isInside(path, place))
  );
}
