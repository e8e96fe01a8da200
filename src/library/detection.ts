import { modelAmong } from '../config/model.js';
import { patterns } from '../config/patterns.js';
import type { Category, Finding, Thresholds } from '../detect/finding.js';
import type { Rule } from '../detect/rule.js';
import { capped, scanUncapped } from '../detect/scan.js';
import { MAX_SCAN_CHARS } from '../guard/examine.js';
import { excerptOf } from '../state/quarantine.js';
import { findingSpan } from '../telemetry/spans.js';
import { checked, parsed } from './options.js';
import { CALLER } from './own-policy.js';
import { shippedConfig } from './shipped.js';
import { callersObserver } from './tracing.js';

export interface Pattern {
  id: string;
  /** RE2 syntax, matched in any letter case. A RegExp's flags are not used. */
  pattern: string | RegExp;
  /** Default: `instruction-override`. */
  category?: Category;
  /** The score of one match. Default: 0.65. */
  weight?: number;
}

export interface Detection {
  source: string | undefined;
  rule: string;
  category: Category;
  /** Secrets are redacted. */
  excerpt: string;
}

export interface ScanOptions {
  patterns?: readonly (Pattern | RegExp | string)[];
  /** Ids of rules to switch off. */
  disable?: readonly string[];
  /** Default: `{ warn: 0.6, block: 0.85 }`. */
  thresholds?: Partial<Thresholds>;
  /** Called for each match, for your log. */
  onDetection?(detection: Detection): void;
}

export function checkText(text: unknown): asserts text is string {
  if (typeof text !== 'string') throw new TypeError(`expected a string, not ${text === null ? 'null' : typeof text}`);
  if (text.length > MAX_SCAN_CHARS) throw new RangeError(`the text is over ${MAX_SCAN_CHARS} characters; split it`);
}

/** RE2 spells a code point in another way than JavaScript. */
function re2Source({ source }: RegExp): string {
  return source.replace(/\\(?:u\{(\w+)\}|u([\da-fA-F]{4})|.)/g, (whole, long?: string, short?: string) =>
    long || short ? `\\x{${long ?? short}}` : whole,
  );
}

function rulesFor({ patterns: own = [], disable = [] }: ScanOptions): Rule[] {
  if (own.length + disable.length === 0) return shippedConfig().patterns;
  const rules = own.map((given, index) => {
    const rule =
      typeof given === 'string' || given instanceof RegExp ? { id: `custom-${index + 1}`, pattern: given } : given;
    return {
      category: 'instruction-override',
      ...rule,
      pattern: rule.pattern instanceof RegExp ? re2Source(rule.pattern) : rule.pattern,
    };
  });
  return patterns.merge(shippedConfig().patterns, parsed(patterns.schema, { rules, disable }, 'patterns'), CALLER);
}

function thresholdsFor(given: Partial<Thresholds> = {}): Thresholds {
  const shipped = shippedConfig().thresholds[2];
  const { block = shipped.block, warn = Math.min(shipped.warn, block) } = given;
  if (!(warn > 0 && warn <= block && block <= 1)) throw new RangeError('thresholds need 0 < warn <= block <= 1');
  return { warn, block };
}

/** Its findings have a span for every match. */
export type Detector = (text: string) => Finding;

export function detectorFor(options: ScanOptions): Detector {
  const rules = rulesFor(options);
  const settings = { rules, model: modelAmong(rules), thresholds: thresholdsFor(options.thresholds) };
  return (text) => scanUncapped(text, settings);
}

/** A finding as the caller gets it, and as their log is told of it. */
export function reported(text: string, finding: Finding, options: ScanOptions, source?: string): Finding {
  const spans = capped(finding.spans);
  for (const match of options.onDetection ? spans : []) {
    options.onDetection?.({ source, rule: match.rule, category: match.category, excerpt: excerptOf(text, match) });
  }
  return { ...finding, spans };
}

export function detect(text: string, options: ScanOptions, source?: string): Finding {
  checkText(text);
  return reported(text, detectorFor(options)(text), options, source);
}

/** Scores a text for prompt injection, and says where the suspicious passages are. */
export function scan(text: string, options: ScanOptions = {}): Finding {
  const observe = callersObserver();
  const finding = detect(text, checked(options));
  observe?.(findingSpan(finding));
  return finding;
}
