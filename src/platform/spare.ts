import { lstatSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, faultAt, orElse } from './read.js';

/**
 * Names, kept in a temporary folder while the state cannot take them. An agent can write there too, so nothing that
 * is found there may lower a level.
 */
export class Spare {
  /** Tried in turn, since the first may be on the disk that failed. */
  constructor(private readonly folders: readonly string[]) {}

  keep(name: string): void {
    for (const folder of this.folders) {
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        if (!isOurs(folder)) continue;
        writeFileSync(join(folder, encodeURIComponent(name)), '', { flag: 'wx', mode: 0o600 });
        return;
      } catch (error) {
        if (codeOf(error) === 'EEXIST' && isOurs(folder)) return;
      }
    }
    // Another user can take a name that is known beforehand, but not a random one.
    for (const folder of this.folders.toReversed()) {
      try {
        writeFileSync(join(mkdtempSync(`${folder}.`), encodeURIComponent(name)), '', { mode: 0o600 });
        return;
      } catch {
        // The next may be on another disk.
      }
    }
  }

  /**
   * The last place is small, so it is always searched for random names: whoever took ours may have let it go since.
   * The others are searched only while ours is taken.
   */
  private inUse(): string[] {
    return this.folders.flatMap((folder) => {
      const isLast = folder === this.folders.at(-1);
      if (!isLast && !orElse(undefined, folder, () => lstatSync(folder, { throwIfNoEntry: false }))) return [];
      const place = dirname(folder);
      const names = orElse([basename(folder)], place, () => readdirSync(place));
      return names.filter((name) => name.startsWith(basename(folder))).map((name) => join(place, name));
    });
  }

  /** A name is given up only once `take` has returned. */
  drain(take: (name: string) => void): void {
    for (const folder of this.inUse()) {
      try {
        if (!isOurs(folder)) continue;
        for (const entry of readdirSync(folder)) {
          take(entry.replaceAll('%2F', '/'));
          rmSync(join(folder, entry), { force: true, recursive: true });
        }
        rmdirSync(folder);
      } catch (error) {
        // Another hook is draining it, or adding to it.
        if (!/^(?:ENOENT|ENOTEMPTY)$/.test(codeOf(error) ?? '')) throw faultAt(folder, error);
      }
    }
  }
}

function isOurs(folder: string): boolean {
  try {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    return stats?.isDirectory() === true && stats.uid === process.getuid?.();
  } catch (error) {
    if (/^(?:EACCES|EPERM|ENOTDIR)$/.test(codeOf(error) ?? '')) return false;
    throw faultAt(folder, error);
  }
}
