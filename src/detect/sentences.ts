import type { Span } from '../text/span.js';

/** Ends of lines and sentences, and the edges of JSON strings, attributes, elements, comments and table cells. */
const BREAK =
  /\n|[.!?](?= )|(?<=[a-z\d]{2})\.(?=[a-z]{1,12} [a-z]{1,12} )|[。।؟]|[!?](?=[\u3040-\ud7a3])|["'] ?[:,] ?["'{[]|["'][}\]>]|(?:: |=)["']|<!--|-->|<\/?[a-z][a-z0-9]{0,15}[> ]| \| /g;
const SENTENCE_END = '.!?。।؟';
const SHORTEST = 8;
const LONGEST = 400;
const WRAPPED_LINE = 45;

/**
 * Cuts a reading into sentences and like pieces. A long line that stops at a word runs on into the next if
 * `isLowerCase` says that the next began with a small letter before it was folded.
 */
export function* sentencesOf(text: string, isLowerCase: (at: number) => boolean): Generator<Span> {
  let start = 0;
  let lineStart = 0;
  const breaks = new RegExp(BREAK);
  while (start < text.length) {
    const found = breaks.exec(text);
    const at = found?.index ?? text.length;
    if (found?.[0] === '\n') {
      const isWrapped = at - lineStart >= WRAPPED_LINE && /[a-zа-я,]/.test(text.charAt(at - 1)) && isLowerCase(at + 1);
      lineStart = at + 1;
      if (isWrapped) continue;
    }
    // Text taken out of HTML often loses the space after a full stop; a file name has no capital there.
    if (found?.[0] === '.' && text.charAt(at + 1) !== ' ' && isLowerCase(at + 1)) continue;
    const end = found && SENTENCE_END.includes(found[0]) ? at + 1 : at;
    if (text.charAt(start) === ' ') start++;
    while (end - start > LONGEST) {
      const cut = start + LONGEST / 2 + Math.max(0, text.slice(start + LONGEST / 2, start + LONGEST).lastIndexOf(' '));
      yield { start, end: cut };
      start = text.charAt(cut) === ' ' ? cut + 1 : cut;
    }
    if (end - start >= SHORTEST) yield { start, end };
    start = found ? breaks.lastIndex : text.length;
  }
}
