import { type Folder, record } from '../platform/folder.js';
import { asText, parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { redactedStart } from '../text/secrets.js';

// A hook that fails may know neither its project nor a log that works. `refuse` in relay.sh writes this file too.

const FILE = 'last-failure.json';
const REASON_CHARS = 1000;

/** Never throws: whoever calls it is already answering another fault. */
export function noteFailure(user: () => Folder, reason: string): void {
  tried(() => user().replace(FILE, record({ reason: redactedStart(reason, REASON_CHARS) })));
}

export function lastFailure(user: Folder): { at: number; reason: string } | undefined {
  const at = user.stat(FILE)?.modified;
  return at === undefined ? undefined : { at, reason: asText(parseObject(user.read(FILE))?.reason) };
}
