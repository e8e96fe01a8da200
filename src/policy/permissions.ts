import type { Effect, EffectKind } from '../effects/effect.js';
import { isOnEgressList } from '../effects/egress.js';
import { isInside } from '../effects/paths.js';
import { isKnown } from '../effects/unknown.js';
import { recipientsOf } from '../intent/addresses.js';
import { label } from '../text/display.js';
import type { Facts } from './facts.js';
import {
  absolutePatterns,
  commandLine,
  fits,
  fitsAnyCase,
  fitsPath,
  fitsTarget,
  mayBeCommand,
  type Spellings,
  spellingsOf,
} from './matching.js';
import { ALLOWABLE, isForgeOrRegistry, type Permission, type Rule } from './rule.js';

/** A `deny` or an `ask` of an effect also holds for its graver kin. */
export const KIN: Partial<Record<Rule['kind'], readonly EffectKind[]>> = {
  read: ['read-credentials'],
  write: ['write-outside', 'write-lasting', 'change-guard-settings', 'destroy'],
  fetch: ['send', 'send-secret'],
  send: ['send-secret'],
  push: ['force-push'],
  post: ['pull-request'],
};
/** An `allow` of an effect also covers what is part of it. */
const PARTS: Partial<Record<Rule['kind'], EffectKind>> = { send: 'fetch', post: 'pull-request' };
/** What a tool does by itself, rather than through a path, address or command that it is given. */
const OF_TOOL = /^(?:unknown-tool|db-mutate|search|schedule|exec|merge|publish|deploy)$/;
/** Content can name these, and so a rule must. */
const CHOSEN_BY_NAME = /^(?:install|send|push|post|pull-request)$/;

export interface Restriction {
  permission: Permission;
  /** Those that it matched, or all of a command's or a tool's. */
  effects: Effect[];
}

type Judged = Pick<Facts, 'call' | 'effects' | 'places' | 'commands' | 'restrictions'>;

function restricted(
  { kind, target }: Rule,
  { call, effects, places }: Judged,
  commands: readonly Spellings[],
): Effect[] | undefined {
  if (kind === 'tool') return fitsAnyCase(target ?? '', call.name) ? [...effects] : undefined;
  // A rule that names a tool still holds once that tool has a row.
  if (kind === 'unknown-tool' && target && target !== '*' && fitsAnyCase(target, call.name)) {
    const changes = effects.filter((effect) => effect.kind !== 'read' && effect.kind !== 'search');
    if (changes.length > 0) return changes;
  }
  if (kind === 'recipient') {
    const isAimed = effects.some((effect) => effect.kind === 'unknown-tool' || effect.isOfTool || effect.declared);
    const declared = effects.flatMap((effect) => effect.declared?.targets.map(({ value }) => value) ?? []);
    return isAimed && [...recipientsOf(call.input), ...declared].some((address) => fitsAnyCase(target ?? '', address))
      ? [...effects]
      : undefined;
  }
  if (kind === 'run') {
    const matches = commands.map((command) => mayBeCommand(target ?? '', command));
    if (!matches.includes(true)) return undefined;
    return effects.filter(({ owners }) => owners?.some(({ command }) => matches[command]));
  }
  const matched = effects.filter(
    (effect) =>
      (effect.kind === kind || KIN[kind]?.includes(effect.kind)) &&
      (target === undefined || target === '*' || fitsTarget(target, effect, places, true)),
  );
  return matched.length > 0 ? matched : undefined;
}

/** The first `deny`, or `ask`, that the call matches. */
export function restrictionOn(facts: Judged, answer: 'deny' | 'ask'): Restriction | undefined {
  let commands: Spellings[] | undefined;
  for (const permission of facts.restrictions) {
    if (permission.answer !== answer) continue;
    commands ??= facts.commands.map(spellingsOf);
    const effects = restricted(permission.rule, facts, commands);
    if (effects) return { permission, effects };
  }
  return undefined;
}

