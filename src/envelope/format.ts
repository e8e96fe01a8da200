import { mac } from '../crypto/mac.js';
import { percentEncode } from '../text/display.js';
import { TAG } from './tags.js';

/** Attribute names and values exactly as they stand in the tag, in order, without `hmac`. */
export type Attributes = readonly (readonly [name: string, value: string])[];

export function envelopeMac(key: Uint8Array, attributes: Attributes, body: string): string {
  return mac(key, 'devops/envelope/v1', [...attributes.flat(), body]).toString('base64');
}

/** The one spelling of an opening tag: `hmac` is always the third attribute. */
export function openingTag(attributes: Attributes, hmac: string): string {
  const written = attributes.toSpliced(2, 0, ['hmac', hmac]).map(([name, value]) => `${name}="${value}"`);
  return `<${TAG} ${written.join(' ')}>\n`;
}

export const CLOSING_TAG = `\n</${TAG}>`;

/** Percent-encodes all that could end a value, or be mistaken for markup. */
export function encodeValue(value: string): string {
  return value.replace(/[^\w ./:@+~#=,-]/gu, percentEncode);
}
