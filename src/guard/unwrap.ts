import { CATEGORIES, type Finding, type Risk, type Thresholds } from '../detect/finding.js';
import { CLOSING_TAG } from '../envelope/format.js';
import { TAG } from '../envelope/tags.js';
import { type Checked, verify } from '../envelope/verify.js';
import { tried } from '../text/outcome.js';
import { replaceSpans } from '../text/span.js';
import { envelopeKeys } from './check-envelopes.js';
import type { Context } from './context.js';

// A hook can be handed envelopes of ours: by the MCP proxy, or by a hook that ran before it.

/** An envelope as a whole string of JSON, which is how agents show structured content. */
const QUOTED = new RegExp(String.raw`(?<!\\)"<${TAG} [^"\\]*(?:\\.[^"\\]*)*"`, 'g');

export interface Unwrapped {
  /** Without the tags of valid envelopes. Any others stay, for the detector to find. */
  text: string;
  headers: Checked['attributes'][];
  /** It is one envelope, and nothing else. */
  isWhole: boolean;
}

export function unwrap(context: Context, given: string): Unwrapped {
  const headers: Unwrapped['headers'] = [];
  if (!given.includes(`<${TAG} `)) return { text: given, headers, isWhole: false };
  const keyFor = envelopeKeys(context);
  let isWhole = false;
  const open = (text: string): string => {
    const valid = (tried(() => verify(text, keyFor)).value ?? []).filter(({ status }) => status === 'valid');
    for (const { attributes } of valid) headers.push(attributes);
    isWhole ||= valid.some(({ start, end }) => end - start === given.length);
    return replaceSpans(text, valid, (envelope) => envelope.slice(envelope.indexOf('\n') + 1, -CLOSING_TAG.length));
  };
  const openQuoted = (literal: string): string => {
    try {
      return JSON.stringify(open(JSON.parse(literal)));
    } catch (error) {
      if (error instanceof SyntaxError) return literal;
      throw error;
    }
  };
  const text = open(given).replace(QUOTED, openQuoted);
  return { text, headers, isWhole };
}

/** What was found before the text was sanitised, as far as its envelopes tell. */
export function sealedAs({ headers }: Unwrapped, { warn, block }: Thresholds): Finding {
  const risk: Risk =
    (['high', 'medium'] as const).find((one) => headers.some((header) => header.risk === one)) ?? 'low';
  const categories = CATEGORIES.filter((name) =>
    headers.some((header) => header.categories?.split(',').includes(name)),
  );
  return { risk, score: { high: block, medium: warn, low: 0 }[risk], categories, spans: [] };
}
