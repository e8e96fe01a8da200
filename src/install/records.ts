import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { sha256Hex } from '../crypto/digest.js';
import { userStateDir } from '../platform/places.js';
import { readExact, realLocation, replaceFile } from './files.js';
import type { Notes } from './installer.js';

/** What `init` did to one file. It holds none of the file's settings, which may be secret. */
export interface InstallRecord {
  created: boolean;
  folders: string[];
  notes: Notes;
  isTeam?: boolean;
}

/** One name for a settings file, which stays the same when it or its folder is swapped for a symlink. */
export function identity(file: string): string {
  const base = dirname(dirname(file));
  return join(realLocation(base), relative(base, file));
}

/** One small JSON file of the user's state for each file that we know something about. */
export class Records<T extends object> {
  constructor(private readonly folder: string) {}

  location(file: string): string {
    return join(userStateDir(), this.folder, `${sha256Hex(identity(file)).slice(0, 32)}.json`);
  }

  /** A damaged record counts as none: every reader has a safe answer for that. */
  private parse(location: string): (T & { file: string }) | undefined {
    try {
      const record = JSON.parse(readExact(location) ?? 'null');
      return record?.version === 1 ? record : undefined;
    } catch {
      return undefined;
    }
  }

  read(file: string): T | undefined {
    return this.parse(this.location(file));
  }

  /** Every file that has a record, whether or not it still exists. */
  files(): string[] {
    const folder = join(userStateDir(), this.folder);
    return (existsSync(folder) ? readdirSync(folder) : []).flatMap(
      (name) => this.parse(join(folder, name))?.file ?? [],
    );
  }

  write(file: string, record: T): void {
    const location = this.location(file);
    mkdirSync(dirname(location), { recursive: true, mode: 0o700 });
    replaceFile(location, `${JSON.stringify({ ...record, version: 1, file })}\n`);
  }

  forget(file: string): void {
    rmSync(this.location(file), { force: true });
  }
}

export const installs: Records<InstallRecord> = new Records('installs');

/** For each wrapped MCP server in a file, what its entry no longer shows. */
export const wraps: Records<{ servers: Record<string, object> }> = new Records('mcp-wraps');
