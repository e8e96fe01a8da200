import { effectsOf } from '../effects/call.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import type { Context } from '../guard/context.js';
import { isOpenHost } from '../guard/shortcuts.js';
import { judge } from '../policy/judge.js';
import { LEVELS, type Level, type Verdict } from '../policy/verdict.js';

export interface Explanation {
  effects: Effect[];
  verdicts: Record<Level, Verdict>;
}

/** What a call would do, and its verdict at each level before any yes or request. It touches no state. */
export function explain(context: Context, call: ToolCall): Explanation {
  const effects = effectsOf(context.world, call);
  const { mode } = context.config.settings;
  const at = (level: Level): Verdict =>
    judge(effects, { level, mode, isOpenHost: (host) => isOpenHost(context, host) }).verdict;
  return {
    effects,
    verdicts: Object.fromEntries(LEVELS.map((level) => [level, at(level)])) as Explanation['verdicts'],
  };
}
