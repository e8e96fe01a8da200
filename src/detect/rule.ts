import type { Span } from '../text/span.js';
import type { Category } from './finding.js';

/** Plain data, so that a merged configuration can be cached as JSON. */
export interface Rule {
  id: string;
  category: Category;
  /** The score of one match on its own. */
  weight: number;
  pattern: string;
  /** The pattern is tried only on text that holds one of these. With none it is always tried. */
  keywords: string[];
  /** `original` is for patterns about the characters that folding removes. */
  reads: 'folded' | 'original';
  /** Only shipped patterns run on the native engine; RE2 takes linear time whatever the pattern. `model` has none. */
  engine: 'native' | 're2' | 'model';
}

type Search = (text: string) => Span[];

const searches = new Map<string, Search>();

function nativeSearch({ pattern, reads }: Rule): Search {
  // In the folded copy one space or one line break stands between words.
  const regex = reads === 'original' ? new RegExp(pattern, 'gu') : new RegExp(pattern.replaceAll(' ', '\\s'), 'g');
  return (text) =>
    Array.from(text.matchAll(regex), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** Each search is linear, but many of them need not be. After this many matches the rest of the text is one match. */
const MAX_RE2_MATCHES = 64;

const OTHER_SCRIPT = /(?![a-zA-Z])\p{L}|\\p/u;
const WORD = String.raw`\pL\pM\pN_`;
/** A `\b` beside white space, and else any quoted text, class or escape. */
const PIECE = /(?<=[ ]|\\s\+?)(\\b)|(\\b)(?=[ ]|\\s(?![*?]))|\\Q.*?(?:\\E|$)|\[(?:\\.|[^\]\\])*\]|\\./gs;
const EDGES = /^([^\p{L}\p{M}\p{N}_]?).+?([^\p{L}\p{M}\p{N}_]?)$/su;

/** RE2's `\b` and `\w` know ASCII only. It cannot look around, so a boundary takes the character beside the word. */
function forAnyScript(pattern: string): string {
  return pattern.replace(PIECE, (piece, after?: string, before?: string) => {
    if (after || before) return '';
    return piece === '\\b' ? `(?:^|$|[^${WORD}]|\\b)` : piece === '\\w' ? `[${WORD}]` : piece;
  });
}

/** Finding where a pattern matches costs its size times the text passed over. Testing whether it does costs far less. */
const MAX_FIND_COST = 4_000_000;

/** A place shortly before the end of the first match that follows `from`. Undefined if there is none. */
function beforeFirstEnd(test: (part: string) => boolean, text: string, from: number): number | undefined {
  let [low, end] = [from, from];
  for (let step = 64; end === from || !test(text.slice(from, end)); step *= 2) {
    if (end >= text.length) return undefined;
    [low, end] = [end, Math.min(end + step, text.length)];
  }
  while (end - low > 64) {
    const middle = (low + end) >>> 1;
    [low, end] = test(text.slice(from, middle)) ? [low, middle] : [middle, end];
  }
  return low;
}

function re2Search({ pattern }: Rule): Search {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const source = OTHER_SCRIPT.test(pattern) ? forAnyScript(pattern) : pattern;
  const regex = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
  // Then a match has at most one character, of up to two units, for each step of the program.
  const isBounded = !/[*+]|,\}/.test(source);
  const takesEdges = source !== pattern && pattern.includes('\\b');
  return (text) => {
    // Far quicker than finding where it matches, and most texts have no match.
    if (!regex.test(text)) return [];
    const spans: Span[] = [];
    const matcher = regex.matcher(text);
    const findNext = (): boolean => {
      if (!isBounded || regex.programSize() * text.length <= MAX_FIND_COST) return matcher.find();
      const from = spans.length > 0 ? Math.max(matcher.end(), matcher.start() + 1) : 0;
      const near = beforeFirstEnd((part) => regex.test(part), text, from);
      return near !== undefined && matcher.find(Math.max(from, near - 2 * regex.programSize()));
    };
    while (spans.length <= MAX_RE2_MATCHES && findNext()) {
      const [start, end] = [matcher.start(), spans.length < MAX_RE2_MATCHES ? matcher.end() : text.length];
      const [, before = '', after = ''] = (takesEdges && EDGES.exec(text.slice(start, end))) || [];
      spans.push({ start: start + before.length, end: end - after.length });
    }
    return spans;
  };
}

/** Compiles a rule on first use. Throws if its pattern is not valid. */
export function searchFor(rule: Rule): Search {
  const key = `${rule.engine} ${rule.reads} ${rule.pattern}`;
  const search = searches.get(key) ?? (rule.engine === 'native' ? nativeSearch(rule) : re2Search(rule));
  searches.set(key, search);
  return search;
}
