import type { SpawnSyncReturns } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Files, Search } from '../effects/world.js';
import { originOf } from './origin.js';
import { findCheckout } from './project.js';
import { readBytes, realPath, statOf } from './read.js';
import { trackedTest } from './tracked.js';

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
const GIT_TIMEOUT_MS = 3000;

/** Paths come from a model, so any of these may fail; the analysis then goes on without the answer. */
function orElse<Result>(fallback: Result, ask: () => Result): Result {
  try {
    return ask();
  } catch {
    return fallback;
  }
}

function runGit(folder: string, args: readonly string[]): SpawnSyncReturns<string> | undefined {
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  // A repository's own settings must not get to run a program here.
  const options = ['-C', folder, '-c', 'core.fsmonitor=false'];
  return orElse(undefined, () =>
    spawnSync('git', [...options, ...args], { encoding: 'utf8', timeout: GIT_TIMEOUT_MS, maxBuffer: MAX_FILE_BYTES }),
  );
}

function git(folder: string, ...args: string[]): string | undefined {
  const result = runGit(folder, ['--literal-pathspecs', ...args]);
  return result?.status === 0 ? result.stdout : undefined;
}

/** Git would miss what is ignored or already committed. Only wanted names are asked for their times. */
function changedIn(root: string, { since, isDeep, isWanted }: Search): string[] | undefined {
  const folders = [root];
  const changed: string[] = [];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS) return undefined;
    const entries = orElse([], () => readdirSync(folder, { withFileTypes: true }));
    const isOutput = (name: string): boolean =>
      UNSEARCHED.some(([own, beside]) => own.test(name) && entries.some((other) => beside.test(other.name)));
    for (const entry of entries) {
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory()) {
        if (isWanted(path) && (statOf(path)?.ctimeMs ?? 0) >= since) changed.push(path);
      } else if (isDeep && !isOutput(entry.name)) folders.push(path);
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
  const checkoutOf = once((path) => orElse(undefined, () => findCheckout(path)));
  const isTracked = trackedTest(git, checkoutOf);
  return {
    realPath: once((path) => realPath(path)),
    kind(path) {
      const stats = statOf(path);
      return stats ? (stats.isDirectory() ? 'folder' : 'file') : 'missing';
    },
    read: once((path) => orElse(undefined, () => readBytes(path, MAX_FILE_BYTES)?.toString())),
    list: once((folder) => orElse([], () => readdirSync(folder))),
    // Unlike the modification time, this one cannot be set back.
    changedAt: (path) => statOf(path)?.ctimeMs ?? 0,
    changedIn,
    originOf,
    checkoutOf,
    isTracked: once((path) => (statOf(path) ? isTracked(path) : false)),
    isIgnored: once((path) => {
      const status = runGit(dirname(path), ['check-ignore', '--quiet', '--', `./${basename(path)}`])?.status;
      return status === 0 || status === 1 ? status === 0 : undefined;
    }),
    committed: once((path) => git(dirname(path), 'cat-file', 'blob', `HEAD:./${basename(path)}`)),
  };
}
