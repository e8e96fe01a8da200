import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { userDataDir } from './places.js';
import { readBytes, realPath, statOf } from './read.js';

export interface Project {
  /** A real path. */
  root: string;
  /** The same for a repository and all its worktrees: the common git folder, or else the root. */
  repository: string;
}

function nearest(folder: string, fits: (folder: string) => boolean): string | undefined {
  if (fits(folder)) return folder;
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), fits);
}

/** Git passes over an empty `.git` too. Sandboxes leave them behind, as folders and as files. */
function isCheckout(folder: string): boolean {
  const stats = statOf(join(folder, '.git'));
  return stats?.isDirectory() ? statOf(join(folder, '.git/HEAD')) !== undefined : (stats?.size ?? 0) > 0;
}

/** Reads git's own pointer files, because starting git would cost more than the rest of a hook. */
export function gitFolders(root: string): { own: string; common: string } {
  const dotGit = join(root, '.git');
  const pointer = (file: string): string | undefined =>
    statOf(file)?.isFile() ? readBytes(file, 65_536)?.toString().trim() : undefined;
  const own = resolve(root, pointer(dotGit)?.replace(/^gitdir:\s*/, '') ?? '.git');
  return { own, common: realPath(resolve(own, pointer(join(own, 'commondir')) ?? '.')) };
}

export function findCheckout(path: string): Project | undefined {
  const root = nearest(path, isCheckout);
  return root === undefined ? undefined : { root, repository: gitFolders(root).common };
}

/** The git top level, else the nearest folder with `.workflow`, else `cwd` itself. */
export function findProject(cwd: string): Project {
  const start = realPath(cwd);
  const checkout = findCheckout(start);
  if (checkout) return checkout;
  const root = nearest(start, (folder) => statOf(join(folder, '.workflow')) !== undefined) ?? start;
  return { root, repository: root };
}

/** Stands in as the project of a client that has none. */
export function noProjectRoot(): string {
  return realPath(join(userDataDir(), 'no-project'));
}

/** The checkout that a linked worktree belongs to. For anything else, a bare repository's worktree too, `root`. */
export function mainCheckout(root: string): string {
  const { own, common } = gitFolders(root);
  const isLinked = basename(dirname(own)) === 'worktrees' && basename(common) === '.git' && existsSync(common);
  return isLinked ? dirname(common) : root;
}
