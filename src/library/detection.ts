import { modelAmong } from '../config/model.js';
import { patterns } from '../config/patterns.js';
import type { Category, Finding, Thresholds } from '../detect/finding.js';
import type { Rule } from '../detect/rule.js';
import { scan as scanWith } from '../detect/scan.js';
import { MAX_SCAN_CHARS } from '../guard/examine.js';
import { excerptOf } from '../state/quarantine.js';
import { findingSpan } from '../telemetry/spans.js';
import { checked, parsed } from './options.js';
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
  const caller = {
    kind: 'user',
    file: 'options',
    isTrusted: true,
    ignore: (): false => false,
    mayLoosen: () => true,
    isOwn: () => true,
  } as const;
  return patterns.merge(shippedConfig().patterns, parsed(patterns.schema, { rules, disable }, 'patterns'), caller);
}

function thresholdsFor(given: Partial<Thresholds> = {}): Thresholds {
  const shipped = shippedConfig().thresholds[2];
  const { block = shipped.block, warn = Math.min(shipped.warn, block) } = given;
  if (!(warn > 0 && warn <= block && block <= 1)) throw new RangeError('thresholds need 0 < warn <= block <= 1');
  return { warn, block };
}

export function detect(text: string, options: ScanOptions, source?: string): Finding {
  checkText(text);
  const rules = rulesFor(options);
  const finding = scanWith(text, {
    rules,
    model: modelAmong(rules),
    thresholds: thresholdsFor(options.thresholds),
  });
  for (const match of options.onDetection ? finding.spans : []) {
    options.onDetection?.({ source, rule: match.rule, category: match.category, excerpt: excerptOf(text, match) });
  }
  return finding;
}

/** Scores a text for prompt injection, and says where the suspicious passages are. */
export function scan(text: string, options: ScanOptions = {}): Finding {
  const observe = callersObserver();
  const finding = detect(text, checked(options));
  observe?.(findingSpan(finding));
  return finding;
}
