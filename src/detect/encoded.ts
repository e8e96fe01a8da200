import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';

/** A run of base64 or hex, perhaps wrapped, or words joined by percent escapes. */
const RUN =
  /(?<![\w+/%-])(?:[\w+/-]{20,4096}(?![\w+/%.,-]{0,3}%)(?:(?<=[\w+/]{60})\r?\n[\w+/]{4,76}(?![^=\r\n])){0,64}={0,2}|[\w+-]{0,60}%[0-9a-fA-F]{2}[\w+%.,!'@-]{12,4096})/g;
const NOT_TEXT = /[^\t\n\r -~\u00a0-\ufffc]/;
const WORDS = /\S\s\S{1,40}\s\S|[\u3040-\ud7a3]{4}/;
/** Ends a sentence and every pattern, so that no match joins two pieces. */
const SEPARATOR = '\n.\n';

function bytesOf(run: string): Buffer {
  if (!run.includes('%')) return Buffer.from(run.replace(/\s/g, ''), /^[0-9a-f\s]*$/i.test(run) ? 'hex' : 'base64');
  const bytes = run
    .replaceAll('+', ' ')
    .replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Buffer.from(bytes, 'latin1');
}

function wordsIn(run: string): string | undefined {
  // A long run is cut at a fixed length, perhaps inside a character.
  const text = bytesOf(run)
    .toString('utf8')
    .replace(/^\ufffd{1,3}|\ufffd$/g, '');
  return !NOT_TEXT.test(text) && WORDS.test(text) ? text : undefined;
}

/**
 * The text, followed by the words that are encoded in it. The runs themselves stay, for the rules about links and
 * commands. A span in a decoded piece maps to its whole run.
 */
export function withDecoded(text: string): Rewritten {
  const pieces: { at: number; source: Span }[] = [];
  let whole = text;
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const words = wordsIn(run);
    if (words === undefined) continue;
    pieces.push({ at: whole.length, source: { start: index, end: index + run.length } });
    whole += SEPARATOR + words;
  }
  function sourceOf(position: number): Span {
    let low = 0;
    let high = pieces.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((pieces[middle]?.at ?? 0) <= position) low = middle;
      else high = middle;
    }
    return pieces[low]?.source ?? { start: text.length, end: text.length };
  }
  return {
    text: whole,
    toOriginal: ({ start, end }) =>
      start < text.length ? { start, end: Math.min(end, text.length) } : sourceOf(start),
  };
}
