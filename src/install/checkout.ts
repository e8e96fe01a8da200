import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { gitFolders } from '../platform/project.js';

/** The checkout that a linked worktree belongs to. For anything else, a bare repository's worktree too, `root`. */
export function mainCheckout(root: string): string {
  const { own, common } = gitFolders(root);
  const isLinked = basename(dirname(own)) === 'worktrees' && basename(common) === '.git' && existsSync(common);
  return isLinked ? dirname(common) : root;
}
