import type { Effect, EffectKind } from '../effects/effect.js';
import { isListed, isLoopback } from '../effects/hosts.js';
import { isKnown } from '../effects/unknown.js';
import type { Facts, History, Rules } from './facts.js';
import type { Level } from './verdict.js';

/** From when an effect stops, in `balanced`. Later rows are the graver, and are named first. */
const STOPS = {
  read: 'never',
  write: 'when-flagged',
  exec: 'when-flagged',
  search: 'when-flagged',
  delegate: 'when-flagged',
  fetch: 'when-tainted',
  send: 'when-tainted',
  push: 'when-tainted',
  post: 'when-tainted',
  'pull-request': 'when-tainted',
  'db-mutate': 'when-tainted',
  'unknown-tool': 'when-tainted',
  'read-credentials': 'when-tainted',
  'write-outside': 'when-tainted',
  'write-lasting': 'when-tainted',
  schedule: 'when-tainted',
  install: 'when-tainted',
  destroy: 'when-tainted',
  'force-push': 'when-tainted',
  merge: 'when-tainted',
  publish: 'when-tainted',
  deploy: 'when-tainted',
  'pipe-to-shell': 'when-tainted',
  unresolved: 'when-tainted',
  'send-secret': 'always-asks',
  'leave-sandbox': 'always-asks',
  'too-complex': 'always-held',
  'change-guard-settings': 'always-held',
  tamper: 'always-held',
} as const satisfies Record<EffectKind, string>;

const GRAVITY = Object.keys(STOPS);

export const isAlwaysHeld = ({ kind }: Effect): boolean => STOPS[kind] === 'always-held';
export const alwaysAsks = ({ kind }: Effect): boolean => STOPS[kind] === 'always-asks';

/** On the egress list, one of the user's registries, or named by the user. */
export function isOpenHost(host: string, { egress }: Rules, history: History | undefined): boolean {
  if (isListed(host, egress) || history?.registries.includes(host)) return true;
  const bare = host.replace(/^www\./, '');
  return [bare, `www.${bare}`].some((name) => history?.wasNamed(name));
}

function staysClose({ kind, target }: Effect, rules: Rules, history: History | undefined): boolean {
  if (kind !== 'fetch') return kind === 'send' && target !== undefined && isLoopback(target);
  return target === undefined || (isKnown(target) && (isLoopback(target) || isOpenHost(target, rules, history)));
}

function stops(effect: Effect, level: Level, rules: Rules, history: History | undefined): boolean {
  const from = STOPS[effect.kind];
  if (from === 'never') return false;
  if (level === 'flagged' || from.startsWith('always')) return true;
  if (level === 'clean' || effect.kind === 'delegate') return false;
  return rules.mode === 'strict' || (from === 'when-tainted' && !staysClose(effect, rules, history));
}

/** The effects that the table of levels would stop, the gravest first. `audit` is judged as `balanced`. */
export function stoppedByLevel({ effects, standing, history }: Facts, rules: Rules): Effect[] {
  return effects
    .filter((effect) => stops(effect, standing?.level ?? 'flagged', rules, history))
    .sort((a, b) => GRAVITY.indexOf(b.kind) - GRAVITY.indexOf(a.kind));
}
