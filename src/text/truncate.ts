import { TRUNCATED } from './placeholders.js';

/** Cuts text to at most `limit` characters, the notice included. `rest` tells the reader where the remainder is. */
export function truncate(text: string, limit: number, rest = ''): string {
  if (text.length <= limit) return text;
  const notice = `\n${TRUNCATED} ${text.length} characters in all${rest && `; ${rest}`}]`;
  return text.slice(0, Math.max(0, limit - notice.length)).replace(/[\ud800-\udbff]$/, '') + notice;
}
