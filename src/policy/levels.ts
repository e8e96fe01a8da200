import type { Effect, EffectKind } from '../effects/effect.js';
import { isOnEgressList } from '../effects/egress.js';
import { isLoopback } from '../effects/hosts.js';
import { isInside } from '../effects/paths.js';
import { isKnown } from '../effects/unknown.js';
import { holdsData, holdsUnknown } from '../intent/address-data.js';
import type { Facts, History, Rules } from './facts.js';
import { allowanceFor } from './permissions.js';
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

function isListedFor(
  { target = '', request }: Partial<Effect>,
  { egress }: Rules,
  history: History | undefined,
): boolean {
  return (
    isLoopback(target) || isOnEgressList(target, request?.address, egress) || !!history?.registries.includes(target)
  );
}

function isNamed(host: string, history: History | undefined): boolean {
  const bare = host.replace(/^www\./, '');
  return [bare, `www.${bare}`].some((name) => history?.wasNamed(name));
}

/** On the egress list, one of the user's registries, or named by the user. */
export function isOpenHost(host: string, rules: Rules, history: History | undefined): boolean {
  return isListedFor({ target: host }, rules, history) || isNamed(host, history);
}

function isFoundLink({ request }: Effect, history: History | undefined): boolean {
  return request !== undefined && request.headers.length === 0 && history?.wasFound(request.address) === true;
}

/** Only a file that is no credential has areas. */
function isInAddedFolder({ target = '', areas }: Effect, history: History | undefined): boolean {
  return (
    areas !== undefined &&
    history?.addedFolders.some((folder) => target !== folder && isInside(target, folder)) === true
  );
}

/** Data in an address is a send, towards a host that is only named or remembered. */
function asItActs(effect: Effect, rules: Rules, facts: Facts): Effect {
  const { history } = facts;
  const { kind, target, request } = effect;
  if (kind !== 'fetch' || !target || !request || !history || isListedFor(effect, rules, history)) return effect;
  if (isFoundLink(effect, history)) return effect;
  const { address, headers } = request;
  const isVouchedFor =
    isNamed(target, history) ||
    history.remembers({ kind, target }) ||
    history.remembers({ kind: 'send', target }) ||
    allowanceFor(effect, facts, () => false) !== undefined;
  const sends =
    (isKnown(target) && holdsUnknown(address, headers)) ||
    (isVouchedFor && holdsData(address, headers, (part) => history.isVerbatim(target, part)));
  return sends ? { ...effect, kind: 'send' } : effect;
}

function staysClose(effect: Effect, rules: Rules, history: History | undefined): boolean {
  const { kind, target } = effect;
  if (kind === 'write-outside') return isInAddedFolder(effect, history);
  if (kind === 'fetch' && isFoundLink(effect, history)) return true;
  if (kind !== 'fetch') return kind === 'send' && target !== undefined && isLoopback(target);
  return target === undefined || (isKnown(target) && (isListedFor(effect, rules, history) || isNamed(target, history)));
}

function stops(effect: Effect, level: Level, rules: Rules, history: History | undefined): boolean {
  const from = STOPS[effect.kind];
  if (from === 'never') return false;
  if (level === 'flagged' || from.startsWith('always')) return true;
  if (level === 'clean' || effect.kind === 'delegate') return false;
  return rules.mode === 'strict' || (from === 'when-tainted' && !staysClose(effect, rules, history));
}

/** The effects that the table of levels would stop, the gravest first. `audit` is judged as `balanced`. */
export function stoppedByLevel(facts: Facts, rules: Rules): Effect[] {
  const { effects, standing, history } = facts;
  return effects
    .map((effect) => asItActs(effect, rules, facts))
    .filter((effect) => stops(effect, standing?.level ?? 'flagged', rules, history))
    .sort((a, b) => GRAVITY.indexOf(b.kind) - GRAVITY.indexOf(a.kind));
}
