import { ESCAPED_DELIMITER } from '../envelope/delimiters.js';
import { escapeMarkers } from '../envelope/plain.js';
import { fold } from '../text/fold.js';
import { replaceSpans } from '../text/span.js';

export const PLACEHOLDER = /\{\{[ \t]{0,8}([\p{L}\p{N}_.-]{1,100})[ \t]{0,8}\}\}/gu;

/** Stands for a placeholder while a template is read. */
const SLOT = '\ufffc';
const TAG = /<\/([\p{L}\p{N}_:.-]{1,100}) ?>/gu;
const PAIRED_BRACKETS = /\[\/([\w-]{1,100})\]/g;
const TOKEN = /```|~~~|"""|'''|<\|[^\s<>|]{1,40}\|>|<{2,3}[^\n<>\ufffc]{1,60}>{2,3}|<{3}|>{3}/g;
/** A heading, a rule, a line such as `--- END DATA ---` or `[context]`, or a label such as `Question:`. */
const LINE_START =
  /^[ \t]{0,8}(#{1,6} [^\n\ufffc]{1,100}|[-=*_#]{3}[^\n\ufffc]{0,100}|\[[^\n\ufffc]{1,100}\](?=\r?$)|(?:\*\*)?\p{L}+(?: \p{L}+)?(?:\*\*)?:(?=(?:\*\*)?[ \t]{0,8}(?:\r?$|\ufffc))|(?:system|user|human|assistant):)/gmu;

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

function lineStart(marker: string): string {
  const words = marker.trim().split(/\s+/).map(literal).join('[ \\t]{0,8}');
  // A rule of any length divides as well, and a longer word is another word.
  const sought = /^([-=*_#])\1+\s*$/.test(marker) ? `${literal(marker.charAt(0))}{3,}(?=[ \\t]{0,8}$)` : words;
  return `(?=[^\\s])(?<=^[ \\t]{0,8})${sought}${/\w\s*$/.test(marker) ? '(?!\\w)' : ''}`;
}

/** Patterns, over folded text, for what gives a text template its structure. */
function markersOf(template: string): string[] {
  const { text } = fold(template.replace(PLACEHOLDER, SLOT));
  const each = (pattern: RegExp, sought: (found: string) => string): string[] =>
    Array.from(text.matchAll(pattern), ([whole, part = whole]) => sought(part));
  return [
    ...each(TAG, (name) => `<\\s{0,8}(?:/\\s{0,8})?${literal(name)}(?![\\w-])(?:\\s{0,8}>)?`),
    ...each(PAIRED_BRACKETS, (name) => `\\[/?${literal(name)}\\]`),
    ...each(TOKEN, literal),
    ...each(LINE_START, lineStart),
  ];
}

/** Returns a function that takes out of a value whatever imitates the template's own structure. */
export function escaperFor(template: string): (text: string) => string {
  const sought = [...new Set(markersOf(template))].join('|');
  const markers = sought ? new RegExp(sought, 'gm') : undefined;
  const hasOurs = template.includes('---END EXTERNAL---');
  return (value) => {
    const text = hasOurs ? escapeMarkers(value) : value;
    if (!markers) return text;
    const folded = fold(text);
    const spans = Array.from(folded.text.matchAll(markers), ({ 0: found, index }) =>
      folded.toOriginal({ start: index, end: index + found.length }),
    );
    return replaceSpans(text, spans, () => ESCAPED_DELIMITER);
  };
}
