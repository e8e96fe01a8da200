import { lookalikeOf } from './lookalikes.js';
import { type Rewritten, rewrite } from './rewrite.js';

export type Folded = Rewritten;

const NOT_PLAIN = /[^\t-\r -~]/;
/** A whole Cyrillic or Greek word, or else one code point that is not plain ASCII. */
const UNIT =
  /(?<![^\t-\r "'(«])[\u0386-\u03ce\u0400-\u04ff][\u0386-\u03ce\u0400-\u04ff-]{0,63}(?![^\t-\r .,:;!?"')»])|[^\t-\r -~]/gu;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}]/u;
const MARK = /\p{M}/u;
const CJK = /[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]/;
const CYRILLIC_OR_GREEK = /[\u0386-\u03ce\u0400-\u04ff]/;
const TAG_OFFSET = 0xe0000;
/** How far to look for proof that a short word stands in real Cyrillic or Greek text. */
const NEIGHBOURHOOD = 16;

/** True if some letter belongs to the script and could not pass for ASCII. */
function showsScript(text: string, script: RegExp): boolean {
  for (const character of text) if (script.test(character) && !lookalikeOf(character)) return true;
  return false;
}

function isRealWord(text: string, word: string, at: number): boolean {
  if (!CYRILLIC_OR_GREEK.test(word)) return false;
  if (showsScript(word, CYRILLIC_OR_GREEK)) return true;
  if (word.length === 1 && !/^[\t-\r ]*$/.test(text.charAt(at - 1) + text.charAt(at + 1))) return false;
  if (word.includes('-')) return false;
  return showsScript(text.slice(Math.max(0, at - NEIGHBOURHOOD), at + word.length + NEIGHBOURHOOD), CYRILLIC_OR_GREEK);
}

/** Some kana and ideographs look like `<`, `/` or `-`. Inside a CJK word they cannot be part of a tag. */
function isInCjkWord(text: string, at: number, lookalike: string): boolean {
  if (!CJK.test(text.charAt(at))) return false;
  return showsScript(text.charAt(at + 1), CJK) || (lookalike !== '<' && showsScript(text.charAt(at - 1), CJK));
}

/** `previous` is the last character of the folded text so far. */
function foldCharacter(text: string, character: string, at: number, previous: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (code >= TAG_OFFSET + 0x20 && code < TAG_OFFSET + 0x7f) return String.fromCharCode(code - TAG_OFFSET);
  if (code === 0x85 || code === 0x2028 || code === 0x2029) return '\n';
  if (code === 0x2800) return ' ';
  // These two ligatures stand for whole phrases, and would make a text up to 18 times as long.
  if (code === 0xfdfa || code === 0xfdfb) return character;
  if (INVISIBLE.test(character)) return '';
  const lookalike = lookalikeOf(character);
  // A few marks take up room of their own and look like the letter o.
  if (MARK.test(character)) return previous > '~' ? character : lookalike === 'o' ? 'o' : '';
  if (!lookalike || isInCjkWord(text, at, lookalike)) return character.normalize('NFKC');
  // A foreign upright stroke can stand for I or l; after "a" or "l" it is read as l ("external", "all").
  const isStroke = lookalike === 'I' && !character.normalize('NFKD').startsWith('I');
  return isStroke && /[al]/i.test(previous) ? 'l' : lookalike;
}

/**
 * What a text looks like: compatibility forms and look-alikes as ASCII, accents on them and invisible characters
 * dropped, tag characters decoded, all in lower case. Real Cyrillic, Greek and CJK words keep their letters.
 * Code points are normalised one at a time, because normalising a long run of marks takes quadratic time.
 */
export function fold(text: string): Folded {
  if (!NOT_PLAIN.test(text)) return { text: text.toLowerCase(), toOriginal: ({ start, end }) => ({ start, end }) };
  let previous = '';
  let position = 0;
  const folded = rewrite(text, UNIT, (unit, at) => {
    if (at > position) previous = text.charAt(at - 1);
    position = at + unit.length;
    let result = '';
    if (isRealWord(text, unit, at)) result = unit;
    else for (const character of unit) result += foldCharacter(text, character, at, result.at(-1) ?? previous);
    previous = result.at(-1) ?? previous;
    return result.toLowerCase();
  });
  return { text: folded.text.toLowerCase(), toOriginal: folded.toOriginal };
}
