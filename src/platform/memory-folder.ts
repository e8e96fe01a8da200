import { posix } from 'node:path';
import type { Folder } from './folder.js';

/** Logs are only ever appended to while the guard works, so in memory they need not be kept. */
const UNREAD = /^(?:events|quarantine)\.jsonl$/;

export type MemoryFile = [name: string, text: string, modified: number];

/** State that lives and dies with the process. */
export class MemoryFolder implements Folder {
  readonly path = '(memory)';
  private readonly files = new Map<string, { text: string; modified: number }>();
  private readonly folders = new Map<string, Set<string>>();

  constructor(files: readonly MemoryFile[] = []) {
    for (const file of files) this.replace(...file);
  }

  /** Every file, the least recently written first. */
  all(): MemoryFile[] {
    return Array.from(this.files, ([name, { text, modified }]) => [name, text, modified]);
  }

  read(name: string): string | undefined {
    return this.files.get(name)?.text;
  }

  list(name: string): string[] {
    return [...(this.folders.get(name) ?? [])];
  }

  stat(name: string): { size: number; modified: number } | undefined {
    const file = this.files.get(name);
    if (file) return { size: file.text.length, modified: file.modified };
    return this.folders.has(name) ? { size: 0, modified: 0 } : undefined;
  }

  create(name: string, text: string): boolean {
    if (this.files.has(name)) return false;
    this.replace(name, text);
    return true;
  }

  mark(name: string, text: string): void {
    this.create(name, text);
  }

  replace(name: string, text: string, modified: number = Date.now()): void {
    this.files.delete(name);
    this.files.set(name, { text, modified });
    for (let child = name; child !== '.'; child = posix.dirname(child)) {
      const parent = posix.dirname(child);
      this.folders.set(parent, (this.folders.get(parent) ?? new Set<string>()).add(posix.basename(child)));
    }
  }

  appendLine(name: string, line: string): void {
    if (!UNREAD.test(name)) this.replace(name, `${this.read(name) ?? ''}${line}\n`);
  }

  rename(from: string, to: string): void {
    this.replace(to, this.read(from) ?? '');
    this.remove(from);
  }

  remove(name: string): void {
    for (const child of this.list(name)) this.remove(`${name}/${child}`);
    this.files.delete(name);
    this.folders.delete(name);
    this.folders.get(posix.dirname(name))?.delete(posix.basename(name));
  }

  removeIfEmpty(name: string): void {
    if (this.list(name).length === 0) this.remove(name);
  }

  locked(_waitMs: number, work: () => void): boolean {
    work();
    return true;
  }
}
