import { accessSync, constants, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { homeFolder } from '../platform/places.js';
import { findProject, noProjectRoot } from '../platform/project.js';
import { realPath, statOf } from '../platform/read.js';
import { Problem } from '../text/problem.js';

export interface Place {
  /** Where the server runs, and so what a relative path in a call starts from. */
  cwd: string;
  /** The project whose policy and state apply. */
  root: string;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Desktop clients start servers in `/` or the home folder. As a workspace, either would let every write pass. */
export function placeOf(cwd: string, project?: string): Place {
  if (project !== undefined && !statOf(resolve(cwd, project))?.isDirectory())
    throw new Problem(`${project} is not a folder`, 'give --project the folder of your project');
  const { root } = findProject(resolve(cwd, project ?? '.'));
  if (project !== undefined || (root !== '/' && root !== realPath(homeFolder()) && isWritable(root)))
    return { cwd, root };
  const standIn = noProjectRoot();
  mkdirSync(join(standIn, '.workflow'), { recursive: true, mode: 0o700 });
  return { cwd, root: realPath(standIn) };
}
