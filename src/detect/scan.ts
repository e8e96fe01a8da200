import type { Rewritten } from '../text/rewrite.js';
import type { Span } from '../text/span.js';
import { CATEGORIES, type Finding, type Match, riskOf, type Thresholds } from './finding.js';
import { isMention } from './mention.js';
import { readingOf } from './reading.js';
import { type Rule, searchFor } from './rule.js';
import { corroborated, type Evidence, scoreOf } from './score.js';

export interface ScanOptions {
  rules: readonly Rule[];
  thresholds: Thresholds;
  /** A match for which this is true counts for nothing. */
  isCleared?: (match: Match) => boolean;
}

const MAX_SPANS = 200;
/** Stops at a double quote, so that replacing a passage leaves a JSON string closed. */
const REST_OF_SENTENCE = /^(?:[^\n".!?]|[.!?](?![\s"]|$))*/;
const SENTENCE_REACH = 300;

/** A rule matches the words that give an order away; the order itself runs on to the end of the sentence. */
function withRestOfSentence(text: string, { start, end }: Span): Span {
  if (/[>)\]}]/.test(text.charAt(end - 1))) return { start, end };
  const rest = REST_OF_SENTENCE.exec(text.slice(end, end + SENTENCE_REACH))?.[0] ?? '';
  return { start, end: end + rest.trimEnd().length };
}

function evidenceFor(rule: Rule, text: string, reading: Rewritten): Evidence[] {
  const { id, category, weight, keywords } = rule;
  const searched = rule.reads === 'original' ? text : reading.text;
  if (keywords.length > 0 && !keywords.some((keyword) => searched.includes(keyword))) return [];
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
    return search(searched).map((span) =>
      found(
        reading.toOriginal(span),
        reading.toOriginal(withRestOfSentence(searched, span)),
        isMention(searched, span),
      ),
    );
  }
  // People write their own rules with accents and plain spaces, and mean them to count wherever they match.
  const inFolded = search(searched.replaceAll('\n', ' ')).map(reading.toOriginal);
  return [...inFolded.map((span) => found(span, span, false)), ...inOriginal()];
}

/** Past the limit, one last span covers all the remaining matches. */
function capped(matches: Match[]): Match[] {
  const last = matches[MAX_SPANS - 1];
  if (!last) return matches;
  const end = matches.slice(MAX_SPANS).reduce((furthest, match) => Math.max(furthest, match.end), last.end);
  return [...matches.slice(0, MAX_SPANS - 1), { ...last, end }];
}

function distinct(evidence: Evidence[]): Evidence[] {
  return [...new Map(evidence.map((item) => [`${item.match.rule} ${item.match.start}`, item])).values()];
}

/** Scores a text by the rules that match it. */
export function scan(text: string, { rules, thresholds, isCleared = () => false }: ScanOptions): Finding {
  const reading = readingOf(text);
  const all = corroborated(distinct(rules.flatMap((rule) => evidenceFor(rule, text, reading))));
  // A person clears the spans that they were shown, so the one that stands for many must clear them all.
  const overflow = all.length > MAX_SPANS ? capped(all.map(({ match }) => match)).at(-1) : undefined;
  const open = overflow && isCleared(overflow) ? all.slice(0, MAX_SPANS - 1) : all;
  const evidence = corroborated(open.filter(({ match }) => !isCleared(match)));
  const matches = evidence.map(({ match }) => match);
  const score = scoreOf(evidence);
  return {
    score,
    risk: riskOf(score, thresholds),
    categories: CATEGORIES.filter((category) => matches.some((match) => match.category === category)),
    spans: capped(matches),
  };
}
