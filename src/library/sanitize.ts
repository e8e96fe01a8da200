import type { Finding } from '../detect/finding.js';
import { escapeDelimiters } from '../envelope/delimiters.js';
import { escapeMarkers } from '../envelope/plain.js';
import { escapeTags } from '../envelope/tags.js';
import { findingSpan } from '../telemetry/spans.js';
import { disarm } from '../text/disarm.js';
import { normalise } from '../text/normalise.js';
import { BLOCKED } from '../text/placeholders.js';
import { replaceSpans } from '../text/span.js';
import { truncate } from '../text/truncate.js';
import { checkText, detectorFor, reported, type ScanOptions } from './detection.js';
import { checked } from './options.js';
import { suspectsIn } from './suspects.js';
import { callersObserver } from './tracing.js';

const LIMITS = { message: 4000, embed: 2000, name: 100, filename: 255, bulk: 200_000 } as const;
const TREATMENTS = { user: 'light', subagent: 'normalise', stranger: 'full', scheduled: 'full' } as const;
/** Below this, a notice would crowd out the text. */
const ROOM_FOR_NOTICE = 500;

export interface SanitizeOptions extends ScanOptions {
  /** Who the text comes from. Default: `stranger`. */
  source?: keyof typeof TREATMENTS;
  /** A stranger whose `sender` is among `trustedSenders` is treated as the user. */
  sender?: string | undefined;
  trustedSenders?: readonly string[];
  /** Default: `message`. */
  kind?: keyof typeof LIMITS;
  /** In place of the kind's own limit. */
  limit?: number;
  /** Markers of your own prompt, which the text must not be able to imitate. */
  delimiters?: readonly string[];
}

/** The finding is about the text as it came, whoever sent it. */
export interface Sanitized extends Finding {
  text: string;
  truncated: boolean;
}

function lookUp<Table extends object>(table: Table, key: keyof Table, what: string): Table[keyof Table] {
  if (Object.hasOwn(table, key)) return table[key];
  throw new RangeError(`unknown ${what} ${JSON.stringify(key)}; use one of ${Object.keys(table).join(', ')}`);
}

function cut(text: string, limit: number): string {
  if (limit >= ROOM_FOR_NOTICE || text.length <= limit) return truncate(text, limit);
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The one door for outside messages: normalises, escapes delimiters, replaces matches, and truncates last. */
export function sanitize(text: string, given: SanitizeOptions = {}): Sanitized {
  const options = checked(given);
  const { source = 'stranger', kind = 'message', sender, trustedSenders = [], delimiters = [] } = options;
  // An empty setting, split at commas, lists the empty name.
  const isListed = source === 'stranger' && sender && trustedSenders.includes(sender);
  const treatment = lookUp(TREATMENTS, isListed ? 'user' : source, 'source');
  const usual = lookUp(LIMITS, kind, 'kind');
  const { limit = usual } = options;
  if (!Number.isInteger(limit) || limit < 1) throw new RangeError('limit must be a whole number above 0');

  const observe = callersObserver();
  checkText(text);
  const detector = detectorFor(options);
  // The scan comes first, because normalising drops the hidden characters that it reads.
  const { found, passages } =
    treatment === 'full' ? suspectsIn(text, detector) : { found: detector(text), passages: [] };
  const finding = reported(text, found, options, source);
  let result = normalise(replaceSpans(text, passages, () => BLOCKED));
  observe?.(findingSpan(finding, source));
  if (kind === 'name' || kind === 'filename') result = result.replace(/[\s\u0085]+/g, ' ').trim();
  if (kind === 'filename') result = result.replace(/[/\\]|^\.{1,2}$/g, '_');
  if (treatment === 'full') result = disarm(result);
  if (treatment !== 'normalise') result = escapeDelimiters(escapeMarkers(escapeTags(result)), delimiters);
  return { ...finding, text: cut(result, limit), truncated: result.length > limit };
}
