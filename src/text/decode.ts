import { Problem } from './problem.js';

/** The text of a file that a person wrote, without its byte order mark. */
export function decode(bytes: Uint8Array, label: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(`${label} is not UTF-8 text`, 'save it as UTF-8');
  }
}
