import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../effects/paths.js';
import { readExact } from '../install/files.js';
import { excludePattern } from '../install/plan.js';
import { userConfigDir } from '../platform/places.js';
import { realPath } from '../platform/read.js';
import { type Confinement, gitSays, isUnder } from './compile.js';

// A sandbox protects a missing path by mounting something on it, and hides a file the same way. Git cannot add either.

/** Git checks out no file that nobody may write. */
function isReadOnlyFile(path: string): boolean {
  const stats = existsSync(path) ? lstatSync(path) : undefined;
  return stats?.isFile() === true && (stats.mode & 0o222) === 0;
}

function isPlaceholder(path: string): boolean {
  return isReadOnlyFile(path) && lstatSync(path).size === 0;
}

function isEmptyFolder(path: string): boolean {
  return lstatSync(path).isDirectory() && readdirSync(path).length === 0;
}

/** `git stash -u` tries to remove such a folder, and fails on a mount. */
function holdsNoFile(path: string): boolean {
  return lstatSync(path).isDirectory() && readdirSync(path).every((name) => holdsNoFile(join(path, name)));
}

/** Nothing of the user's is there. */
export function isVacant(path: string): boolean {
  return !existsSync(path) || isPlaceholder(path) || holdsNoFile(path);
}

/** Where in the project a placeholder may appear. */
export function placeholdersOf({ root, readOnly }: Confinement, cwd: string, names: readonly string[]): string[] {
  const own = [root, cwd].flatMap((folder) => names.map((name) => join(folder, name)));
  return [...new Set([...own, ...readOnly])].filter((path) => isInside(path, root) && isVacant(path));
}

/** The user's own global excludes, and ours. It serves one run, so that no real file of these names stays ignored. */
export function excludesFor({ root, hidden }: Confinement, placeholders: readonly string[]): string {
  const [configured] = gitSays(root, 'config', '--path', 'core.excludesFile');
  const own = readExact(configured ? resolve(root, configured) : join(dirname(userConfigDir()), 'git/ignore')) ?? '';
  const paths = [...placeholders, ...hidden.filter((path) => isInside(path, root))];
  return `${own}\n${paths.map((path) => `${excludePattern(relative(root, path))}\n`).join('')}`;
}

/** What these files of git's say when they say nothing. An empty `commondir` would break it. */
const NEUTRAL = new Map([
  ['commondir', '.\n'],
  ['config.worktree', ''],
]);

/** The missing paths that must stay read-only. Claude Code looks after its settings files. */
export function missingPaths({ readOnly, writable }: Confinement): string[] {
  return readOnly.filter(
    (path) => isUnder(path, writable) && (!existsSync(path) || isStandIn(path)) && !path.endsWith('.json'),
  );
}

/** Left to itself, Codex races with its own helpers over them. */
export function makeStandIns(confinement: Confinement): void {
  for (const path of missingPaths(confinement).filter((each) => !existsSync(each))) {
    const text = NEUTRAL.get(basename(path));
    if (text === undefined) mkdirSync(path, { recursive: true });
    else writeFileSync(path, text, { mode: 0o444 });
  }
}

function isStandIn(path: string): boolean {
  const text = NEUTRAL.get(basename(path));
  return text !== undefined && isReadOnlyFile(path) && readExact(path) === text;
}

/** Removes our stand-ins and what a killed sandbox left. While another one runs, they still protect their paths. */
export function sweep(placeholders: readonly string[], standIns: readonly string[]): void {
  // A command may have put a link in place of a folder, to aim this at another one.
  const direct = (paths: readonly string[]): string[] =>
    [...new Set(paths)].filter((path) => existsSync(path) && realPath(path) === path);
  for (const path of direct(placeholders).filter(isPlaceholder)) rmSync(path);
  for (const path of direct(standIns).filter(isStandIn)) rmSync(path);
  for (const path of direct(standIns)) if (isEmptyFolder(path)) rmdirSync(path);
}
