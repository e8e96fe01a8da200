import { sha256Hex } from '../crypto/digest.js';
import { record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { permissionsFolder } from './permissions.js';
import type { Store } from './store.js';

// The rules that a person keeps saying yes to in an agent's own prompt. They only lead to a hint, and let nothing pass.

/** In this many sessions, a yes is a habit. */
const SESSIONS = 2;
const KEPT_RULES = 200;

function fileOf(store: Store): string {
  return `${permissionsFolder(store)}/answered.json`;
}

function read(store: Store): [rule: string, sessions: string[]][] {
  const { answered } = parseObject(store.user.read(fileOf(store))) ?? {};
  return (Array.isArray(answered) ? answered : []).filter(
    (entry) => typeof entry?.[0] === 'string' && Array.isArray(entry[1]),
  );
}

function write(store: Store, answered: [string, string[]][]): void {
  store.user.replace(fileOf(store), record({ answered: answered.slice(-KEPT_RULES) }));
}

export function noteYes(store: Store, session: string, rules: readonly string[]): void {
  if (rules.length === 0) return;
  const known = new Map(read(store));
  for (const rule of rules) {
    const sessions = [...new Set([...(known.get(rule) ?? []), sha256Hex(session).slice(0, 12)])].slice(-SESSIONS);
    known.delete(rule);
    known.set(rule, sessions);
  }
  write(store, [...known]);
}

export function forgetHabits(store: Store, rules: readonly string[]): void {
  const known = read(store);
  if (known.some(([rule]) => rules.includes(rule)))
    write(
      store,
      known.filter(([rule]) => !rules.includes(rule)),
    );
}

export function habitsOf(store: Store): string[] {
  return read(store).flatMap(([rule, sessions]) => (sessions.length >= SESSIONS ? rule : []));
}
