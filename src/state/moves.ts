import { record, recordsHolding } from '../platform/folder.js';
import type { Session } from './session.js';
import { safeFolder } from './store.js';

// Where a conversation has moved work to. A file's times do not show a move across disks, and can be renewed.

/** About 10,000 places. */
const MAX_BYTES = 1024 * 1024;

const fileOf = ({ folder }: Session): string => `${folder}/moves.jsonl`;

function isFull(session: Session): boolean {
  return (safeFolder(session.store).stat(fileOf(session))?.size ?? 0) > MAX_BYTES;
}

export function noteMoves(session: Session, places: readonly string[]): void {
  if (places.length > 0 && !isFull(session)) safeFolder(session.store).appendLine(fileOf(session), record({ places }));
}

/** Undefined once there were too many to keep. */
export function storedMoves(session: Session): string[] | undefined {
  if (isFull(session)) return undefined;
  const lines = safeFolder(session.store).read(fileOf(session)) ?? '';
  return [...recordsHolding(lines, '"places"')].flatMap(({ places }) => [places].flat().map(String));
}
