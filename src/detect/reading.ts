import { fold } from '../text/fold.js';
import { type Rewritten, rewrite } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import { withDecoded } from './encoded.js';

/** Escapes of JSON and its kin, however often they were applied; HTML's common entities; terminal colours. */
const ESCAPE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC
  /\\{1,8}(?:[nrt"'/]|u[0-9a-fA-F]{4}|x[2-7][0-9a-fA-F])|\\\n *\\?|&(?:lt|gt|quot|apos|amp|nbsp|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});|\x1b\[[0-9;]{0,24}m/g;
const ESCAPED: Readonly<Record<string, string>> = {
  n: '\n',
  r: ' ',
  t: ' ',
  '"': '"',
  "'": "'",
  '/': '/',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
  '&amp;': '&',
  '&nbsp;': ' ',
};

/** What `cat -n`, `grep -n`, a diff or a comment puts at the start of a line. */
const LINE_PREFIX = String.raw`(?:(?:[\w./-]{1,120}[:-])?\d{1,7}(?:[\t→:|-]| \|)|\+|//+|[#*](?= ))`;
/** One piece of what stands between words. */
const FILLER = String.raw`(?:(?:^|\n)[ \t]{0,12}${LINE_PREFIX}|\*\*|\s)`;
/** Any run of them but a lone space. The bound keeps the engine's stack small. */
const GAP = String.raw`(?!(?<!\s) [^\s*])${FILLER}{1,4096}`;

let gap: RegExp | undefined;

function decode(sequence: string): string {
  const name = sequence.replace(/^\\+/, '');
  if (/^[ux]/.test(name)) return String.fromCharCode(Number.parseInt(name.slice(1), 16));
  if (!name.startsWith('&#')) return ESCAPED[name] ?? '';
  const code = Number(`0${name.slice(2, -1)}`);
  return code <= 0x10ffff ? String.fromCodePoint(code) : '';
}

function closeUp(between: string): string {
  if (between.includes('\n')) return '\n';
  return between === '**' ? '' : ' ';
}

/** The text as a model takes it in, whatever carries it: decoded, folded, with one space or line break between words. */
export function readingOf(text: string): Rewritten {
  gap ??= new RegExp(GAP, 'g');
  const unescaped = rewrite(text, ESCAPE, decode);
  const decoded = withDecoded(unescaped.text);
  const folded = fold(decoded.text);
  let gapEnd = -1;
  const spaced = rewrite(folded.text, gap, (between, at) => {
    const continues = at === gapEnd;
    gapEnd = at + between.length;
    return continues ? '' : closeUp(between);
  });
  return {
    text: spaced.text,
    toOriginal: (span) => unescaped.toOriginal(decoded.toOriginal(folded.toOriginal(spaced.toOriginal(span)))),
  };
}

/** Where a part of the reading stands in the original, a span for each line, so that line numbers are no part of it. */
export function linesOf({ start, end }: Span, reading: Rewritten): Span[] {
  return Array.from(reading.text.slice(start, end).matchAll(/[^\n]+/g), ({ 0: line, index }) =>
    reading.toOriginal({ start: start + index, end: start + index + line.length }),
  );
}
