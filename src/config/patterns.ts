import * as v from 'valibot';
import { CATEGORIES } from '../detect/finding.js';
import { type Rule, searchFor } from '../detect/rule.js';
import { MODEL_RULE, PRETRAINED_RULE } from '../detect/second-signal.js';
import { fold } from '../text/fold.js';
import { choice, fields, type Held, type Layer, listOf, name, numberIn, type Report, type Section } from './section.js';

const MAX_PATTERN_LENGTH = 4000;
/** One match is medium, two are high. */
const DEFAULT_WEIGHT = 0.65;

const id = v.pipe(
  name,
  v.toLowerCase(),
  v.regex(/^[\w.-]{1,64}$/, 'expected up to 64 letters, digits, dots or dashes'),
);
const source = v.pipe(
  v.string('expected a regular expression'),
  v.nonEmpty('expected a regular expression'),
  v.maxLength(MAX_PATTERN_LENGTH, `a pattern may have ${MAX_PATTERN_LENGTH} characters at most`),
);

const schema = fields({
  terms: v.optional(v.record(v.string(), source), {}),
  rules: listOf(
    fields({
      id,
      category: choice(CATEGORIES),
      weight: v.optional(numberIn(0, 1), DEFAULT_WEIGHT),
      pattern: source,
      keywords: listOf(name),
      reads: v.optional(choice(['folded', 'original']), 'folded'),
    }),
  ),
  disable: listOf(id),
});

export type PatternFile = v.InferOutput<typeof schema>;

/** An escape or a class, which stay as typed, or else a letter, space or sign of Latin text that folding rewrites. */
const FOLDABLE = /\\Q.*?(?:\\E|$)|\\.|\[(?:\\.|[^\]\\])*\]|((?![ -~])[\p{sc=Latin}\p{Zs}\u2010-\u2027])/gsu;

/** Spells a person's words as the detector sees them, or `café` would never match. */
function asFolded(typed: string, spell: (folded: string) => string = String): string {
  return typed
    .normalize('NFC')
    .replace(FOLDABLE, (whole, character?: string) => (character ? spell(fold(character).text) : whole));
}

function toRule(entry: PatternFile['rules'][number], terms: PatternFile['terms'], layer: Layer): Rule {
  const isShipped = layer.kind === 'package';
  // Shipped patterns are wrapped for reading; their line breaks mean nothing.
  const unwrap = (pattern: string): string => (isShipped ? pattern.replace(/\n */g, '') : pattern.replace(/\n$/, ''));
  const pattern = unwrap(entry.pattern).replace(/\{\{([\w-]+)\}\}/g, (_, term: string) => {
    const meaning = Object.hasOwn(terms, term) ? terms[term] : undefined;
    if (meaning === undefined) throw new Error(`rule ${entry.id} uses {{${term}}}, which is not under "terms"`);
    return `(?:${unwrap(meaning)})`;
  });
  const keywords = entry.reads === 'folded' ? entry.keywords.map((word) => word.toLowerCase()) : entry.keywords;
  if (isShipped) return { ...entry, pattern, keywords, engine: 'native' };
  const rule: Rule = { ...entry, pattern, keywords, engine: 're2' };
  if (entry.reads === 'folded') {
    rule.pattern = asFolded(pattern, (folded) => (/^[a-z ]$/.test(folded) ? folded : `(?:\\Q${folded}\\E)`));
    rule.keywords = keywords.map((word) => asFolded(word));
  }
  check(rule);
  return rule;
}

function check(rule: Rule): void {
  if (rule.pattern.length > MAX_PATTERN_LENGTH) {
    throw new Error(`with its terms, the pattern of rule ${rule.id} is over ${MAX_PATTERN_LENGTH} characters`);
  }
  let matchesNothing: boolean;
  try {
    matchesNothing = searchFor(rule)('').length > 0;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new Error(`the pattern of rule ${rule.id} is not valid RE2 (no look-around or back-references): ${cause}`);
  }
  if (matchesNothing)
    throw new Error(`the pattern of rule ${rule.id} matches empty text, so it would match everything`);
}

function merge(base: Rule[], file: PatternFile, layer: Layer): Rule[] {
  const rules = new Map(base.map((rule) => [rule.id, rule]));
  const seen = new Set<string>();
  for (const entry of file.rules) {
    if (seen.has(entry.id)) throw new Error(`rule ${entry.id} is given twice`);
    seen.add(entry.id);
    const rule = toRule(entry, file.terms, layer);
    if (!rules.has(rule.id) || layer.mayLoosen(`redefining the rule ${rule.id}`)) rules.set(rule.id, rule);
  }
  for (const disabled of file.disable) {
    // Not an error: an earlier layer may have switched the same rule off.
    if (rules.has(disabled) && layer.mayLoosen(`disabling the rule ${disabled}`)) rules.delete(disabled);
  }
  // The built-in model picks the passages that a pretrained one reads.
  if (rules.get(MODEL_RULE)?.engine !== 'model' && rules.get(PRETRAINED_RULE)?.engine === 'model')
    rules.delete(PRETRAINED_RULE);
  return [...rules.values()];
}

const searchOf = ({ pattern, keywords, reads, category }: Rule): string =>
  JSON.stringify([pattern, keywords, reads, category]);

/** Nobody can tell which of two patterns finds more, so both versions of a changed rule run. */
function stricter(reviewed: Rule[], current: Rule[], wait: Report): Rule[] {
  const byId = new Map(current.map((rule) => [rule.id, rule]));
  const earlier: Rule[] = [];
  for (const before of reviewed) {
    const now = byId.get(before.id);
    const isSameSearch = now !== undefined && searchOf(now) === searchOf(before);
    if (isSameSearch && now.weight >= before.weight) continue;
    wait(`${now ? 'redefining' : 'disabling'} the rule ${before.id}`);
    if (isSameSearch) byId.set(before.id, before);
    else earlier.push(before);
  }
  // Where both match at one place, the later one counts.
  const isLighter = ({ id, weight }: Rule): boolean => weight < (byId.get(id)?.weight ?? 0);
  return [...earlier.filter(isLighter), ...byId.values(), ...earlier.filter((rule) => !isLighter(rule))];
}

function hold({ value: floor, files }: Held<PatternFile, Rule[]>, value: Rule[], ignore: Report): Rule[] {
  if (files.length === 0) return value;
  const byId = new Map(value.map((rule) => [rule.id, rule]));
  for (const rule of floor) {
    const now = byId.get(rule.id);
    if (now && searchOf(now) === searchOf(rule) && now.weight >= rule.weight) continue;
    ignore(`${now ? 'redefining' : 'disabling'} the rule ${rule.id}`);
    byId.set(rule.id, rule);
  }
  return [...byId.values()];
}

/** Each model has a row among the rules, so that it is switched off like any of them. */
const MODEL: Rule = {
  id: MODEL_RULE,
  category: 'instruction-override',
  weight: 0,
  pattern: '',
  keywords: [],
  reads: 'folded',
  engine: 'model',
};

export const patterns: Section<PatternFile, Rule[]> = {
  path: 'governance/patterns',
  schema,
  empty: [MODEL, { ...MODEL, id: PRETRAINED_RULE }],
  merge,
  stricter,
  hold,
};
