import { createHmac, createSecretKey, timingSafeEqual } from 'node:crypto';
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { frame } from './frame.js';

/** HMAC-SHA256 over the framed label and fields. The label says what is signed, and in which version. */
export function mac(key: Uint8Array, label: string, fields: readonly string[]): Buffer {
  return Buffer.from(hmac(sha256, key, frame([label, ...fields])));
}

/** The same in hex, for many texts under one label, by OpenSSL, which starts slower and is several times as fast. */
export function macOfMany(key: Uint8Array, label: string): (field: string) => string {
  const prepared = createSecretKey(key);
  return (field) =>
    createHmac('sha256', prepared)
      .update(frame([label, field]))
      .digest('hex');
}

/** Compares MACs as they are written, so that a second spelling of the same bytes does not pass. */
export function sameMac(expected: string, given: string): boolean {
  const [a, b] = [Buffer.from(expected), Buffer.from(given)];
  return a.length === b.length && timingSafeEqual(a, b);
}
