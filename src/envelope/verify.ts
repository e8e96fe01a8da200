import { sameMac } from '../crypto/mac.js';
import type { Span } from '../text/span.js';
import { attributesIn, CLOSING_TAG, decodeValues, envelopeMac, openingTag } from './format.js';
import { findTags } from './tags.js';

/** `invalid` is a wrong or an expired MAC: once a key is gone, the two cannot be told apart. */
export type Status = 'valid' | 'invalid' | 'missing-mac' | 'malformed' | 'unpaired';

export interface Checked extends Span {
  status: Status;
  /** To be believed only when the status is `valid`. */
  attributes: Record<string, string>;
}

/** The key for envelopes of a session, or for those made without one. Undefined if there is none. */
export type KeyFor = (session: string | undefined) => Uint8Array | undefined;

function check(envelope: string, keyFor: KeyFor): Pick<Checked, 'status' | 'attributes'> {
  const head = envelope.slice(0, envelope.indexOf('>') + 2);
  const written = attributesIn(head);
  const attributes = decodeValues(written);
  const hmac = written.find(([name]) => name === 'hmac')?.[1];
  if (!hmac) return { status: 'missing-mac', attributes };

  const signed = written.filter(([name]) => name !== 'hmac');
  const body = envelope.slice(head.length, -CLOSING_TAG.length);
  if (envelope !== openingTag(signed, hmac) + body + CLOSING_TAG || !envelope.isWellFormed()) {
    return { status: 'malformed', attributes };
  }
  const key = keyFor(attributes.session);
  return { status: key && sameMac(envelopeMac(key, signed, body), hmac) ? 'valid' : 'invalid', attributes };
}

/** Checks every envelope in a text. An opening or closing tag without its partner is reported as `unpaired`. */
export function verify(text: string, keyFor: KeyFor): Checked[] {
  const checked: Checked[] = [];
  const unpaired = ({ start, end }: Span): Checked => ({ start, end, status: 'unpaired', attributes: {} });
  const open: Span[] = [];
  let lastEnd = 0;
  for (const tag of findTags(text)) {
    if (tag.kind === 'open') open.push(tag);
    if (tag.kind !== 'close') continue;
    const start = open.pop()?.start;
    if (start === undefined) checked.push(unpaired(tag));
    // We never seal a live tag, so an envelope around another one is not ours, and needs no second reading.
    else if (start < lastEnd) checked.push({ start, end: tag.end, status: 'malformed', attributes: {} });
    else checked.push({ start, end: tag.end, ...check(text.slice(start, tag.end), keyFor) });
    lastEnd = tag.end;
  }
  return checked.concat(open.map(unpaired)).sort((a, b) => a.start - b.start);
}

/** There is at least one envelope, and each is valid. */
export function areValid(envelopes: readonly Checked[]): boolean {
  return envelopes.length > 0 && envelopes.every(({ status }) => status === 'valid');
}
