import { findSecrets } from '../text/secrets.js';
import type { Effect } from './effect.js';
import { isLoopback } from './hosts.js';
import { SECRET } from './unknown.js';

function leavesMachine({ kind, target }: Effect): boolean {
  if (kind === 'fetch') return target !== undefined && !isLoopback(target);
  if (kind === 'send') return target === undefined || !isLoopback(target);
  return ['search', 'post', 'pull-request', 'push', 'force-push', 'publish', 'unknown-tool'].includes(kind);
}

/** `carried` is the text that goes along with these effects. It is searched only if one of them leaves the machine. */
export function secretsLeaving(effects: readonly Effect[], carried: readonly string[]): Effect[] {
  const exit = effects.find(leavesMachine);
  if (!exit) return [];
  const text = carried.join(' ');
  return text.includes(SECRET) || findSecrets(text).length > 0
    ? [{ kind: 'send-secret', via: exit.via, target: exit.target }]
    : [];
}
