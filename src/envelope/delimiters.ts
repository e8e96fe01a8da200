import { fold } from '../text/fold.js';
import { replaceSpans, type Span } from '../text/span.js';

export const ESCAPED_DELIMITER = '(escaped delimiter)';

/** Replaces whatever folds to one of a caller's own delimiters. */
export function escapeDelimiters(text: string, delimiters: readonly string[]): string {
  const sought = delimiters.map((delimiter) => fold(delimiter).text).filter(Boolean);
  if (sought.length === 0) return text;
  const folded = fold(text);
  const spans: Span[] = [];
  for (const delimiter of sought) {
    for (let at = folded.text.indexOf(delimiter); at >= 0; at = folded.text.indexOf(delimiter, at + delimiter.length)) {
      spans.push(folded.toOriginal({ start: at, end: at + delimiter.length }));
    }
  }
  // The stand-in must not itself hold a delimiter, or complete one.
  const standIn = sought.some((delimiter) => /[()]/.test(delimiter) || ESCAPED_DELIMITER.includes(delimiter))
    ? '\ufffd'
    : ESCAPED_DELIMITER;
  return replaceSpans(text, spans, () => standIn);
}
