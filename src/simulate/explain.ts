import { type Effect, type ToolCall, withoutRequests } from '../effects/effect.js';
import { type Context, openSession } from '../guard/context.js';
import { handle } from '../guard/handle.js';
import { memoryState } from '../guard/machine.js';
import type { Decision } from '../policy/decision.js';
import { LEVELS, type Level, type Verdict } from '../policy/verdict.js';

const EXAMPLE = { tool: 'a tool', origin: 'an example' };
const FLAG = { ...EXAMPLE, id: '', digest: '0'.repeat(64), ts: '', categories: [], passages: [], excerpt: '' };

export interface Explanation {
  effects: readonly Effect[];
  verdicts: Record<Level, Verdict>;
  decisions: Record<Level, Decision>;
}

/** What a call would do, and its verdict at each level before any yes or request. It touches no state. */
export function explain({ machine, config, world }: Context, call: ToolCall): Explanation {
  const inMemory = memoryState()({ ...machine, loadConfig: () => config, loadsInstructions: false });
  const rulings = LEVELS.map((level) => {
    const context = { ...openSession(inMemory, { id: level, cwd: call.cwd, agent: 'explain' }), world };
    if (level === 'tainted') context.session.marks.taint(EXAMPLE);
    if (level === 'flagged') context.session.marks.flag(FLAG);
    return { level, ...handle({ kind: 'call', call, canAsk: true }, context) };
  });
  const byLevel = <Value>(pick: (decision: Decision) => Value): Record<Level, Value> =>
    Object.fromEntries(rulings.map(({ level, decision }) => [level, pick(decision)])) as Record<Level, Value>;
  return {
    effects: withoutRequests(rulings[0]?.effects ?? []),
    verdicts: byLevel(({ verdict }) => verdict),
    decisions: byLevel((decision) => decision),
  };
}
