import { randomBytes } from 'node:crypto';
import { findSource } from '../config/sources.js';
import type { Category, Risk } from '../detect/finding.js';
import { sealPlain, verifyPlain } from '../envelope/plain.js';
import { seal as sealTagged } from '../envelope/seal.js';
import { areValid, type Checked, verify as verifyTagged } from '../envelope/verify.js';
import { cleaned, DEFAULT_ROOM } from '../guard/inspect-output.js';
import { treatmentOf } from '../guard/source.js';
import { findingSpan, verifySpan } from '../telemetry/spans.js';
import { replaceSpans } from '../text/span.js';
import { checkText, detect, type ScanOptions } from './detection.js';
import { checked } from './options.js';
import { shippedConfig } from './shipped.js';
import { callersObserver } from './tracing.js';

const MIN_KEY_BYTES = 16;

export interface KeyOptions {
  /** At least 16 secret bytes. Default: a random key that lasts as long as this process. */
  key?: Uint8Array | string | undefined;
}

export interface SealOptions extends ScanOptions, KeyOptions {
  /** A name from the source registry, such as `rag` or `web-fetch`. */
  source: string;
  origin?: string | undefined;
  /** `text` puts the content between `---BEGIN EXTERNAL---` and `---END EXTERNAL---` lines. Default: `tag`. */
  format?: 'tag' | 'text';
}

export type Chunk = string | { text: string; origin?: string | undefined };

export interface Verification {
  /** There is at least one envelope, and each is valid. */
  valid: boolean;
  envelopes: Checked[];
}

let processKey: Uint8Array | undefined;

export function keyOf({ key }: KeyOptions): Uint8Array {
  processKey ??= randomBytes(32);
  const bytes = typeof key === 'string' ? Buffer.from(key) : (key ?? processKey);
  if (!(bytes.length >= MIN_KEY_BYTES)) throw new RangeError(`the key needs at least ${MIN_KEY_BYTES} bytes`);
  return bytes;
}

/** Scans content, sanitises it as its source's tier demands, and signs it in an envelope. Each chunk gets its own. */
export function seal(content: Chunk, options: SealOptions): string;
export function seal(content: readonly Chunk[], options: SealOptions): string[];
export function seal(content: Chunk | readonly Chunk[], given: SealOptions): string | string[] {
  if (given?.source === undefined) throw new TypeError("seal needs a source, such as { source: 'rag' }");
  const options = checked(given);
  const { format = 'tag' } = options;
  if (format !== 'tag' && format !== 'text') throw new RangeError('format must be "tag" or "text"');
  const source = findSource(shippedConfig().sources, String(options.source));
  const key = keyOf(options);
  const observe = callersObserver();
  const sealOne = (chunk: Chunk): string => {
    const { text, origin = options.origin } = typeof chunk === 'object' && chunk ? chunk : { text: chunk };
    if (typeof text !== 'string' || typeof (origin ?? '') !== 'string')
      throw new TypeError('a chunk is a string, or { text, origin } with strings');
    const finding = detect(text, options, source.name);
    const body = cleaned(treatmentOf(source), text, finding);
    const sealed = (format === 'text' ? sealPlain : sealTagged)(
      key,
      { ...finding, source: source.name, origin: origin?.slice(0, 500) },
      body,
      DEFAULT_ROOM,
    );
    observe?.(findingSpan(finding, source.name, true));
    return sealed;
  };
  return Array.isArray(content) ? content.map(sealOne) : sealOne(content as Chunk);
}

function envelopesIn(text: string, key: Uint8Array): Checked[] {
  const tagged = verifyTagged(text, () => key);
  // A marker inside a valid envelope is only part of its body.
  const sound = tagged.filter(({ status }) => status === 'valid');
  const outside = replaceSpans(text, sound, (envelope) => ' '.repeat(envelope.length));
  return [...tagged, ...verifyPlain(outside, key)].sort((a, b) => a.start - b.start);
}

/** Checks every envelope in a text, in either format. */
export function verify(text: string, options: KeyOptions = {}): Verification {
  checkText(text);
  const observe = callersObserver();
  const envelopes = envelopesIn(text, keyOf(checked(options)));
  observe?.(verifySpan(envelopes));
  return { valid: areValid(envelopes), envelopes };
}

/** Changes a text. A valid envelope in it has its body and origin changed, and is signed again. */
export function changeKeepingSeals(text: string, change: (text: string) => string, options: KeyOptions): string {
  const envelopes = text.includes(' hmac="') ? envelopesIn(text, keyOf(options)) : [];
  let [result, position] = ['', 0];
  for (const { start, end, status, attributes } of envelopes) {
    if (status !== 'valid' || start < position) continue;
    const isTagged = text[start] === '<';
    const lines = text.slice(start, end).split('\n');
    const { source = '', origin, risk, categories } = attributes;
    const header = {
      source,
      origin: origin && change(origin),
      risk: risk as Risk,
      categories: (categories?.split(',') ?? []) as Category[],
    };
    const body = change(lines.slice(isTagged ? 1 : 2, -1).join('\n'));
    result += change(text.slice(position, start));
    result += (isTagged ? sealTagged : sealPlain)(keyOf(options), header, body, DEFAULT_ROOM);
    position = end;
  }
  return result + change(text.slice(position));
}
