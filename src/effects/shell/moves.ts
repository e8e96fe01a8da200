import { posix } from 'node:path';
import { effectsOfRemoval, effectsOfWrite } from '../file-effects.js';
import { isWorkToLose } from '../lost-work.js';
import { isInside, isOfClass, type Located } from '../paths.js';
import { isKnown } from '../unknown.js';
import type { Shell } from './analysis.js';

// What a file was before it was moved or copied still counts afterwards.

function wasMovedTo({ analysis }: Shell, path: string): boolean {
  analysis.spend(analysis.moved.size);
  return [...analysis.moved].some((place) => isInside(place, path) || isInside(path, place));
}

export function noteMove(shell: Shell, source: string, destination: string): void {
  if (shell.locate(source).some(({ real }) => wasMovedTo(shell, real) || isWorkToLose(shell.world, real)))
    for (const { real } of shell.locate(destination)) {
      shell.analysis.moved.add(real);
      shell.world.moves?.push(real);
    }
}

export function remove(shell: Shell, at: Located, via: string, how: 'delete' | 'delete-deep' | 'move'): void {
  if (how === 'delete-deep' && wasMovedTo(shell, at.real)) shell.add({ kind: 'destroy', via, target: at.real });
  shell.add(...effectsOfRemoval(shell.world, at, via, how));
}

/** Git has no copy of what it does not track, so only a build's output is free to go. */
export function removeUntracked(shell: Shell, via: string, pathspec: string): void {
  for (const at of shell.locate(pathspec)) {
    const isBuilt = isKnown(pathspec) && !pathspec.startsWith(':') && isOfClass(shell.world, 'disposable', at.real);
    if (isBuilt) remove(shell, at, via, 'delete-deep');
    else shell.add({ kind: 'destroy', via, target: at.real });
  }
}

/** Two levels reach every name that acts only at a root, such as `.github/workflows`. */
function namesBelow({ world, analysis }: Shell, folder: string): string[] {
  const onDisk = world.files
    .list(folder)
    .flatMap((name) => [
      name,
      ...(name.startsWith('.') ? world.files.list(`${folder}/${name}`).map((inner) => `${name}/${inner}`) : []),
    ]);
  const written = analysis.effects.flatMap(({ kind, target = '' }) =>
    kind === 'write' && target.startsWith(`${folder}/`) ? target.slice(folder.length + 1) : [],
  );
  analysis.spend(onDisk.length + analysis.effects.length);
  return [...onDisk, ...written];
}

/** A fixture's CI or hook files begin to act once their folder is put at the root. */
export function carryLasting(shell: Shell, via: string, source: string, destination: string): void {
  const { world } = shell;
  const isRoot = (folder: string): boolean =>
    world.places.workspaces.includes(folder) || world.files.checkoutOf(folder)?.root === folder;
  for (const { real: to } of shell.locate(destination)) {
    if (!isRoot(to) && !(isRoot(posix.dirname(to)) && posix.basename(to).startsWith('.'))) continue;
    const paths = shell.locate(source).flatMap(({ real }) => namesBelow(shell, real).map((name) => `${to}/${name}`));
    for (const path of paths.filter((one) => isOfClass(world, 'lasting', one)))
      shell.add(...effectsOfWrite(world, { named: path, real: path }, via));
  }
}
