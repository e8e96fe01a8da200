import { withoutPersonalData } from '../text/passages.js';
import { withoutPasted } from './pasted.js';

const TITLE_CHARS = 60;
/** Far more than a title holds, so that a secret which begins in one is seen whole. */
const READ_CHARS = 8192;
/** A command of the agent's own, such as `/model opus`, says nothing about the work. */
const HOUSEKEEPING = /^\/(?:clear|compact|config|context|cost|help|login|model|permissions|resume|status|usage)\b/;
/** In prose, a password has no shape to be known by. */
const TOLD_SECRET = /\b(pass(?:word|phrase|wd)|token|secret|api[ _-]?key|pin)( is |: ?| ?= ?)\S+/gi;

/** The opening of what a person typed, on one line: without what they pasted, secrets or personal data. */
export function titleFrom(typed: string): string | undefined {
  const read = typed.length > READ_CHARS ? typed.slice(0, READ_CHARS).replace(/(?<!\S)\S*$/, '') : typed;
  const words = withoutPersonalData(withoutPasted(read, '"…"')).replace(TOLD_SECRET, '$1$2…');
  if (!/[\p{L}\p{N}]/u.test(words) || HOUSEKEEPING.test(words)) return undefined;
  const characters = [...words.toWellFormed()];
  if (characters.length <= TITLE_CHARS) return characters.join('');
  const cut = characters.slice(0, TITLE_CHARS).join('');
  return `${cut.replace(/ \S{0,20}$|.$/u, '')}…`;
}
