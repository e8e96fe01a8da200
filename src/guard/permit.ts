import { type Permission, ruleText } from '../policy/rule.js';
import { closeClaim, listClaims } from '../state/claims.js';
import { logEvent } from '../state/events.js';
import { forgetHabits, habitsOf } from '../state/habits.js';
import {
  addPermissions,
  type Change,
  removePermissions,
  type StoredPermission,
  storedPermissions,
} from '../state/permissions.js';
import type { Store } from '../state/store.js';
import type { Context } from './context.js';
import { withLockOn } from './rotate-key.js';

export interface PersonsChange extends Change {
  approver: string;
}

export function logPermissions(
  store: Store,
  event: 'added' | 'removed',
  change: Omit<PersonsChange, 'reach'>,
  more: object,
): void {
  const { answer, rules, approver, signer } = change;
  logEvent(store, `permission-${event}`, {
    answer,
    rules: rules.map(ruleText),
    approver,
    operator: signer?.id,
    ...more,
  });
}

/** Every standing answer that counts here, the strongest first. */
export function permissionsInForce({ store, config }: Context): (Permission | StoredPermission)[] {
  const stored = [...storedPermissions(store, 'restricting'), ...storedPermissions(store, 'allowing')];
  const all = [...config.permissions, ...stored.filter((permission) => permission.counts())];
  return ['deny', 'ask', 'allow'].flatMap((answer) => all.filter((permission) => permission.answer === answer));
}

/** The rules that the person keeps saying yes to, and that no permission settles yet. */
export function openHabits(context: Context): string[] {
  const habits = habitsOf(context.store);
  const settled = habits.length > 0 ? permissionsInForce(context).map(({ rule }) => ruleText(rule)) : [];
  return habits.filter((rule) => !settled.includes(rule));
}

/** `spared` is a claim that has an approval of its own waiting. */
export function permit(store: Store, change: PersonsChange, expiresAt?: string, spared?: string): void {
  withLockOn(store.user, () => addPermissions(store, change, expiresAt));
  logPermissions(store, 'added', change, { for: change.reach, expires_at: expiresAt });
  const texts = change.rules.map(ruleText);
  if (change.answer !== 'allow') {
    // One remote or path has many names, so no hint of that kind is kept that might contradict the new rule.
    const isOfKind = (habit: string): boolean => change.rules.some(({ kind }) => habit.split(' ')[0] === kind);
    forgetHabits(store, habitsOf(store).filter(isOfKind));
    return;
  }
  forgetHabits(store, texts);
  for (const { id, always } of listClaims(store))
    if (id !== spared && always?.is_whole && always.rules.every((rule) => texts.includes(rule))) closeClaim(store, id);
}

/** False if there was no such rule. */
export function revoke(store: Store, change: PersonsChange): boolean {
  const wasThere = withLockOn(store.user, () => removePermissions(store, change));
  if (wasThere) logPermissions(store, 'removed', change, { for: change.reach });
  return wasThere;
}
