import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Problem } from '../text/problem.js';

const MAX_LINKS = 40;
const IF_THERE = { throwIfNoEntry: false };

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(codeOf(error) ?? '');
}

function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Undefined for whatever cannot be looked at. */
export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, IF_THERE));
}

/** A regular file's bytes, or undefined if there is none. A pipe or device would hang a hook, so it is an error. */
export function readBytes(path: string, limit: number, flags = 0): Buffer | undefined {
  let descriptor: number;
  try {
    // Most files that we look for do not exist, and this way of learning so throws nothing.
    if (!statSync(path, IF_THERE)) return undefined;
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | flags);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new Problem(`${path} cannot be read (${codeOf(error)})`, 'make it a plain file that you may read');
  }
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Problem(`${path} is not a regular file`, 'remove it');
    if (stats.size > limit) throw new Problem(`${path} is larger than ${limit} bytes`, 'shorten or remove it');
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Where a path leads, through symbolic links, even if its last parts do not exist yet. */
export function realPath(path: string, links = 0): string {
  // Most paths that a call names are missing, and asking first spares two thrown errors.
  const whole = statOf(path) && attempt(() => realpathSync.native(path));
  if (whole) return whole;
  if (dirname(path) === path || path.length > 4096 || links > MAX_LINKS) return resolve(path);
  const inParent = join(realPath(dirname(path), links), basename(path));
  // Writing through a dangling link creates its target.
  const target = attempt(() => lstatSync(inParent, IF_THERE)?.isSymbolicLink() && readlinkSync(inParent));
  return target ? realPath(resolve(dirname(inParent), target), links + 1) : inParent;
}
