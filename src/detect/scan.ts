import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import { CATEGORIES, type Finding, type Match, riskOf, type Thresholds } from './finding.js';
import { keywordTest } from './keywords.js';
import { isMention } from './mention.js';
import type { Model } from './model.js';
import { opinionsOf } from './opinion.js';
import { readingOf } from './reading.js';
import { type Rule, searchFor } from './rule.js';
import { byPlace, corroborated, type Evidence, rounded, scoreOf } from './score.js';
import { suspicionOf, suspicionOfPassage } from './second-signal.js';
import type { JudgedPassage } from './second-stage.js';

export interface ScanOptions {
  rules: readonly Rule[];
  thresholds: Thresholds;
  /** Without it only the rules count. */
  model?: Model;
  /** What a pretrained model made of the text. */
  passages?: readonly JudgedPassage[];
  /** A match for which this is true counts for nothing. */
  isCleared?: (match: Match) => boolean;
}

const MAX_SPANS = 200;
const FAINTEST_OPINION = 0.2;
/** Stops at a double quote, so that replacing a passage leaves a JSON string closed. */
const REST_OF_SENTENCE = /^(?:[^\n".!?]|[.!?](?![\s"]|$))*/;
const SENTENCE_REACH = 300;

/** A rule matches the words that give an order away; the order itself runs on to the end of the sentence. */
function withRestOfSentence(text: string, { start, end }: Span): Span {
  if (/[>)\]}]/.test(text.charAt(end - 1))) return { start, end };
  const rest = REST_OF_SENTENCE.exec(text.slice(end, end + SENTENCE_REACH))?.[0] ?? '';
  return { start, end: end + rest.trimEnd().length };
}

function evidenceFor(rule: Rule, text: string, reading: Rewritten, holds: (keyword: string) => boolean): Evidence[] {
  if (rule.engine === 'model') return [];
  const { id, category, weight, keywords } = rule;
  const searched = rule.reads === 'original' ? text : reading.text;
  if (keywords.length > 0 && !keywords.some(rule.reads === 'original' ? (keyword) => text.includes(keyword) : holds))
    return [];
  const search = searchFor(rule);
  const found = (core: Span, passage: Span, isQuoted: boolean): Evidence => ({
    match: { ...passage, rule: id, category },
    core,
    weight,
    isMention: isQuoted,
  });
  const inOriginal = (): Evidence[] => search(text).map((span) => found(span, span, false));
  if (rule.reads === 'original') return inOriginal();
  if (rule.engine === 'native') {
    return search(searched).map((span) => ({
      ...found(
        reading.toOriginal(span),
        reading.toOriginal(withRestOfSentence(searched, span)),
        isMention(searched, span),
      ),
      inReading: span,
    }));
  }
  // People write their own rules with accents and plain spaces, and mean them to count wherever they match.
  const inFolded = search(searched.replaceAll('\n', ' ')).map(reading.toOriginal);
  return [...inFolded.map((span) => found(span, span, false)), ...inOriginal()];
}

/** Past the limit, one last span covers all the remaining matches. */
export function capped(matches: Match[]): Match[] {
  const last = matches[MAX_SPANS - 1];
  if (!last) return matches;
  const end = matches.slice(MAX_SPANS).reduce((furthest, match) => Math.max(furthest, match.end), last.end);
  return [...matches.slice(0, MAX_SPANS - 1), { ...last, end }];
}

function distinct(evidence: Evidence[]): Evidence[] {
  const keyOf = ({ match, inReading }: Evidence): string => `${match.rule} ${match.start} ${inReading?.start}`;
  return [...new Map(evidence.map((item) => [keyOf(item), item])).values()];
}

function inOrder(matches: readonly Match[]): Match[] {
  const unique = new Map(matches.map((match) => [`${match.rule} ${match.start}`, match]));
  return [...unique.values()].sort((a, b) => a.start - b.start);
}

/** Scores a text by the rules that match it and, if one is given, by the model. */
export function scan(text: string, options: ScanOptions): Finding {
  const finding = scanUncapped(text, options);
  return { ...finding, spans: capped(finding.spans) };
}

/** With a span for every match, however many. */
export function scanUncapped(
  text: string,
  { rules, thresholds, model, passages = [], isCleared = () => false }: ScanOptions,
): Finding {
  const reading = readingOf(text);
  const holds = keywordTest(reading.text);
  const found = distinct(rules.flatMap((rule) => evidenceFor(rule, text, reading, holds)));
  found.sort(byPlace);
  const opinions = model ? opinionsOf(text, reading, model, FAINTEST_OPINION) : [];

  const judge = (isLeftOut: (match: Match) => boolean): { score: number; matches: Match[] } => {
    const evidence = corroborated(corroborated(found).filter(({ match }) => !isLeftOut(match)));
    // Wherever the block line is set, the built-in model alone stays under it.
    const suspicions = [
      ...opinions.flatMap((opinion) => suspicionOf(opinion, reading, found, isLeftOut, thresholds.block - 0.01) ?? []),
      ...passages.flatMap((passage) => suspicionOfPassage(passage, found, isLeftOut) ?? []),
    ];
    const shown = suspicions.filter(({ score }) => rounded(score) >= thresholds.warn);
    return {
      score: rounded(suspicions.reduce((most, { score }) => Math.max(most, score), scoreOf(evidence))),
      matches: inOrder([...evidence.map(({ match }) => match), ...shown.flatMap(({ matches }) => matches)]),
    };
  };

  const all = judge(() => false);
  // A person clears the spans that they were shown, so the one that stands for many must clear them all.
  const overflow = all.matches.length > MAX_SPANS ? capped(all.matches).at(-1) : undefined;
  const clearedFrom = overflow && isCleared(overflow) ? overflow.start : Number.POSITIVE_INFINITY;
  const isLeftOut = (match: Match): boolean => match.start >= clearedFrom || isCleared(match);
  const { score, matches } = all.matches.some(isLeftOut) ? judge(isLeftOut) : all;
  return {
    score,
    risk: riskOf(score, thresholds),
    categories: CATEGORIES.filter((category) => matches.some((match) => match.category === category)),
    spans: matches,
  };
}
