import { hash, randomBytes, randomUUID } from 'node:crypto';
import { frame } from './frame.js';

export function sha256Hex(data: string | Uint8Array): string {
  return hash('sha256', data);
}

export function digest(label: string, fields: readonly string[]): string {
  return sha256Hex(frame([label, ...fields]));
}

/** Twelve hex digits, for a name. The last of a UUID are all random, and Node.js draws those in bulk. */
export function randomId(): string {
  return randomUUID().slice(-12);
}

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex');
}
