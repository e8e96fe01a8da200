import type { Category, Risk } from '../detect/finding.js';
import { truncate } from '../text/truncate.js';
import { type Attributes, CLOSING_TAG, encodeValue, envelopeMac, openingTag, PLACEHOLDER_MAC } from './format.js';
import { escapeTags } from './tags.js';

export interface Header {
  source: string;
  origin?: string;
  toolCallId?: string;
  risk: Risk;
  categories: readonly Category[];
  session?: string;
}

export interface Room {
  /** Characters for the whole envelope. */
  limit: number;
  /** Where the reader finds what was cut. */
  rest?: string;
}

export function attributesOf(header: Header): Attributes {
  return Object.entries({
    untrusted: 'true',
    source: header.source,
    origin: header.origin,
    tool_call_id: header.toolCallId,
    risk: header.risk,
    categories: header.categories.join(','),
    session: header.session,
  }).flatMap(([name, value]) => (value ? [[name, encodeValue(value)] as const] : []));
}

/** Escapes, truncates and then signs, so that the MAC covers exactly the bytes that are emitted. */
export function seal(key: Uint8Array, header: Header, text: string, room: Room): string {
  const attributes = attributesOf(header);
  const bodyLimit = room.limit - openingTag(attributes, PLACEHOLDER_MAC).length - CLOSING_TAG.length;
  const body = truncate(escapeTags(text.toWellFormed()), bodyLimit, room.rest);
  return openingTag(attributes, envelopeMac(key, attributes, body)) + body + CLOSING_TAG;
}
