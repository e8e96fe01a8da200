import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { fixFor, Problem } from '../text/problem.js';

const MAX_LINKS = 40;
const CHUNK_BYTES = 32 * 1024;
const IF_THERE = { throwIfNoEntry: false };

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(codeOf(error) ?? '');
}

/** These say something about the path, which a tool would be told too. Any other is a failure of the machine. */
const ABOUT_PATH =
  /^(?:ENOENT|ENOTDIR|ENAMETOOLONG|ELOOP|EACCES|EPERM|EISDIR|EINVAL|ENXIO|EILSEQ|ERR_INVALID_ARG_VALUE)$/;

/** A file that is there, and that is not for us to read: too large, closed to us, or no regular file. */
export class Unreadable extends Problem {}

/** The machine failed to answer, so nothing is known of the file. */
export class DiskFailure extends Problem {}

function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** What is closed may be any folder on the way. */
function howToOpen(path: string): string {
  let closed = path;
  while (dirname(closed) !== closed && !mayAccess(dirname(closed), constants.X_OK)) closed = dirname(closed);
  return `make ${closed} yours and readable (chmod u+rX)`;
}

export function faultAt(path: string, error: unknown): unknown {
  const code = codeOf(error);
  if (!code) return error;
  const cause = `${path} cannot be read (${code})`;
  return ABOUT_PATH.test(code)
    ? new Unreadable(cause, code === 'EACCES' ? howToOpen(path) : 'make it a plain file that you may read')
    : new DiskFailure(cause, fixFor(error) ?? 'try again');
}

/** Paths come from a model, so many lead nowhere. But a disk that fails must not pass for one with nothing on it. */
export function orElse<Result>(fallback: Result, path: string, ask: () => Result): Result {
  try {
    return ask();
  } catch (error) {
    if (error instanceof Unreadable || ABOUT_PATH.test(codeOf(error) ?? '')) return fallback;
    throw faultAt(path, error);
  }
}

/** Undefined for a path that leads to nothing that we may look at. */
export function statOf(path: string): Stats | undefined {
  return orElse(undefined, path, () => statSync(path, IF_THERE));
}

/** A regular file's bytes, or undefined if there is none. A pipe or device would hang a hook, so it is an error. */
export function readBytes(path: string, limit: number, flags = 0): Buffer | undefined {
  return withFile(path, flags, (descriptor, size) => {
    if (size > limit) throw tooLarge(path, limit);
    return readFileSync(descriptor);
  });
}

/** Gives each line of a file that is no link, without holding the file in memory. Returns what follows the last one. */
export function readLines(path: string, limit: number, take: (line: string) => void): string | undefined {
  return withFile(path, constants.O_NOFOLLOW, (descriptor, size) => {
    if (size > limit) throw tooLarge(path, limit);
    const [chunk, decoder] = [Buffer.alloc(CHUNK_BYTES), new StringDecoder()];
    let rest = '';
    for (let count = readSync(descriptor, chunk); count > 0; count = readSync(descriptor, chunk)) {
      const lines = decoder.write(chunk.subarray(0, count)).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      for (const line of lines) take(line);
    }
    return rest + decoder.end();
  });
}

function tooLarge(path: string, limit: number): Unreadable {
  return new Unreadable(`${path} is larger than ${limit} bytes`, 'shorten or remove it');
}

export function readStart(path: string, count: number): Buffer | undefined {
  return withFile(path, 0, (descriptor) => {
    const bytes = Buffer.alloc(count);
    return bytes.subarray(0, readSync(descriptor, bytes));
  });
}

function withFile<Result>(
  path: string,
  flags: number,
  read: (descriptor: number, size: number) => Result,
): Result | undefined {
  try {
    // Most files that we look for do not exist, and this way of learning so throws nothing.
    if (!statSync(path, IF_THERE)) return undefined;
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | flags);
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw new Unreadable(`${path} is not a regular file`, 'remove it');
      return read(descriptor, stats.size);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw faultAt(path, error);
  }
}

/** Where a path leads, through symbolic links, even if its last parts do not exist yet. */
export function realPath(path: string, links = 0): string {
  // Most paths that a call names are missing, and asking first spares two thrown errors.
  const real = statOf(path) && orElse(undefined, path, () => realpathSync.native(path));
  if (real !== undefined) return real;
  if (dirname(path) === path || path.length > 4096 || links > MAX_LINKS) return resolve(path);
  const inParent = join(realPath(dirname(path), links), basename(path));
  // Writing through a dangling link creates its target.
  const target = orElse(
    undefined,
    path,
    () => lstatSync(inParent, IF_THERE)?.isSymbolicLink() && readlinkSync(inParent),
  );
  return target ? realPath(resolve(dirname(inParent), target), links + 1) : inParent;
}
