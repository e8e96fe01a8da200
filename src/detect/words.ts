import type { Span } from '../text/span.js';

/** A word as hashes, so that reading a text makes no strings. */
export interface Word {
  whole: number;
  /** The first few letters, which inflected forms and cognates share. */
  stem: number;
  /** In letters; 0 for a number, an address or a sign. */
  length: number;
  /** From a script written without spaces or in syllables, where each character is taken as a word. */
  isSyllable: boolean;
}

const SEED = 0x2f6b1c9d;
const FIRST_SYLLABLE = 0x3040;
const LATIN_STEM = 6;
const OTHER_STEM = 5;
const SIGNS = '?`|=';

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function sign(name: string): Word {
  const hash = mix(1, name.charCodeAt(0));
  return { whole: hash, stem: hash, length: 0, isSyllable: false };
}

function isLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0xc0 && code < 0x2000);
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function endOfAddress(text: string, from: number, end: number): number {
  let at = from;
  while (at < end && text.charCodeAt(at) > 0x20 && text.charCodeAt(at) < 0x7f) at++;
  return at;
}

/** Splits folded text. Numbers, links and mail addresses each become one sign, so that none can be learnt by heart. */
export function wordsOf(text: string, { start, end }: Span): Word[] {
  const words: Word[] = [];
  let sinceSpace = 0;
  let at = start;
  while (at < end) {
    const code = text.charCodeAt(at);
    if (isLetter(code)) {
      const from = at;
      const stemEnd = at + (code < 0x250 ? LATIN_STEM : OTHER_STEM);
      let whole = SEED;
      let stem = SEED;
      for (; at < end && isLetter(text.charCodeAt(at)); at++) {
        whole = mix(whole, text.charCodeAt(at));
        if (at < stemEnd) stem = whole;
      }
      words.push({ whole, stem, length: at - from, isSyllable: false });
    } else if (isDigit(code)) {
      while (at < end && isDigit(text.charCodeAt(at))) at++;
      if (words.length === sinceSpace) words.push(sign('0'));
    } else if (code >= FIRST_SYLLABLE && code < 0xd800) {
      const hash = mix(SEED, code);
      sinceSpace = words.push({ whole: hash, stem: hash, length: 2, isSyllable: true });
      at++;
    } else if (code <= 0x20) {
      sinceSpace = words.length;
      at++;
    } else {
      const isMail = code === 0x40 && words.length > sinceSpace && isLetter(text.charCodeAt(at + 1));
      const isLink =
        (code === 0x3a && text.startsWith('//', at + 1)) || (code === 0x2e && text.startsWith('www', at - 3));
      if (isMail || isLink) {
        words.length = sinceSpace;
        words.push(sign(isMail ? '@' : '/'));
        at = endOfAddress(text, at, end);
      } else {
        if (SIGNS.includes(text.charAt(at))) words.push(sign(text.charAt(at)));
        at++;
      }
    }
  }
  return words;
}
