import { constants, type Dirent, readdirSync } from 'node:fs';
import type { Files, Search } from '../effects/world.js';
import { gitAnswers } from './git.js';
import { originOf } from './origin.js';
import { findCheckout } from './project.js';
import { orElse, readBytes, readStart, realPath, statOf } from './read.js';

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_FOLDERS = 50_000;
/** Installed code and build output: a folder's name, and a file beside it that shows the folder to be that. */
const UNSEARCHED: [RegExp, RegExp][] = [
  [/^(?:node_modules|\.git)$/, /^/],
  [/^target$/, /^(?:Cargo\.toml|pom\.xml|build\.sbt|project\.clj)$/],
  [/^Pods$/, /^Podfile$/],
  [/^(?:lib|lib64|Lib)$/, /^(?:pyvenv\.cfg|conda-meta)$/],
  [/^\.gradle$/, /\.gradle(?:\.kts)?$/],
  [/^\.(?:next|nuxt|turbo|yarn|cache)$/, /^package\.json$/],
  [/^\.(?:tox|nox|venv|cache|\w+_cache)$/, /^(?:pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|requirements\.txt)$/],
];

/** Nothing can have been written in a folder that could not be entered since before then. */
function mayHideChanges(folder: string, since: number): boolean {
  const stats = statOf(folder);
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) return false;
  return stats.ctimeMs >= since || (stats.mode & constants.S_IXUSR) !== 0;
}

/** Git would miss what is ignored or already committed. Only wanted names are asked for their times. */
function changedIn(
  root: string,
  { since, isDeep, isWanted, except }: Search,
  entriesOf: (folder: string) => Dirent[] | undefined,
): string[] | undefined {
  const folders = [root];
  const changed: string[] = [];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS) return undefined;
    const listed = entriesOf(folder);
    // The same call can open a folder of the user's own again.
    if (!listed && mayHideChanges(folder, since)) return undefined;
    const entries = listed ?? [];
    const isOutput = (name: string): boolean =>
      UNSEARCHED.some(([own, beside]) => own.test(name) && entries.some((other) => beside.test(other.name)));
    for (const entry of entries) {
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory()) {
        if (isWanted(path) && (statOf(path)?.ctimeMs ?? 0) >= since) changed.push(path);
      } else if (isDeep && !isOutput(entry.name) && !except?.includes(path)) folders.push(path);
    }
  }
  return changed;
}

function once<Result>(ask: (path: string) => Result): (path: string) => Result {
  const answers = new Map<string, Result>();
  return (path) => (answers.has(path) ? answers : answers.set(path, ask(path))).get(path) as Result;
}

/** Make one for each event: it asks the disk each question once. */
export function diskFiles(): Files {
  const checkoutOf = once((path) => orElse(undefined, path, () => findCheckout(path)));
  const entriesOf = once((folder) => orElse(undefined, folder, () => readdirSync(folder, { withFileTypes: true })));
  const git = gitAnswers(checkoutOf);
  return {
    realPath: once((path) => realPath(path)),
    kind(path) {
      const stats = statOf(path);
      return stats ? (stats.isDirectory() ? 'folder' : 'file') : 'missing';
    },
    read: once((path) => orElse(undefined, path, () => readBytes(path, MAX_FILE_BYTES)?.toString())),
    hidesText(path) {
      if (!statOf(path)?.isFile()) return false;
      return !/^[^\n]*\0/.test(orElse(undefined, path, () => readStart(path, 1024))?.toString('latin1') ?? '');
    },
    list: once((folder) => orElse([], folder, () => readdirSync(folder))),
    // Unlike the modification time, this one cannot be set back.
    changedAt: (path) => statOf(path)?.ctimeMs ?? 0,
    changedIn: (folder, search) => changedIn(folder, search, entriesOf),
    originOf,
    checkoutOf,
    isTracked: once((path) => (statOf(path) ? git.isTracked(path) : false)),
    isIgnored: once(git.isIgnored),
    committed: once(git.committed),
  };
}
