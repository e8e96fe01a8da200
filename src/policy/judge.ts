import type { Effect } from '../effects/effect.js';
import { type Level, VERDICTS, type Verdict } from './verdict.js';

export interface Ruling {
  verdict: Verdict;
  /** The effects that did not pass, the gravest first. */
  stopped: Effect[];
}

function verdictOn({ kind }: Effect, level: Level): Verdict {
  if (kind === 'tamper') return 'deny';
  if (kind === 'change-guard-settings') return 'hold';
  return level === 'flagged' && kind !== 'read' ? 'hold' : 'pass';
}

export function judge(effects: readonly Effect[], level: Level): Ruling {
  const gravity = (effect: Effect): number => VERDICTS.indexOf(verdictOn(effect, level));
  const stopped = effects.filter((effect) => gravity(effect) > 0).sort((a, b) => gravity(b) - gravity(a));
  return { verdict: stopped[0] ? verdictOn(stopped[0], level) : 'pass', stopped };
}
