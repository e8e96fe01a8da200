import { sha256Hex } from '../crypto/digest.js';
import type { Exposure } from '../intent/exposure.js';
import type { TargetOrigins } from '../intent/targets.js';
import { record, recordsHolding } from '../platform/folder.js';
import { Digests } from './digests.js';
import type { Session } from './session.js';

// By digest, since targets are personal data.

const WORDS_FILE = 'read-words.jsonl';
const MAX_WORDS_BYTES = 2 * 1024 * 1024;
const MAX_WORDS = 5000;

const short = (word: string): string => sha256Hex(word).slice(0, 10);
export const ownRecord = (sort: string, value: string): string => JSON.stringify([sort, value]);

/** Past the limits, a stop no longer says where its target was read. */
export function noteWordsRead(
  { store: { user }, folder }: Session,
  { tool, origin }: Exposure,
  words: readonly string[],
): void {
  const name = `${folder}/${WORDS_FILE}`;
  if (words.length === 0 || (user.stat(name)?.size ?? 0) > MAX_WORDS_BYTES) return;
  user.appendLine(name, record({ tool, origin, words: words.slice(0, MAX_WORDS).map(short).join(' ') }));
}

export function loadTargetOrigins(session: Session): TargetOrigins {
  const isOwn = new Digests(session, 'own-records').load();
  const read = session.store.user.read(`${session.folder}/${WORDS_FILE}`) ?? '';
  return {
    wasSaid: new Digests(session, 'said').load(),
    isOwnRecord: (sort, value) => isOwn(ownRecord(sort, value)),
    whereRead(words) {
      const [first, ...rest] = words.slice(0, 20).map(short);
      for (const line of first ? recordsHolding(read, first) : []) {
        if (rest.every((word) => String(line.words).includes(word)))
          return { tool: String(line.tool), origin: String(line.origin) };
      }
      return undefined;
    },
  };
}
