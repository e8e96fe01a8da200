import { logEvent } from '../state/events.js';
import { noteModelPrompt } from '../state/model-prompts.js';
import { tried } from '../text/outcome.js';
import { findSensitive } from '../text/personal.js';
import type { SessionContext } from './context.js';
import type { ReplyEvent } from './events.js';
import type { Remarks } from './remarks.js';

/** Tells the person what kinds of secret or personal data the agent's final reply holds, without repeating any. */
export function scanReply({ text, plan }: ReplyEvent, { store, session }: SessionContext): Remarks {
  if (plan) tried(() => noteModelPrompt(store, plan, { session: session.id, isScheduled: false }));
  const counts = new Map<string, number>();
  for (const { kind } of findSensitive(text)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  if (counts.size === 0) return {};
  tried(() => logEvent(store, 'sensitive-reply', { session: session.id, found: Object.fromEntries(counts) }));
  const listed = [...counts].map(([kind, count]) => `${kind} (${count})`).join(', ');
  return {
    notice: `devops: the agent's reply holds secrets or personal data: ${listed}. Check it before you share it.`,
  };
}
