import { findSensitive } from './personal.js';
import { REDACTED } from './placeholders.js';
import { replaceSpans } from './span.js';

const PASSAGE_CHARS = 240;

/** On one line, with no secret, card or id, and only the domain of each e-mail address. */
export function withoutPersonalData(text: string): string {
  const spans = findSensitive(text).filter(({ kind }) => kind !== 'email-list');
  return replaceSpans(text, spans, () => REDACTED)
    .replace(/(?<![\w.+%-])[\w.+%-]{1,64}@(?=[a-z\d-]+\.[a-z\d])/gi, '...@')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The passage around the first mention of each of these lower-case words that the text has. */
export function passagesAround(text: string, words: readonly string[]): string[] {
  // Only ASCII is lowered, so that offsets stay as they are.
  const lower = text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  return words
    .map((word) => lower.indexOf(word))
    .filter((at) => at >= 0)
    .map((at) => {
      const start = Math.max(0, Math.min(at - (PASSAGE_CHARS * 2) / 3, text.length - PASSAGE_CHARS));
      const end = start + PASSAGE_CHARS;
      return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
    });
}
