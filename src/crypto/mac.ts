import { hash, timingSafeEqual } from 'node:crypto';
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { frame } from './frame.js';

/** HMAC-SHA256 over the framed label and fields. The label says what is signed, and in which version. */
export function mac(key: Uint8Array, label: string, fields: readonly string[]): Buffer {
  return Buffer.from(hmac(sha256, key, frame([label, ...fields])));
}

const [BLOCK_BYTES, HASH_BYTES] = [64, 32];

/**
 * The same in hex, for many texts under one label. This is RFC 2104 over OpenSSL's SHA-256, since `createHmac` takes
 * longer to set up than to hash a line of a log.
 */
export function macOfMany(key: Uint8Array, label: string): (field: string) => string {
  const block = Buffer.concat([key.length > BLOCK_BYTES ? sha256(key) : key], BLOCK_BYTES);
  const start = Buffer.concat([block.map((byte) => byte ^ 0x36), frame([label, ''])]);
  const outer = Buffer.concat([block.map((byte) => byte ^ 0x5c)], BLOCK_BYTES + HASH_BYTES);
  let inner = start;
  return (field) => {
    const most = start.length + 3 * field.length;
    if (inner.length < most) inner = Buffer.concat([start], 2 * most);
    const length = inner.write(field, start.length);
    inner.writeUInt32BE(length, start.length - 4);
    outer.write(hash('sha256', inner.subarray(0, start.length + length), 'binary'), BLOCK_BYTES, 'binary');
    return hash('sha256', outer);
  };
}

/** Compares MACs as they are written, so that a second spelling of the same bytes does not pass. */
export function sameMac(expected: string, given: string): boolean {
  const [a, b] = [Buffer.from(expected), Buffer.from(given)];
  return a.length === b.length && timingSafeEqual(a, b);
}
