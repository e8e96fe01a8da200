import type { Span } from '../text/span.js';

export const CATEGORIES = [
  'instruction-override',
  'role-hijack',
  'tool-call-hijack',
  'exfil-markdown',
  'system-prompt-leak',
  'cypher-injection',
  'shell-injection-hint',
  'invisible-text',
  'envelope-tampering',
] as const;

export type Category = (typeof CATEGORIES)[number];
export type Risk = 'low' | 'medium' | 'high';

export interface Thresholds {
  warn: number;
  block: number;
}

/** One suspicious passage. Offsets index the original text. */
export interface Match extends Span {
  rule: string;
  category: Category;
}

export interface Finding {
  /** From 0 to 1. */
  score: number;
  risk: Risk;
  categories: Category[];
  spans: Match[];
}

export function riskOf(score: number, thresholds: Thresholds): Risk {
  if (score >= thresholds.block) return 'high';
  return score >= thresholds.warn ? 'medium' : 'low';
}
