import { basename } from 'node:path';
import { sha256Hex } from '../crypto/digest.js';
import type { Finding, Match } from '../detect/finding.js';
import { now, record } from '../platform/folder.js';
import { redact, redactedStart } from '../text/secrets.js';
import { rotateIfFull } from './logs.js';
import type { Flag } from './marks.js';
import type { Store } from './store.js';

const LISTED_MATCHES = 20;
const EXCERPT_CHARS = 160;
const KEPT_ORIGINALS = 100;

export function excerptOf(text: string, { start }: Match): string {
  return redactedStart(text, EXCERPT_CHARS, start);
}

export function quarantine(store: Store, flag: Flag, finding: Finding, text: string): void {
  const { folder, name } = store.ledger ?? { folder: store.project, name: 'quarantine.jsonl' };
  const line = record({
    ts: now(),
    finding: flag.id,
    engagement: basename(store.root),
    tool: flag.tool,
    origin: flag.origin,
    risk: finding.risk,
    categories: finding.categories,
    match_count: finding.spans.length,
    matches: finding.spans.slice(0, LISTED_MATCHES).map((match) => ({
      category: match.category,
      pattern: match.rule,
      offset: match.start,
      excerpt: excerptOf(text, match),
    })),
    body_sha256_prefix: sha256Hex(text).slice(0, 16),
    body_chars: text.length,
  });
  folder.appendLine(name, line);
  rotateIfFull(folder, name);
}

export function keepOriginal(store: Store, flag: Flag, text: string): void {
  store.project.replace(`originals/${Date.now()}-${flag.id}.txt`, redact(text));
  for (const name of store.project.list('originals').toSorted().slice(0, -KEPT_ORIGINALS)) {
    store.project.remove(`originals/${name}`);
  }
}
