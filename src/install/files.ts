import { isUtf8 } from 'node:buffer';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';

/** The path with symlinks resolved as far as it exists. */
export function realLocation(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realLocation(dirname(path)), basename(path));
}

/** The file's text with its BOM, so that writing it back gives the same bytes. Undefined if there is no file. */
export function readExact(file: string, maxMiB = 4): string | undefined {
  if (!existsSync(file)) return undefined;
  const stats = statSync(file);
  if (!stats.isFile()) throw new Problem(`${visibleLine(file)} is not a regular file`, 'move it out of the way');
  if (stats.size > maxMiB * 1024 * 1024)
    throw new Problem(`${visibleLine(file)} is larger than ${maxMiB} MiB`, 'shorten it');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Problem(`${visibleLine(file)} is not UTF-8 text`, 'save it as UTF-8');
  return bytes.toString('utf8');
}

/** Says whose a setting is, to a reader and to an `uninstall` that has no record because the project has moved. */
export const MARK = ' # set by devops init';

/** Whether a file holds hooks of ours, from any install. One that cannot be read is taken to hold none. */
export function namesHooks(file: string): boolean {
  try {
    return readExact(file)?.includes('/hooks/universal') ?? false;
  } catch {
    return false;
  }
}

/** The folders that writing `file` would create, deepest first. */
export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Replaces a file in one step, keeping its mode, its owner and any symlink to it. */
export function replaceFile(file: string, text: string): void {
  const target = realLocation(file);
  const old = statSync(target, { throwIfNoEntry: false });
  const draft = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, text, { flag: 'wx', mode: old ? 0o600 : 0o666, flush: true });
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
