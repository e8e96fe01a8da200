import { sha256Hex } from '../crypto/digest.js';
import type { Exposure, Planted } from '../intent/exposure.js';
import { record, recordsHolding } from '../platform/folder.js';
import { tried } from '../text/outcome.js';
import type { Session } from './session.js';
import { markSurely } from './unstored.js';

// The addresses in what a conversation has read, by digest, since they are personal data.

/** About 300,000 addresses. */
const MAX_BYTES = 4 * 1024 * 1024;
const BYTES_EACH = 13;
const FILE = 'seen.jsonl';
const OLDER_FILE = 'seen.old.jsonl';
/** Names the content whose addresses found no room. */
const OVERFLOW = 'seen.full';

function short(address: string): string {
  return sha256Hex(address).slice(0, 12);
}

/** Nothing is ever pushed out: once the record is full, or has missed some, every address counts as seen. */
export function noteSeen({ store, folder }: Session, from: Exposure, addresses: readonly string[]): void {
  if (addresses.length === 0) return;
  const { value: isNoted, fault } = tried(() => {
    if ((store.user.stat(`${folder}/${FILE}`)?.size ?? 0) + addresses.length * BYTES_EACH > MAX_BYTES) return false;
    store.user.appendLine(`${folder}/${FILE}`, record({ ...from, addresses: addresses.map(short).join(' ') }));
    return true;
  });
  if (!isNoted) markSurely(store, `${folder}/${OVERFLOW}`, record(from));
  if (fault) throw fault;
}

/** Reads the record, and gives a way to find the first of some addresses that came from content. */
export function loadSeen({ store: { user }, folder }: Session): (addresses: readonly string[]) => Planted | undefined {
  const files = [OLDER_FILE, FILE].map((name) => user.read(`${folder}/${name}`) ?? '');
  const known = new Map<string, Planted | undefined>();
  const overflow = user.read(`${folder}/${OVERFLOW}`);
  const find = (address: string, text: string, sought: string): Planted | undefined => {
    const [line] = recordsHolding(text, sought);
    return line && { address, from: { tool: String(line.tool), origin: String(line.origin) } };
  };
  return (addresses) => {
    for (const address of addresses) {
      if (!known.has(address))
        known.set(address, files.map((text) => find(address, text, short(address))).find(Boolean));
      const found = known.get(address);
      if (found) return found;
    }
    const [address] = addresses;
    if (overflow === undefined || address === undefined) return undefined;
    const from = find(address, overflow, 'origin')?.from ?? { tool: 'a tool', origin: 'unknown' };
    return { address, from, isUnsure: true };
  };
}
