import { logEvent } from '../state/events.js';
import { findSensitive } from '../text/personal.js';
import { attempt, type Context } from './context.js';
import type { Remarks } from './inspect-output.js';

/** Tells the person what kinds of secret or personal data the agent's final reply holds, without repeating any. */
export function scanReply(context: Context, reply: string): Remarks {
  const counts = new Map<string, number>();
  for (const { kind } of findSensitive(reply)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  if (counts.size === 0) return {};
  attempt(context, () =>
    logEvent(context.store, 'sensitive-reply', { session: context.session?.id, found: Object.fromEntries(counts) }),
  );
  const listed = [...counts].map(([kind, count]) => `${kind} (${count})`).join(', ');
  return {
    notice: `devops: the agent's reply holds secrets or personal data: ${listed}. Check it before you share it.`,
  };
}
