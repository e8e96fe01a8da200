import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { randomId } from '../crypto/digest.js';
import { tried } from '../text/outcome.js';
import { fixFor, Problem } from '../text/problem.js';
import type { Folder } from './folder.js';
import { namesIn } from './listings.js';
import { HOLDER, holderRecord, isAbandoned, LONGEST_HOLD_MS } from './lock-holder.js';
import { codeOf, isMissing, orElse, readBytes } from './read.js';
import { whileUnchanged } from './unchanged.js';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDWR } = fs.constants;
export const MAX_FILE_BYTES = 256 * 1024 * 1024;
const PRIVATE_FILE = { flag: 'wx', mode: 0o600 };
const NEWLINE = 10;
/** Keys and a session's record, which every event reads, are far below this. */
const MAX_KEPT_BYTES = 1024;

const kept = whileUnchanged<string | undefined>();

/** State on disk. Nothing below `base` may be a symbolic link, since a repository can ship one. */
export class DiskFolder implements Folder {
  readonly path: string;
  private readonly sound = new Set<string>();
  /** Enough for reading. The folder itself is sound only once it is also fit for writing. */
  private isThere = false;

  constructor(
    private readonly base: string,
    relative: string,
    /** A project is never made by us, and what we keep in it stays out of git. */
    private readonly isInProject = false,
  ) {
    this.path = join(base, relative);
  }

  read(name: string): string | undefined {
    return this.look(name, (file) => {
      const read = (): string | undefined => readBytes(file, MAX_FILE_BYTES, O_NOFOLLOW)?.toString();
      // Where we may not look, reading says why.
      const stats = orElse(null, file, () => fs.lstatSync(file, { throwIfNoEntry: false }));
      if (stats === undefined) return undefined;
      return stats?.isFile() && stats.size <= MAX_KEPT_BYTES ? kept(file, stats, read) : read();
    });
  }

  list(name: string): readonly string[] {
    return this.look(name, (folder) => (this.reach(folder, false) ? namesIn(folder) : [])) ?? [];
  }

  stat(name: string): { size: number; modified: number } | undefined {
    const stats = this.look(name, (file) => fs.lstatSync(file, { throwIfNoEntry: false }));
    return stats && { size: stats.size, modified: stats.mtimeMs };
  }

  create(name: string, text: string): boolean {
    return this.viaDraft(name, text, (draft, file) => unlessExists(() => fs.linkSync(draft, file)));
  }

  mark(name: string, text: string): void {
    this.change(name, (file) => unlessExists(() => fs.writeFileSync(file, text, PRIVATE_FILE)));
  }

  replace(name: string, text: string): void {
    this.viaDraft(name, text, fs.renameSync);
  }

  appendLine(name: string, line: string): void {
    this.change(name, (file) => {
      const descriptor = fs.openSync(file, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
      try {
        // After a half-written line, ours must still start on a line of its own.
        const { size } = fs.fstatSync(descriptor);
        const last = Buffer.of(NEWLINE);
        if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
        fs.writeFileSync(descriptor, `${last[0] === NEWLINE ? '' : '\n'}${line}\n`);
      } finally {
        fs.closeSync(descriptor);
      }
    });
  }

  rename(from: string, to: string): void {
    this.change(to, (file) => fs.renameSync(join(this.path, from), file));
  }

  remove(name: string): void {
    this.look(name, (file) => fs.rmSync(file, { force: true, recursive: true }));
  }

  removeIfEmpty(name: string): void {
    this.look(name, (folder) => {
      try {
        fs.rmdirSync(folder);
      } catch (error) {
        if (codeOf(error) !== 'ENOTEMPTY') throw error;
      }
    });
  }

  locked(waitMs: number, work: () => void): boolean {
    const { lockSync }: typeof import('proper-lockfile') = require('proper-lockfile');
    for (const giveUp = Date.now() + waitMs; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)) {
      const release = this.change('upkeep', (file) => {
        // The library waits for a lock that is dated ahead, and can remove only an empty folder.
        const held = fs.lstatSync(`${file}.lock`, { throwIfNoEntry: false });
        if (held && isAbandoned(held.mtimeMs, tried(() => this.read(HOLDER)).value))
          fs.rmSync(`${file}.lock`, { recursive: true, force: true });
        try {
          return lockSync(file, { realpath: false, stale: LONGEST_HOLD_MS, onCompromised: () => undefined });
        } catch (error) {
          if (codeOf(error) !== 'ELOCKED') throw error;
          return undefined;
        }
      });
      if (release) {
        try {
          tried(() => this.replace(HOLDER, holderRecord()));
          work();
          return true;
        } finally {
          tried(() => this.remove(HOLDER));
          release();
        }
      }
      if (Date.now() >= giveUp) return false;
    }
  }

