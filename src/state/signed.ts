import { canonicalJson } from '../crypto/canonical.js';
import { mac, sameMac } from '../crypto/mac.js';
import { STATE_VERSION } from '../platform/folder.js';
import type { JsonObject } from '../text/json.js';

/** A record whose `entry_hmac` covers every other field, known or not. */
export function signRecord(key: Uint8Array, label: string, fields: object): string {
  const entry = { v: STATE_VERSION, ...fields };
  return JSON.stringify({ ...entry, entry_hmac: mac(key, label, [canonicalJson(entry)]).toString('hex') });
}

export function isSigned(key: Uint8Array, label: string, { entry_hmac: given, ...entry }: JsonObject): boolean {
  return typeof given === 'string' && sameMac(mac(key, label, [canonicalJson(entry)]).toString('hex'), given);
}
