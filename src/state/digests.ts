import { sha256Hex } from '../crypto/digest.js';
import { record } from '../platform/folder.js';
import type { Session } from './session.js';
import { safeFolder } from './store.js';

/** About 60,000 entries. */
const MAX_BYTES = 1024 * 1024;
const BYTES_EACH = 17;

const short = (entry: string): string => sha256Hex(entry).slice(0, 16);

/** A bounded set that one conversation adds to. It can let a call through, so it is never kept in the project. */
export class Digests {
  private readonly file: string;

  constructor(
    private readonly session: Session,
    name: 'found-links' | 'written-links' | 'own-text' | 'said' | 'own-records' | 'written-values',
  ) {
    this.file = `${session.folder}/${name}.jsonl`;
  }

  isFull(): boolean {
    return (safeFolder(this.session.store).stat(this.file)?.size ?? 0) > MAX_BYTES;
  }

  add(entries: readonly string[]): void {
    if (entries.length === 0 || this.isFull()) return;
    const digests = [...new Set(entries)].slice(0, Math.ceil(MAX_BYTES / BYTES_EACH)).map(short);
    safeFolder(this.session.store).appendLine(this.file, record({ digests: digests.join(' ') }));
  }

  load(): (entry: string) => boolean {
    const stored = new Set(
      safeFolder(this.session.store)
        .read(this.file)
        ?.match(/[\da-f]{16}/g),
    );
    return (entry) => stored.size > 0 && stored.has(short(entry));
  }
}