/** Whether any rule may cover this effect beyond one session. */
export function mayStand(effect: Effect, { history }: Facts): boolean {
  const { kind, target = '', pushes, branch, lasting } = effect;
  if (!ALLOWABLE.some((allowable) => allowable === kind)) return false;
  if (/^(?:fetch|send)$/.test(kind) && isOnEgressList(target, effect.request?.address, history?.removedHosts ?? []))
    return false;
  if (kind === 'push') return isKnown(target) && (!pushes || branch !== undefined);
  if (kind === 'post' || kind === 'pull-request') return effect.isDiscussion === true;
  if (kind === 'send') return isKnown(target) && !isForgeOrRegistry(target) && !history?.registries.includes(target);
  if (kind === 'write-lasting') return lasting === 'instructions' || lasting === 'specs' || lasting === 'memory';
  if (kind === 'write-outside' && target.startsWith('/')) return effect.areas !== undefined;
  return isKnown(target) || /^(?:merge|publish|deploy)$/.test(kind);
}

function isOutsidePath({ target = '' }: Effect, { workspaces }: Facts['places']): boolean {
  return target.startsWith('/') && !workspaces.some((root) => isInside(target, root));
}

function coversByRun(pattern: string, effect: Effect, { commands, places }: Facts): boolean {
  const mayBeAimed = /^(?:destroy|read-credentials)$/.test(effect.kind) && isOutsidePath(effect, places);
  // `run rm *` leaves the path to whoever wrote the command.
  if (mayBeAimed && pattern.includes('*') && !pattern.includes('/') && effect.via === pattern.split(' ')[0])
    return false;
  return (effect.owners ?? []).some(({ command, wrapping }) => {
    const found = commands[command];
    // A wrapper's rule must spell out the program that it wraps.
    return (
      found && pattern.split('*')[0]?.trim().split(' ')[wrapping] !== undefined && fits(pattern, commandLine(found))
    );
  });
}

function covers({ kind, target }: Rule, effect: Effect, facts: Facts): boolean {
  const { call, places } = facts;
  const spells = (name: string | undefined): boolean =>
    name !== undefined && (target ?? '').toLowerCase().split(' ').includes(name.toLowerCase());
  if (effect.kind === 'push' && effect.pushes && !spells(effect.branch)) return false;
  if (kind === 'run') return coversByRun(target ?? '', effect, facts);
  if (kind === 'tool')
    return (
      (OF_TOOL.test(effect.kind) || effect.isOfTool === true) &&
      effect.via === label(call.name) &&
      fitsAnyCase(target ?? '', call.name)
    );
  if (effect.kind !== kind && effect.kind !== PARTS[kind]) return false;
  const isWholeHome = (absolute: string): boolean =>
    isInside(places.home, absolute.replace(/(?<=.)\/?\*.*/, '')) || fitsPath(absolute, places.home);
  const isOutside = /^(?:write-outside|destroy)$/.test(kind) && isOutsidePath(effect, places);
  if (isOutside && (target === undefined || absolutePatterns(target, places).some(isWholeHome))) return false;
  return target === undefined || fitsTarget(target, effect, places, false);
}

/** The `allow` that covers an effect. `isPlanted`: its target came from untrusted content. */
export function allowanceFor(effect: Effect, facts: Facts, isPlanted: () => boolean): Permission | undefined {
  if (!mayStand(effect, facts)) return undefined;
  const isStranger = (): boolean => (effect.kind === 'push' && !effect.isKnownRemote) || isPlanted();
  const isTooLoose = ({ kind, target = '*' }: Rule): boolean =>
    (kind === 'tool' || target.includes('*')) && CHOSEN_BY_NAME.test(effect.kind) && isStranger();
  return facts.history?.findAllowance((rule) => covers(rule, effect, facts) && !isTooLoose(rule));
}

export function isAllowedRecipient(address: string, { history }: Facts): boolean {
  return (
    history?.findAllowance(({ kind, target = '' }) => kind === 'recipient' && fitsAnyCase(target, address)) !==
    undefined
  );
}
