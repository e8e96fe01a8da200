import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { sha256Hex } from './digest.js';

/** A public key as we store it: the base64 line of its PEM file, whose first 16 characters say Ed25519. */
export const PUBLIC_KEY = /^MCowBQYDK2VwAyEA[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$/;

export function publicKeyOf(privateKey: KeyObject): string {
  return createPublicKey(privateKey).export({ type: 'spki', format: 'der' }).toString('base64');
}

export function keyId(publicKey: string): string {
  return `k-${sha256Hex(Buffer.from(publicKey, 'base64')).slice(0, 16)}`;
}

export function signText(privateKey: KeyObject, text: string): string {
  return sign(null, Buffer.from(text), privateKey).toString('base64');
}

/** Accepts one spelling of a signature only. */
export function isSignatureOf(publicKey: string, text: string, signature: unknown): boolean {
  if (typeof signature !== 'string') return false;
  const bytes = Buffer.from(signature, 'base64');
  const key = { key: Buffer.from(publicKey, 'base64'), type: 'spki', format: 'der' } as const;
  return bytes.toString('base64') === signature && verify(null, Buffer.from(text), key, bytes);
}
