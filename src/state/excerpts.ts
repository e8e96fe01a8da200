import { addressesIn } from '../intent/addresses.js';
import type { Exposure } from '../intent/exposure.js';
import { record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { passagesAround, withoutPersonalData } from '../text/passages.js';
import type { Session } from './session.js';

const MAX_BYTES = 256 * 1024;
const SEARCHED_CHARS = 16 * 1024;
/** Dropped before a cut, which may have left part of a secret unrecognised. */
const MARGIN_CHARS = 1024;
const KEPT_ADDRESSES = 8;
const FILES = ['excerpts.old.jsonl', 'excerpts.jsonl'] as const;

/** Keeps a little of content that cannot be read again, for the person who will judge a call that follows from it. */
export function keepExcerpts({ store, folder }: Session, from: Exposure, text: string): void {
  const start = withoutPersonalData(text.slice(0, SEARCHED_CHARS));
  const safe = text.length > SEARCHED_CHARS ? start.slice(0, -MARGIN_CHARS) : start;
  const addresses = [...addressesIn(safe).slice(0, KEPT_ADDRESSES), '...@'];
  const passages = [...new Set([...passagesAround(safe, ['']), ...passagesAround(safe, addresses)])];
  const [old, current] = [`${folder}/${FILES[0]}`, `${folder}/${FILES[1]}`];
  if ((store.user.stat(current)?.size ?? 0) > MAX_BYTES) store.user.rename(current, old);
  store.user.appendLine(current, record({ ...from, passages }));
}

/** What was kept of content from this origin, the oldest first. */
export function keptExcerpts({ store, folder }: Session, { tool, origin }: Exposure): string[] {
  return FILES.flatMap((name) => store.user.read(`${folder}/${name}`)?.split('\n') ?? [])
    .map(parseObject)
    .flatMap((line) => (line?.tool === tool && line.origin === origin ? line.passages : []))
    .filter((passage) => typeof passage === 'string');
}
