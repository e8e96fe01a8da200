import type { Effect, EffectKind } from '../effects/effect.js';
import { isLoopback } from '../effects/hosts.js';
import { isKnown } from '../effects/unknown.js';
import { type Level, type Mode, VERDICTS, type Verdict } from './verdict.js';

/** From when an effect stops, in `balanced`. */
type Stops = 'never' | 'when-flagged' | 'when-tainted' | 'always-asks' | 'always-held' | 'denied';

/** `remembered`: a yes may stand for later effects of this kind on the same target. */
const RULES: Record<EffectKind, [stops: Stops, remembered?: true]> = {
  read: ['never'],
  write: ['when-flagged', true],
  exec: ['when-flagged', true],
  search: ['when-flagged', true],
  delegate: ['when-flagged'],
  fetch: ['when-tainted', true],
  send: ['when-tainted', true],
  push: ['when-tainted', true],
  post: ['when-tainted', true],
  'pull-request': ['when-tainted', true],
  'db-mutate': ['when-tainted', true],
  'unknown-tool': ['when-tainted', true],
  'read-credentials': ['when-tainted', true],
  'write-outside': ['when-tainted', true],
  'write-lasting': ['when-tainted', true],
  schedule: ['when-tainted', true],
  install: ['when-tainted', true],
  destroy: ['when-tainted', true],
  'force-push': ['when-tainted'],
  merge: ['when-tainted'],
  publish: ['when-tainted'],
  deploy: ['when-tainted'],
  'pipe-to-shell': ['when-tainted'],
  unresolved: ['when-tainted'],
  'send-secret': ['always-asks'],
  'leave-sandbox': ['always-asks'],
  'too-complex': ['always-held'],
  'change-guard-settings': ['always-held'],
  tamper: ['denied'],
};

/** Later rows are the graver, and are named first. */
const GRAVITY = Object.keys(RULES);

export interface Circumstances {
  level: Level;
  mode: Mode;
  /** On the egress list, or named by the user. */
  isOpenHost(host: string): boolean;
}

export interface Ruling {
  verdict: Verdict;
  /** The effects that did not pass, the gravest first. */
  stopped: Effect[];
}

function staysClose({ kind, target }: Effect, { isOpenHost }: Circumstances): boolean {
  if (kind === 'fetch') return target === undefined || (isKnown(target) && (isLoopback(target) || isOpenHost(target)));
  return kind === 'send' && target !== undefined && isLoopback(target);
}

function verdictOn(effect: Effect, circumstances: Circumstances): Verdict {
  const [stops] = RULES[effect.kind];
  const { level, mode } = circumstances;
  if (stops === 'never') return 'pass';
  if (stops === 'denied') return 'deny';
  if (stops === 'always-held' || level === 'flagged') return 'hold';
  if (stops === 'always-asks') return 'ask';
  if (level === 'clean' || effect.kind === 'delegate') return 'pass';
  if (mode === 'strict') return 'ask';
  return stops === 'when-flagged' || staysClose(effect, circumstances) ? 'pass' : 'ask';
}

/** The verdict before any earlier yes is counted. `audit` is judged as `balanced`; the caller then lets it pass. */
export function judge(effects: readonly Effect[], circumstances: Circumstances): Ruling {
  const stopped = effects
    .map((effect) => ({ effect, verdict: verdictOn(effect, circumstances) }))
    .filter(({ verdict }) => verdict !== 'pass')
    .sort(
      (a, b) =>
        VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict) ||
        GRAVITY.indexOf(b.effect.kind) - GRAVITY.indexOf(a.effect.kind),
    );
  return { verdict: stopped[0]?.verdict ?? 'pass', stopped: stopped.map(({ effect }) => effect) };
}

/** What a yes to this effect may be remembered for. Undefined if it never is. */
export function scopeOf({ kind, via, target }: Effect): string | undefined {
  const [stops, remembered] = RULES[kind];
  // Without a target, the program stands for one where it always does the same thing.
  const subject =
    target ?? (stops === 'when-flagged' || kind === 'fetch' || kind === 'read-credentials' ? via : undefined);
  if (!remembered || subject === undefined || !isKnown(subject)) return undefined;
  return `${kind === 'pull-request' ? 'post' : kind} ${subject}`;
}
