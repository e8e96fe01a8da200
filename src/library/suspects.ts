import type { Finding, Match } from '../detect/finding.js';
import { MODEL_RULE } from '../detect/second-signal.js';
import { normalise } from '../text/normalise.js';
import { rewrite } from '../text/rewrite.js';
import { replaceSpans, type Span } from '../text/span.js';
import type { Detector } from './detection.js';

/**
 * Where people end a thought, and the detector may read on. A cut here gives an attacker nothing that a full stop
 * would not. A comma is none: an order's object often follows one.
 */
const PAUSE =
  /[\r\n\u0085\u2028\u2029。！？；؟।]\s*|(?<=[.!?…]["'”’»)\]]{0,3})\s+|;\s+|[!?](?=\p{Lu})|\s\p{Extended_Pictographic}(?:\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200d|\ufe0f){0,20}\s+/gu;
const WORD = /[^ \t\r\n。]+/g;
/** Each costs a scan. A span with more is cut less finely. */
const MOST_PIECES = 12;
/** A piece that scores less than this by itself was suspect only for its neighbours. */
const QUIET = 0.45;
const NEAR_WORST = 0.8;

function piecesOf(text: string, { start, end }: Span): Span[] {
  const pieces: Span[] = [];
  let from = start;
  for (const { 0: pause, index } of text.slice(start, end).matchAll(PAUSE)) {
    pieces.push({ start: from, end: start + index });
    from = start + index + pause.length;
  }
  return [...pieces, { start: from, end }].filter((piece) => piece.end > piece.start);
}

/** A rule's span ends at the first pause before which the rule matches, unless it stands for later matches too. */
function ofRule(text: string, match: Match, detect: Detector): Span {
  const ends = piecesOf(text, match).slice(0, -1).slice(0, MOST_PIECES);
  const matchesIn = (start: number, end: number): Match[] =>
    detect(text.slice(start, end)).spans.filter(({ rule }) => rule === match.rule);
  const cut = ends.find(({ end }) => matchesIn(match.start, end)[0]?.start === 0)?.end;
  return cut === undefined || matchesIn(cut, match.end).length > 0 ? match : { start: match.start, end: cut };
}

/** The model judges a sentence with its setting, so it also suspects what merely stands beside an order. */
function ofModel(text: string, matches: readonly Match[], detect: Detector, hasRule: boolean): Span[] {
  const pieces = matches.flatMap((match) => piecesOf(text, match));
  if (pieces.length === 1 && !hasRule) return pieces;
  const scores = pieces.map(({ start, end }) => detect(text.slice(start, end)).score);
  // The most suspect piece always goes, and so do those that cannot be told from it.
  const line = hasRule ? QUIET : Math.min(QUIET, scores.reduce((a, b) => Math.max(a, b), 0) * NEAR_WORST);
  return pieces.filter((_, index) => (scores[index] ?? 1) >= line);
}

function passagesOf(text: string, { risk, spans }: Finding, detect: Detector): Span[] {
  if (risk !== 'medium') return risk === 'high' ? spans : [];
  const byRule = spans.filter(({ rule }) => rule !== MODEL_RULE).map((match) => ofRule(text, match, detect));
  const byModel = spans.filter(({ rule }) => rule === MODEL_RULE);
  return [...byRule, ...ofModel(text, byModel, detect, byRule.length > 0)];
}

/** As long as the passage, so that offsets hold, and with an end of sentence, so that no match crosses it. */
function blank({ length }: string): string {
  return '\n.'.padEnd(length, '\n').slice(0, length);
}

function lengthOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** What is found in a text, and the passages to replace for it. */
export function suspectsIn(text: string, detect: Detector): { found: Finding; passages: Span[] } {
  const first = detect(text);
  const passages = passagesOf(text, first, detect);
  const left = replaceSpans(text, passages, blank);
  // Normalising can put together what was broken up, and what was spared may be suspect without its neighbour.
  const rest =
    normalise(left) === left ? { text: left, toOriginal: (span: Span) => span } : rewrite(left, WORD, normalise);
  const isSpared = first.risk === 'medium' && lengthOf(passages) < lengthOf(first.spans);
  if (rest.text === left && !isSpared) return { found: first, passages };

  const second = detect(rest.text);
  const all = [...passages, ...passagesOf(rest.text, second, detect).map(rest.toOriginal)];
  if (second.risk === 'low' || second.score <= first.score) return { found: first, passages: all };
  const spans = [...first.spans, ...second.spans.map((match) => ({ ...match, ...rest.toOriginal(match) }))];
  const categories = [...new Set([...first.categories, ...second.categories])];
  return { found: { ...second, categories, spans: spans.sort((a, b) => a.start - b.start) }, passages: all };
}