  private viaDraft<Result>(name: string, text: string, publish: (draft: string, file: string) => Result): Result {
    return this.change(name, (file) => {
      const draft = `${file}.${randomId()}.tmp`;
      try {
        fs.writeFileSync(draft, text, PRIVATE_FILE);
        return publish(draft, file);
      } finally {
        fs.rmSync(draft, { force: true });
      }
    });
  }

  /** Whether a folder exists, as a real folder all the way down from the base. */
  private reach(folder: string, make: boolean): boolean {
    if (this.sound.has(folder) || (!make && this.isThere && folder === this.path)) return true;
    if (folder === this.base) {
      if (make && !this.isInProject && !this.isThere) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      return true;
    }
    if (!this.reach(dirname(folder), make)) return false;
    let stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (!stats && !make) return false;
    if (!stats) unlessExists(() => fs.mkdirSync(folder, { mode: 0o700 }));
    stats ??= fs.lstatSync(folder);
    if (!stats.isDirectory()) throw new Problem(`${folder} is a link or a file, not a folder`, 'remove it');
    if (folder === this.path) {
      this.isThere = true;
      if (!make) return true;
      if (stats.mode & 0o077) fs.chmodSync(folder, stats.mode & 0o700);
      if (this.isInProject) ignoreAll(join(folder, '.gitignore'));
    }
    this.sound.add(folder);
    return true;
  }

  private look<Result>(name: string, work: (file: string) => Result): Result | undefined {
    const file = join(this.path, name);
    try {
      return this.reach(name === '.' ? file : dirname(file), false) ? work(file) : undefined;
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw this.problem(file, error);
    }
  }

  private change<Result>(name: string, work: (file: string) => Result, mayRetry = true): Result {
    const file = join(this.path, name);
    try {
      this.reach(this.path, true);
      this.reach(dirname(file), true);
      return work(file);
    } catch (error) {
      if (!mayRetry || codeOf(error) !== 'ENOENT') throw this.problem(file, error);
      // Another process has pruned a folder since we saw it.
      this.sound.clear();
      this.isThere = false;
      return this.change(name, work, false);
    }
  }

  private problem(file: string, error: unknown): unknown {
    const code = codeOf(error);
    if (!code) return error;
    if (code === 'ELOOP' || code === 'EISDIR') return new Problem(`${file} is not a regular file`, 'remove it');
    return new Problem(
      /^(?:ENOSPC|EDQUOT)$/.test(code)
        ? `there is no room for ${file}`
        : `the state file ${file} cannot be used (${code})`,
      fixFor(error) ?? `make ${this.path} writable for you (chmod -R u+rwX)`,
    );
  }
}

/** A full disk leaves the file empty, and git follows no link in its place. Nothing else is written until it is whole. */
function ignoreAll(file: string): void {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size > 0) return;
  if (stats) fs.rmSync(file, { force: true });
  unlessExists(() => fs.writeFileSync(file, '*\n', PRIVATE_FILE));
}

function unlessExists(make: () => void): boolean {
  try {
    make();
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}
