import { sha256Hex } from '../crypto/digest.js';
import type { Folder } from '../platform/folder.js';

// All that is kept of a tainted session once it is pruned: 17 bytes, in one of 256 files.

function entryOf(sessionFolder: string): { file: string; line: string } {
  const digest = sha256Hex(sessionFolder);
  return { file: `pruned/v1/${digest.slice(0, 2)}`, line: digest.slice(2, 18) };
}

export function wasPrunedTainted(user: Folder, sessionFolder: string): boolean {
  const { file, line } = entryOf(sessionFolder);
  return user.read(file)?.includes(line) ?? false;
}

export function hasPrunedTainted(user: Folder): boolean {
  return user.list('pruned/v1').length > 0;
}

export function notePrunedTainted(user: Folder, sessionFolder: string): void {
  const { file, line } = entryOf(sessionFolder);
  if (!wasPrunedTainted(user, sessionFolder)) user.appendLine(file, line);
}
