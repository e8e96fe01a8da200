import type { Effect, ToolCall } from '../effects/effect.js';
import { isListed } from '../effects/hosts.js';
import { isInWorkspace } from '../effects/paths.js';
import { remotesOf } from '../effects/remotes.js';
import { isKnown } from '../effects/unknown.js';
import { recipientsOf } from '../intent/addresses.js';
import { scopeOf } from '../policy/judge.js';
import type { Exposure } from '../state/marks.js';
import { Recall } from '../state/recall.js';
import type { Context, SessionContext } from './context.js';

const OPENS_PULL_REQUEST = /(?:create|open)[_-]?(?:pull|merge)[_-]?request$/i;

/** Remembered from "don't push" until the user asks for a push again. It outweighs an earlier yes. */
export const NO_PUSH = 'no push';

const FOLLOW_UP_PULL_REQUEST = 'follow-up pull request';

export interface Remaining {
  stopped: Effect[];
  /** A target of the call that came from untrusted content. */
  planted?: { address: string; from: Exposure };
}

export function isOpenHost({ config, machine, session }: Context, host: string): boolean {
  if (isListed(host, config.egress) || machine.registryHosts().includes(host)) return true;
  const bare = host.replace(/^www\./, '');
  return session !== undefined && [bare, `www.${bare}`].some((name) => new Recall(session).wasNamed(name));
}

function recipients(call: ToolCall, stopped: readonly Effect[]): string[] {
  return stopped.some(({ kind }) => kind === 'unknown-tool') ? recipientsOf(call.input) : [];
}

/** All that a yes to these effects is remembered for. */
export function scopesOf(call: ToolCall, stopped: readonly Effect[]): string[] {
  const scopes = stopped.flatMap((effect) => {
    const scope = scopeOf(effect);
    return scope === undefined ? [] : effect.kind === 'send' ? [scope, `fetch ${effect.target}`] : [scope];
  });
  const isRememberable = !stopped.some(({ kind }) => kind === 'send-secret' || kind === 'leave-sandbox');
  const addressed = recipients(call, stopped).flatMap((address) => [address, ...domainOf(address)]);
  return isRememberable ? [...new Set([...scopes, ...addressed.map((address) => `recipient ${address}`)])] : [];
}

function domainOf(address: string): string[] {
  return /^[^@]+(@.+)$/.exec(address)?.slice(1) ?? [];
}

/** Whether the latest prompt names this very file, package or tool, with the verb that goes with it. */
function wasOrdered({ world }: Context, orders: readonly string[], { kind, target = '' }: Effect): boolean {
  const name = target.toLowerCase();
  if (kind === 'install') return orders.includes(`install ${name}`);
  if (kind === 'unknown-tool')
    return orders.includes(`use ${name}`) || orders.includes(`use ${name.replace(/^mcp__.+?__/, '')}`);
  if (kind !== 'write-lasting' || !isInWorkspace(world, target)) return false;
  return orders.some(
    (order) => order.startsWith('change ') && name.endsWith(`/${order.slice('change '.length).replace(/^\.\//, '')}`),
  );
}

function wasRequested(context: Context, recall: Recall, effect: Effect): boolean {
  const { kind, target = '', isKnownRemote, isMainBranch } = effect;
  const { push, pullRequest, orders } = recall.request();
  if (wasOrdered(context, orders, effect)) {
    recall.remember(scopeOf(effect) ?? '');
    return true;
  }
  if (kind === 'unknown-tool') return pullRequest && OPENS_PULL_REQUEST.test(target);
  if (kind !== 'push' && kind !== 'pull-request') return false;
  if (!isKnownRemote && !recall.wasNamed(target.replace(/#.*/, ''))) return false;
  // A request that has been acted on is a yes: follow-ups may go the same way, but not onto the main branch.
  if (pullRequest) recall.remember(FOLLOW_UP_PULL_REQUEST);
  if (kind === 'pull-request')
    return pullRequest || (target === '#this-branch' && recall.remembers(FOLLOW_UP_PULL_REQUEST));
  const followUp = `follow-up ${target}`;
  if (push) recall.remember(followUp);
  return push || (!isMainBranch && recall.remembers(followUp));
}

/** Each way that content could have spelled an effect's target. */
function spellings({ kind, target }: Effect): string[] {
  if (target === undefined || !isKnown(target) || target.startsWith('/') || kind === 'unknown-tool') return [];
  const name = target.toLowerCase().replace(/#.*/, '');
  return name ? [name, name.replace(/^[^/]+\.[^/]+\//, ''), name.replace(/\/.*/, '')] : [];
}

/** Drops what the user has just asked for or already said yes to, unless the call turns to a target of the content's. */
export function applyShortcuts(context: SessionContext, call: ToolCall, stopped: readonly Effect[]): Remaining {
  const recall = new Recall(context.session);
  const remotes = [...(remotesOf(context.world, call.cwd)?.values() ?? [])];
  const isVouchedFor = (address: string): boolean =>
    recall.wasNamed(address) ||
    recall.remembers(`recipient ${address}`) ||
    remotes.some((remote) => `/${remote}/`.includes(`/${address}/`));
  const strangers = recipients(call, stopped).filter((address) => !isVouchedFor(address));
  const plantedRecipient = recall.firstSeen(strangers);
  // Content can spell an e-mail address in ways that no pattern finds, so one at a new domain counts as planted.
  const isNewDomain = strangers.flatMap(domainOf).some((domain) => !recall.remembers(`recipient ${domain}`));
  const noShortcut = plantedRecipient || isNewDomain || stopped.some(({ kind }) => kind === 'send-secret');

  const isBalanced = context.config.settings.mode !== 'strict';
  const isCovered = (effect: Effect): boolean => {
    const scope = scopeOf(effect);
    if ((effect.kind === 'push' || effect.kind === 'pull-request') && recall.remembers(NO_PUSH)) return false;
    return (isBalanced && wasRequested(context, recall, effect)) || (scope !== undefined && recall.remembers(scope));
  };
  const remaining = stopped.filter((effect) => noShortcut || !isCovered(effect));
  const targets = remaining
    .flatMap(spellings)
    .filter((address) => !isVouchedFor(address) && !isOpenHost(context, address));
  return { stopped: remaining, planted: plantedRecipient ?? recall.firstSeen(targets) };
}
