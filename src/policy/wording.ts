import type { Effect, EffectKind } from '../effects/effect.js';
import { label } from '../text/display.js';

/** What each effect would do: with a target, which follows the words, and without one. */
const WORDS: Record<EffectKind, [withTarget: string, without: string]> = {
  read: ['read', 'read local data'],
  write: ['write', 'write files'],
  exec: ['run', 'run code'],
  fetch: ['reach', 'use the network'],
  delegate: ['hand work to', 'start work that runs later or in another agent'],
  'unknown-tool': ['act on', 'do something that is not known to be read-only'],
  'change-guard-settings': ['change the guard or hook settings in', 'change the guard or hook settings'],
  tamper: ["touch the guard's own keys, state or code at", "use the guard's own controls"],
};

/** Names the program, the effect and the target, in words that are safe to show to a model. */
export function describeEffect({ kind, via, target }: Effect, shorten: (target: string) => string): string {
  const [withTarget, without] = WORDS[kind];
  return `${via} would ${target ? `${withTarget} ${label(shorten(target))}` : without}`;
}
