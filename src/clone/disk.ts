import { type Dirent, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInside } from '../effects/paths.js';
import type { Files } from '../effects/world.js';
import { diskFiles } from '../platform/disk-files.js';
import { faultAt, readBytes, realPath, statOf } from '../platform/read.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { type Result, unreadable } from './result.js';
import { mayMatter, type Table } from './table.js';

// Every read of a clone goes through here, and none leaves it.

const MAX_BYTES = 4 * 1024 * 1024;
const MAX_INDEX_BYTES = 256 * 1024 * 1024;
const MAX_ENTRIES = 1_000_000;
const FIX = 'make it a plain file in the clone';

function inside(root: string, name: string): string {
  const real = realPath(join(root, name));
  if (!isInside(real, root)) throw new Problem('it is a link out of the clone, and was not followed', FIX);
  return real;
}

export function bytesOf(root: string, name: string, limit: number = MAX_BYTES): Buffer {
  const bytes = readBytes(inside(root, name), limit);
  if (!bytes) throw new Problem('it is a link to nothing, or its name is not UTF-8', FIX);
  return bytes;
}

export function textOf(bytes: Buffer): string {
  const text = new TextDecoder().decode(bytes);
  // Read as UTF-8, such a file would look harmless whatever it says.
  if (text.includes('\0')) throw new Problem('it is UTF-16 or binary, not UTF-8 text', 'save it as UTF-8');
  return text.replace(/\r\n/g, '\n');
}

/** Git is not asked, since a copied `.git` can make it run programs. Only a whole index of version 2 or 3 spells out every name. */
function untracked(root: string, names: readonly string[]): string[] {
  const index = tried(() => bytesOf(root, '.git/index', MAX_INDEX_BYTES)).value;
  if (!index) return statOf(join(root, '.git/HEAD')) && !statOf(join(root, '.git/index')) ? [...names] : [];
  const isSplit = readdirSync(join(root, '.git')).some((name) => name.startsWith('sharedindex.'));
  return isSplit || (index[7] ?? 4) > 3 ? [] : names.filter((name) => !index.includes(`${name}/`));
}

/** The clone's files, by the names under which an agent would find them. */
export function listClone(root: string, table: Table): { files: string[]; faults: Result[] } {
  const skipped = ['.git', ...untracked(root, table.installed)];
  const [files, faults]: [string[], Result[]] = [[], []];
  const folders = [{ name: '.', links: [root] }];
  const entriesOf = (name: string): Dirent[] => {
    try {
      return readdirSync(join(root, name), { withFileTypes: true });
    } catch (error) {
      throw faultAt(join(root, name), error);
    }
  };
  for (const { name: folder, links } of folders) {
    if (files.length + folders.length > MAX_ENTRIES)
      return { files, faults: [...faults, unreadable('.', `the clone has over ${MAX_ENTRIES} files and folders`)] };
    const { value: entries = [], fault } = tried(() => entriesOf(folder));
    if (fault) faults.push(unreadable(folder, fault.message));
    for (const entry of entries) {
      const name = posix.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!skipped.includes(entry.name)) folders.push({ name, links });
      } else if (entry.isSymbolicLink() && mayMatter(table, name)) {
        const { value: real, fault: leaves } = tried(() => inside(root, name));
        if (leaves) faults.push(unreadable(name, leaves.message));
        else if (!statOf(real)?.isDirectory()) files.push(name);
        else if (links.filter((seen) => seen === real).length < 2) folders.push({ name, links: [...links, real] });
      } else files.push(name);
    }
  }
  return { files: files.sort(), faults };
}

/**
 * The disk as the effect analysis sees it: the clone alone, with every script in it new, so that each is read.
 * `unread` is given each of the `listed` files that a command needs and that the analysis cannot look into.
 */
export function cloneFiles(root: string, listed: ReadonlySet<string>, unread: (name: string) => void): Files {
  const disk = diskFiles();
  const isOwn = (path: string): boolean => isInside(posix.normalize(path), root);
  const real = (path: string): string => (isOwn(path) ? disk.realPath(path) : posix.resolve(path));
  const stays = (path: string): boolean => isInside(real(path), root);
  const tell = (path: string): void => {
    for (let name = posix.relative(root, path); name !== '' && name !== '.'; name = posix.dirname(name))
      if (listed.has(name)) unread(name);
  };
  return {
    realPath(typed) {
      const path = typed.replace(/^\/proc\/(?:thread-)?self\/cwd(?=\/|$)/, () => root);
      if (isOwn(path) && !stays(path)) tell(path);
      return real(path);
    },
    kind: (path) => (stays(path) ? disk.kind(path) : isOwn(path) ? 'file' : 'missing'),
    read(path) {
      if (!stays(path)) return undefined;
      const text = disk.read(path);
      if (text === undefined || /^[^\n]*\0/.test(text) || path.includes('/node_modules/.bin/')) tell(path);
      return text;
    },
    list: (folder) => (stays(folder) ? disk.list(folder) : []),
    changedAt: (path) => (stays(path) && disk.kind(path) === 'file' ? Number.POSITIVE_INFINITY : 0),
    changedIn: () => [],
    originOf: () => undefined,
    checkoutOf: (path) => (isOwn(path) ? { root, repository: `${root}/.git` } : undefined),
    isTracked: () => undefined,
    isIgnored: () => undefined,
    committed: () => undefined,
  };
}
