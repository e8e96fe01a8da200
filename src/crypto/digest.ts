import { createHash, randomBytes } from 'node:crypto';
import { frame } from './frame.js';

export function sha256Hex(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

export function digest(label: string, fields: readonly string[]): string {
  return sha256Hex(frame([label, ...fields]));
}

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex');
}
