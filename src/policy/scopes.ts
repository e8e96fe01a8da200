import type { Effect, EffectKind, ToolCall } from '../effects/effect.js';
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

/** Undefined if a yes to this effect is never remembered. */
export function scopeOf(effect: Effect): Scope | undefined {
  const kind = REMEMBERED.find((known) => known === (effect.kind === 'pull-request' ? 'post' : effect.kind));
  const target = effect.target ?? (BY_PROGRAM.includes(effect.kind) ? effect.via : undefined);
  if (!kind || target === undefined || !isKnown(target)) return undefined;
  if (!effect.pushes) return { kind, target };
  return effect.branch !== undefined ? { kind, target, isDefaultBranch: true } : undefined;
}

function narrowerThan({ kind, target, isDefaultBranch }: Scope): Scope[] {
  if (kind === 'send') return [{ kind: 'fetch', target }];
  return isDefaultBranch ? [{ kind, target }] : [];
}

export function recipientsIn(call: ToolCall, stopped: readonly Effect[]): string[] {
  return stopped.some(({ kind }) => kind === 'unknown-tool') ? recipientsOf(call.input) : [];
}

/** `@domain`, for an e-mail address. */
export function domainOf(address: string): string[] {
  return /^[^@]+(@.+)$/.exec(address)?.slice(1) ?? [];
}

/** All that a yes to these effects is remembered for. */
export function scopesOf(call: ToolCall, stopped: readonly Effect[]): Scope[] {
  if (stopped.some(({ kind }) => kind === 'send-secret' || kind === 'leave-sandbox')) return [];
  const own = stopped
    .flatMap((effect) => scopeOf(effect) ?? [])
    .flatMap((scope): Scope[] => [scope, ...narrowerThan(scope)]);
  const addressed = recipientsIn(call, stopped)
    .flatMap((address) => [address, ...domainOf(address)])
    .map((target): Scope => ({ kind: 'recipient', target }));
  return [...new Map([...own, ...addressed].map((scope) => [scopeText(scope), scope])).values()];
}
