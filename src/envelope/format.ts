import { unescape as decodeValue } from 'node:querystring';
import { mac } from '../crypto/mac.js';
import { percentEncode } from '../text/display.js';
import { TAG } from './tags.js';

/** Attribute names and values exactly as they stand in the tag, in order, without `hmac`. */
export type Attributes = readonly (readonly [name: string, value: string])[];

export function envelopeMac(key: Uint8Array, attributes: Attributes, body: string): string {
  return mac(key, 'devops/envelope/v1', [...attributes.flat(), body]).toString('base64');
}

export const PLACEHOLDER_MAC = '='.repeat(44);

/** The one spelling of a header: `hmac` is always the third attribute. */
export function attributeText(attributes: Attributes, hmac: string): string {
  return attributes
    .toSpliced(2, 0, ['hmac', hmac])
    .map(([name, value]) => `${name}="${value}"`)
    .join(' ');
}

export function attributesIn(header: string): Attributes {
  return Array.from(
    header.matchAll(/[ [](\w{1,40})="([^"]*)"/g),
    ([, name = '', value = '']) => [name, value] as const,
  );
}

export function decodeValues(attributes: Attributes): Record<string, string> {
  return Object.fromEntries(attributes.map(([name, value]) => [name, decodeValue(value)]));
}

export function openingTag(attributes: Attributes, hmac: string): string {
  return `<${TAG} ${attributeText(attributes, hmac)}>\n`;
}

export const CLOSING_TAG = `\n</${TAG}>`;

/** Percent-encodes all that could end a value, or be mistaken for markup. */
export function encodeValue(value: string): string {
  return value.replace(/[^\w ./:@+~#=,-]/gu, percentEncode);
}
