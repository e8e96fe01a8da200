import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isCredential, isOfClass } from '../effects/paths.js';
import type { World } from '../effects/world.js';
import { readBytes } from '../platform/read.js';
import { visibleLine } from '../text/display.js';
import { matchesName } from '../text/glob.js';
import { Problem } from '../text/problem.js';

// A sandbox takes paths, not patterns, so the patterns of paths.yml are looked up on disk.

const MAX_UNTRACKED = 500_000;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // What we cannot list, the agent's commands cannot either.
    return [];
  }
}

function below(folder: string, [segment, ...rest]: readonly string[]): string[] {
  if (segment === undefined) return existsSync(folder) ? [folder] : [];
  if (!/[*?]/.test(segment)) return below(join(folder, segment), rest);
  const entries = entriesOf(folder);
  if (segment === '**') {
    const deeper = entries.filter((entry) => entry.isDirectory());
    return [...below(folder, rest), ...deeper.flatMap(({ name }) => below(join(folder, name), [segment, ...rest]))];
  }
  return entries
    .filter(({ name }) => matchesName(segment.toLowerCase(), name.toLowerCase()))
    .flatMap(({ name }) => below(join(folder, name), rest));
}

/** What exists of some patterns. Those that match at any depth are tried directly in each of `folders`. */
export function existing(patterns: readonly string[], home: string, folders: readonly string[]): string[] {
  return patterns.flatMap((pattern) => {
    const starts = pattern.startsWith('~/') ? [home] : pattern.startsWith('/') ? ['/'] : folders;
    return starts.flatMap((start) => below(start, pattern.replace(/^~/, '').split('/').filter(Boolean)));
  });
}

/** Hiding one that only names a registry would send installs to the public one. */
function isPlainNpmrc(path: string): boolean {
  if (!/\/\.(?:npmrc|yarnrc\.yml)$/.test(path)) return false;
  return !/auth|password|token|key|\/\/[^/\s]*@/i.test(readBytes(path, 1 << 20)?.toString() ?? '');
}

/** The user's and the system's credentials. The sandbox has a /proc of its own. */
export function ownCredentials(world: World): string[] {
  const { home } = world.places;
  const folders = existing(['~/.*', '~/.config/*'], home, []);
  const patterns = world.paths.credentials.filter((pattern) => !pattern.startsWith('/proc/'));
  return existing(patterns, home, [home, ...folders]).filter(
    (path) => isCredential(world, path) && !isPlainNpmrc(path),
  );
}

/** A tracked file is left out: git would show it anyway, and would take a hidden one for a changed one. */
export function projectCredentials(world: World, root: string, tracked: ReadonlySet<string>): string[] {
  const found: string[] = [];
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    const entries = entriesOf(folder);
    if (folder !== root && entries.some(({ name }) => name === 'pyvenv.cfg')) continue;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (tracked.has(path) || entry.name === '.git') continue;
      if (++seen > MAX_UNTRACKED) {
        throw new Problem(
          `${visibleLine(root)} has over ${MAX_UNTRACKED} untracked files to search for credentials`,
          'list its build and data folders under `disposable` in your paths.yml',
        );
      }
      if (!entry.isDirectory()) {
        if (isCredential(world, path)) found.push(path);
      } else if (!isOfClass(world, 'disposable', path)) folders.push(path);
    }
  }
  return found;
}
