import { digest } from '../crypto/digest.js';
import { now, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import type { Store } from './store.js';

const COMPARED_CHARS = 200;

/** Text that a model wrote and that may come back as a prompt, in its own conversation or in another. */
export interface ModelPrompt {
  session: string;
  isScheduled: boolean;
}

function fileOf(store: Store, text: string): string {
  const start = text
    .slice(0, 4 * COMPARED_CHARS)
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, COMPARED_CHARS);
  return `prompts/${digest('devops/prompt/v1', [store.repository, start])}`;
}

export function noteModelPrompt(store: Store, text: string, { session, isScheduled }: ModelPrompt): void {
  store.user.replace(fileOf(store, text), record({ ts: now(), session, scheduled: isScheduled }));
}

/** Agents may put a heading of their own before the text, or a note after it. */
export function findModelPrompt(store: Store, prompt: string): ModelPrompt | undefined {
  const paragraphs = prompt.slice(0, 4000).split(/\r?\n\r?\n/);
  const readings = [0, 1].flatMap((start) => [undefined, -1].map((end) => paragraphs.slice(start, end).join('\n\n')));
  for (const reading of new Set(readings.filter(Boolean))) {
    const stored = parseObject(store.user.read(fileOf(store, reading)));
    if (stored) return { session: String(stored.session), isScheduled: stored.scheduled === true };
  }
  return undefined;
}
