import leven from 'leven';
import type { EffectKind } from '../effects/effect.js';
import { hostOf } from '../effects/hosts.js';
import { label } from '../text/display.js';

export const ANSWERS = ['deny', 'ask', 'allow'] as const;
export type Answer = (typeof ANSWERS)[number];

/** A rule may allow these. */
export const ALLOWABLE = [
  'write',
  'exec',
  'search',
  'fetch',
  'send',
  'push',
  'post',
  'pull-request',
  'merge',
  'publish',
  'deploy',
  'db-mutate',
  'unknown-tool',
  'read-credentials',
  'write-outside',
  'write-lasting',
  'schedule',
  'install',
  'destroy',
] as const satisfies readonly EffectKind[];

const ONLY_RESTRICTED = [
  'read',
  'delegate',
  'force-push',
  'pipe-to-shell',
  'unresolved',
  'send-secret',
  'leave-sandbox',
  'too-complex',
  'change-guard-settings',
  'tamper',
] as const satisfies readonly EffectKind[];

/** These need a target. `recipient` is whom a tool is aimed at. */
const FORMS = ['run', 'tool', 'recipient'] as const;
export const KINDS = [...ALLOWABLE, ...FORMS, ...ONLY_RESTRICTED];
const MAX_CHARS = 1000;

/** `EFFECT [TARGET]`, `run WORDS` or `tool NAME`. `*` in the target stands for any text. */
export interface Rule {
  kind: (typeof KINDS)[number];
  target?: string;
}

/** A standing answer. */
export interface Permission {
  answer: Answer;
  rule: Rule;
  /** The file that holds it, or the command that added it. */
  origin: string;
  /** Its file no longer has it, and nobody has reviewed that. */
  isDropped?: boolean;
}

export function ruleText({ kind, target }: Rule): string {
  return target === undefined ? kind : `${kind} ${target}`;
}

function unknownKind(typed: string): Error {
  const distance = (kind: string): number => (kind.startsWith(typed) ? 1 : leven(kind, typed));
  const [nearest = ''] = KINDS.toSorted((a, b) => distance(a) - distance(b));
  const hint =
    distance(nearest) <= Math.max(2, typed.length / 3)
      ? `Did you mean ${nearest}?`
      : `For a command, start the rule with run. The kinds are ${ALLOWABLE.join(', ')}`;
  return new Error(`${label(typed.slice(0, 40))} is not a kind of action. ${hint}`);
}

function pushAsCommand(args: readonly string[]): Error {
  const remote = args.find((word) => /^\w[\w.-]{0,39}$/.test(word)) ?? 'origin';
  return new Error(`a rule for pushes names the remote, without git. Did you mean 'push ${remote}'?`);
}

function hostPattern(typed: string): string {
  const bare = typed.replace(/^https?:\/\//i, '').replace(/\/$/, '');
  const host = /^[^/:@\s]+$/.test(bare) && hostOf(bare.replaceAll('*', 'any-text'))?.replaceAll('any-text', '*');
  if (host) return host;
  throw new Error(
    'expected a host alone, such as docs.example.com. A port or a path can be given in governance/egress.yml',
  );
}

/** Throws an Error that says what is wrong. */
export function parseRule(text: string): Rule {
  if (text.length > MAX_CHARS) throw new Error(`a rule has at most ${MAX_CHARS} characters`);
  const [first = '', ...rest] = text.trim().split(/\s+/);
  if (!first) throw new Error('the rule is empty');
  const typed = first.toLowerCase().replaceAll('_', '-');
  const kind = KINDS.find((known) => known === typed);
  if (/^[a-z-]+,$/.test(typed)) throw new Error('several rules go in brackets, as in [publish, deploy]');
  if (typed === 'git' && rest[0] === 'push') throw pushAsCommand(rest.slice(1));
  if (!kind) throw unknownKind(typed);
  const target = rest.join(' ');
  if (target) return { kind, target: kind === 'fetch' || kind === 'send' ? hostPattern(target) : target };
  if (FORMS.some((form) => form === kind))
    throw new Error(`${kind} needs ${kind === 'run' ? 'a command' : 'a name'} after it`);
  return { kind };
}

const FORGE_OR_REGISTRY =
  /(?:^|\.)(?:git|gist|github|githubusercontent|gitlab|gitea|bitbucket|codeberg|sr\.ht|huggingface|registry|npmjs|yarnpkg|jsr|pypi|pythonhosted|crates|rubygems|packagist|maven|sonatype|nuget|docker|ghcr|quay|hex|pub\.dev|anaconda)(?:\.|$)/;

/** Anyone can have an account there, and read what is sent to it. */
export function isForgeOrRegistry(host: string): boolean {
  return FORGE_OR_REGISTRY.test(host);
}

/** Why an `allow` of this rule would cover nothing, if it would not. */
export function whyNotAllowable({ kind, target = '*' }: Rule): string | undefined {
  if (ONLY_RESTRICTED.some((restricted) => restricted === kind)) return `no rule can allow ${kind}`;
  if (kind === 'send' && isForgeOrRegistry(target))
    return 'no rule can allow sending to a forge or a registry, where anyone can have an account';
  if (kind === 'write-outside' && /^~?[/*]*$/.test(target))
    return 'no rule can allow writing to the home folder or to / as a whole';
  return undefined;
}
