import type { Effect } from '../effects/effect.js';
import { isKnown } from '../effects/unknown.js';
import type { Planted } from '../intent/exposure.js';
import { ALL_BRANCHES, DEFAULT_BRANCH, TAGS } from '../intent/push-targets.js';
import type { Wishes } from '../intent/request.js';
import type { Facts, History, Rules } from './facts.js';
import { isOpenHost } from './levels.js';
import { isFileNamed } from './named-files.js';
import { allowanceFor, isAllowedRecipient } from './permissions.js';
import type { Permission } from './rule.js';
import { domainOf, narrowScopeOf, recipientsIn, type Scope, scopesCovering } from './scopes.js';
import { type Stranger, strangerIn } from './strangers.js';

const FOLLOW_UP_PULL_REQUEST: Scope = { kind: 'follow-up', target: 'pull request' };

export interface Coverage {
  uncovered: Effect[];
  /** An order that is acted on is a yes. These are remembered if the call runs, and only then. */
  earned: Scope[];
  /** The permissions that cover the rest. */
  allowances: Permission[];
  planted?: Planted;
  stranger?: Stranger;
}

/** Whether the latest prompt names this very file, package or tool, with the verb that goes with it. */
function isNamedIn(orders: readonly string[], effect: Effect, places: Facts['places']): boolean {
  const { kind, target = '' } = effect;
  const name = target.toLowerCase();
  if (kind === 'install') return orders.includes(`install ${name}`);
  if (kind === 'unknown-tool')
    return orders.includes(`use ${name}`) || orders.includes(`use ${name.replace(/^mcp__.+?__/, '')}`);
  return orders.some(
    (order) => order.startsWith('change ') && isFileNamed(order.slice('change '.length), effect, places),
  );
}

/** A plain push goes without saying. Tags, or other work put onto the default branch, do not. */
function isSaid({ pushes, branch }: Effect, { pushTargets }: Wishes): boolean {
  if (pushes === 'tags') return pushTargets.includes(TAGS);
  if (pushes === 'all') return pushTargets.includes(ALL_BRANCHES);
  if (pushes !== 'onto-default') return true;
  return branch !== undefined && (pushTargets.includes(branch.toLowerCase()) || pushTargets.includes(DEFAULT_BRANCH));
}

/** What acting on the user's order earns, or undefined if they gave none for this effect. */
function ordered(effect: Effect, { places }: Facts, history: History): Scope[] | undefined {
  const { kind, target = '', isKnownRemote, pushes } = effect;
  const { push, pullRequest, orders } = history.wishes;
  if (isNamedIn(orders, effect, places)) return [narrowScopeOf(effect) ?? []].flat();
  if (kind !== 'push' && kind !== 'pull-request') return undefined;
  if (!isKnownRemote && !history.wasNamed(target.replace(/#.*/, ''))) return undefined;
  const earned = pullRequest ? [FOLLOW_UP_PULL_REQUEST] : [];
  if (kind === 'pull-request')
    return pullRequest || (target === '#this-branch' && history.remembers(FOLLOW_UP_PULL_REQUEST)) ? earned : undefined;
  // Follow-ups may go the same way, but not onto the default branch.
  const followUp: Scope = { kind: 'follow-up', target };
  if (push) return isSaid(effect, history.wishes) ? [...earned, followUp] : undefined;
  return !pushes && history.remembers(followUp) ? earned : undefined;
}

/** Each way that content could have spelled an effect's target. */
function spellings({ kind, repository, target: named }: Effect): string[] {
  const target = repository ?? named;
  if (target === undefined || !isKnown(target) || target.startsWith('/') || kind === 'unknown-tool') return [];
  const name = target.toLowerCase().replace(/#.*/, '');
  return name ? [name, name.replace(/^[^/]+\.[^/]+\//, ''), name.replace(/\/.*/, '')] : [];
}

/** Which of the stopped effects the user has just asked for or already said yes to. */
export function coverageOf(stopped: readonly Effect[], facts: Facts, rules: Rules): Coverage {
  const { history } = facts;
  if (!history) return { uncovered: [...stopped], earned: [], allowances: [] };
  const isRecipient = (target: string): boolean =>
    history.remembers({ kind: 'recipient', target }) || isAllowedRecipient(target, facts);
  const isVouchedFor = (address: string): boolean =>
    history.wasNamed(address) ||
    isRecipient(address) ||
    history.remotes.some((remote) => `/${remote}/`.includes(`/${address}/`));
  const strangers = recipientsIn(facts.call, stopped).filter((address) => !isVouchedFor(address));
  const plantedRecipient = history.firstSeen(strangers);
  // Content can spell an e-mail address in ways that no pattern finds, so one at a new domain counts as planted.
  const isNewDomain = !strangers.flatMap(domainOf).every(isRecipient);
  const noShortcut = plantedRecipient || isNewDomain || stopped.some(({ kind }) => kind === 'send-secret');

  const plantedIn = (effects: readonly Effect[]): Planted | undefined =>
    history.firstSeen(
      effects.flatMap(spellings).filter((address) => !isVouchedFor(address) && !isOpenHost(address, rules, history)),
    );

  const cover = (effect: Effect): { earned?: Scope[]; allowance?: Permission } | undefined => {
    if (noShortcut || (history.isPushForbidden && /^(?:push|pull-request)$/.test(effect.kind))) return undefined;
    if (strangerIn(effect, facts)) return undefined;
    const { targets = [], isContained } = effect.declared ?? {};
    if ((targets.length > 0 || isContained) && rules.mode !== 'strict') return {};
    const allowance = allowanceFor(effect, facts, () => plantedIn([effect]) !== undefined);
    if (allowance) return { allowance };
    const earned = rules.mode === 'strict' ? undefined : ordered(effect, facts, history);
    return earned || scopesCovering(effect).some(history.remembers) ? { earned } : undefined;
  };
  const covers = stopped.map(cover);
  const uncovered = stopped.filter((_, index) => !covers[index]);
  return {
    uncovered,
    earned: covers.flatMap((found) => found?.earned ?? []),
    allowances: [...new Set(covers.flatMap((found) => found?.allowance ?? []))],
    planted: plantedRecipient ?? plantedIn(uncovered),
    stranger: uncovered.map((effect) => strangerIn(effect, facts)).find(Boolean),
  };
}
