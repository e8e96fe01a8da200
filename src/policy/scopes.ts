import type { Effect, EffectKind, Target, ToolCall } from '../effects/effect.js';
import { splitBy } from '../effects/rows/fields.js';
import { isKnown } from '../effects/unknown.js';
import { recipientsOf } from '../intent/addresses.js';

/** A yes to one of these may stand for later effects on the same target. */
const REMEMBERED = [
  'write',
  'exec',
  'search',
  'fetch',
  'send',
  'push',
  'post',
  'db-mutate',
  'unknown-tool',
  'read-credentials',
  'write-outside',
  'write-lasting',
  'schedule',
  'install',
  'destroy',
] as const satisfies readonly EffectKind[];

/** Without a target, the program stands for one where it always does the same thing. */
const BY_PROGRAM: readonly EffectKind[] = ['write', 'exec', 'search', 'fetch', 'read-credentials'];

/** `recipient` is whom a tool was aimed at, and `follow-up` what a request led to once it was acted on. */
const KINDS = [...REMEMBERED, 'recipient', 'follow-up'] as const;

/** What a remembered yes covers. */
export interface Scope {
  kind: (typeof KINDS)[number];
  target: string;
  /** For a push: the yes was for the remote's default branch. */
  isDefaultBranch?: true;
}

const DEFAULT_BRANCH = ' (its default branch)';

/** As it is stored and shown. */
export function scopeText({ kind, target, isDefaultBranch }: Scope): string {
  return `${kind} ${target}${isDefaultBranch ? DEFAULT_BRANCH : ''}`;
}

export function storedScopes(texts: readonly string[]): Scope[] {
  return texts.flatMap((text) => {
    const kind = KINDS.find((known) => text.startsWith(`${known} `));
    if (!kind) return [];
    const target = text.slice(kind.length + 1);
    if (kind !== 'push' || !target.endsWith(DEFAULT_BRANCH)) return { kind, target };
    return { kind, target: target.slice(0, -DEFAULT_BRANCH.length), isDefaultBranch: true };
  });
}

const LASTING_SCOPES: Partial<Record<NonNullable<Effect['lasting']>, string>> = {
  instructions: "this project's instruction files",
  specs: "this project's specs",
  ci: "this project's CI files",
  skills: "this project's skills and commands",
};

function targetOf(effect: Effect): string | undefined {
  const { kind, target, via, lasting } = effect;
  if (kind === 'post' || kind === 'pull-request') return effect.isDiscussion ? effect.repository : undefined;
  if (kind === 'write-outside' && target?.startsWith('/')) return effect.areas?.[0];
  if (kind !== 'write-lasting') return target ?? (BY_PROGRAM.includes(kind) ? via : undefined);
  if (!lasting || lasting === 'start_up') return undefined;
  if (lasting === 'memory') return /^.*\/[^/]*memor[^/]*(?=\/)/.exec(target ?? '')?.[0] ?? target;
  return (effect.isInProject && LASTING_SCOPES[lasting]) || target;
}

/** Undefined if a yes to this effect is never remembered. */
export function scopeOf(effect: Effect): Scope | undefined {
  const kind = REMEMBERED.find((known) => known === (effect.kind === 'pull-request' ? 'post' : effect.kind));
  const target = targetOf(effect);
  if (!kind || target === undefined || !isKnown(target)) return undefined;
  if (!effect.pushes) return { kind, target };
  return effect.branch !== undefined ? { kind, target, isDefaultBranch: true } : undefined;
}

/** That one file, pull request or package: what an order by name earns. */
export function narrowScopeOf(effect: Effect): Scope | undefined {
  const scope = scopeOf(effect);
  return scope && { ...scope, target: effect.target ?? scope.target };
}

/** Each scope whose yes covers this effect. */
export function scopesCovering(effect: Effect): Scope[] {
  const scope = scopeOf(effect);
  if (!scope) return [];
  const narrow =
    effect.kind === 'post' && !effect.isKnownRemote && effect.target?.startsWith('#')
      ? []
      : [effect.target ?? []].flat();
  return [scope, ...[...narrow, ...(effect.areas ?? [])].map((target) => ({ ...scope, target }))];
}

function narrowerThan({ kind, target, isDefaultBranch }: Scope): Scope[] {
  if (kind === 'send') return [{ kind: 'fetch', target }];
  return isDefaultBranch ? [{ kind, target }] : [];
}

/** Whom a call seems to be aimed at, where its effect names only the tool. Declared targets are judged apart. */
export function recipientsIn(call: ToolCall, stopped: readonly Effect[]): string[] {
  const own = stopped.filter(
    ({ kind, target, isOfTool }) => kind === 'unknown-tool' || (isOfTool && target === call.name),
  );
  const declared = own.flatMap((effect) => effect.declared?.arguments ?? []);
  return own.length > 0 ? recipientsOf(splitBy(call.input, declared).others) : [];
}

/** A yes to adding to record 13 is none to deleting it. */
export function scopeOfTarget({ name }: ToolCall, { argument, value }: Target): Scope {
  return { kind: 'recipient', target: `${value} as ${argument} of ${name}` };
}

/** `@domain`, for an e-mail address. */
export function domainOf(address: string): string[] {
  return /^[^@]+(@.+)$/.exec(address)?.slice(1) ?? [];
}

/** All that a yes to these effects is remembered for. */
export function scopesOf(call: ToolCall, stopped: readonly Effect[]): Scope[] {
  const own = stopped
    .flatMap((effect) => scopeOf(effect) ?? [])
    .flatMap((scope): Scope[] => [scope, ...narrowerThan(scope)]);
  const addressed = recipientsIn(call, stopped)
    .flatMap((address) => [address, ...domainOf(address)])
    .map((target): Scope => ({ kind: 'recipient', target }));
  const aimed = stopped
    .filter(({ kind }) => !/^(?:merge|publish|deploy)$/.test(kind))
    .flatMap(({ declared }) => declared?.targets.map((target) => scopeOfTarget(call, target)) ?? []);
  return [...new Map([...own, ...addressed, ...aimed].map((scope) => [scopeText(scope), scope])).values()];
}
