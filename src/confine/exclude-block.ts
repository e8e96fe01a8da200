import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { excludePattern } from '../install/plan.js';
import { readBytes, realPath } from '../platform/read.js';

// The file is handled as bytes, and our block comes first: the user's own lines win, and stay exactly as they were.

const BEGIN = '# devops run: placeholders of the sandbox, listed until it ends';
const MADE = ' (new file)';
const END = '# devops run: end';
const BLOCK = new RegExp(`^(\xEF\xBB\xBF)?${BEGIN}( \\(new file\\))?\r?\n(?:/.*\r?\n)*${END}\r?\n`, 'm');
const MAX_BYTES = 4 << 20;

function withBlock(before: string | undefined, paths: readonly string[]): string | undefined {
  const isOurs = before === undefined || BLOCK.exec(before)?.[2] !== undefined;
  const own = (before ?? '').replace(BLOCK, '$1');
  if (paths.length === 0) return isOurs && own === '' ? undefined : own;
  const lines = [BEGIN + (isOurs ? MADE : ''), ...paths.map(excludePattern), END, ''];
  return own.replace(/^(?:\xEF\xBB\xBF)?/, (mark) => mark + Buffer.from(lines.join('\n')).toString('latin1'));
}

/** Has the user's own git ignore exactly these paths of each worktree, in place of those that we listed before. */
export function excludeOnly(repository: string, paths: readonly string[]): void {
  const file = join(repository, 'info/exclude');
  const stats = lstatSync(file, { throwIfNoEntry: false });
  // A confined command can put a link here, to aim our write at a file of the user's.
  if (realPath(file) !== file || (stats && (!stats.isFile() || stats.size > MAX_BYTES))) return;
  const before = stats && readBytes(file, MAX_BYTES)?.toString('latin1');
  if (stats && before === undefined) return;
  const after = withBlock(before, paths);
  if (after === before) return;
  if (after === undefined) rmSync(file);
  else replace(file, after, stats?.mode);
}

/** Neither step follows a link. */
function replace(file: string, text: string, mode?: number): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { encoding: 'latin1', flag: 'wx', mode });
  renameSync(draft, file);
}
