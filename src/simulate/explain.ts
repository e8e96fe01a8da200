import { asShown, type Effect, type ToolCall } from '../effects/effect.js';
import { type Context, openSession } from '../guard/context.js';
import { handle } from '../guard/handle.js';
import { memoryState } from '../guard/machine.js';
import { permissionsInForce } from '../guard/permit.js';
import type { Decision } from '../policy/decision.js';
import { LEVELS, type Level, type Verdict } from '../policy/verdict.js';
import { withPermissions } from './memory-machine.js';

const EXAMPLE = { tool: 'a tool', origin: 'an example' };
const FLAG = { ...EXAMPLE, id: '', digest: '0'.repeat(64), ts: '', categories: [], passages: [], excerpt: '' };

export interface Explanation {
  effects: readonly Effect[];
  verdicts: Record<Level, Verdict>;
  decisions: Record<Level, Decision>;
}

/** What a call would do, and its verdict at each level under the rules in force, before any yes or request. It touches no state. */
export function explain(context: Context, call: ToolCall): Explanation {
  const { machine, world } = context;
  const config = withPermissions(context.config, permissionsInForce(context));
  const inMemory = memoryState()({ ...machine, loadConfig: () => config, loadsInstructions: false });
  const rulings = LEVELS.map((level) => {
    const example = { ...openSession(inMemory, { id: level, cwd: call.cwd, agent: 'explain' }), world };
    if (level === 'tainted') example.session.marks.taint(EXAMPLE);
    if (level === 'flagged') example.session.marks.flag(FLAG);
    return { level, ...handle({ kind: 'call', call, canAsk: true }, example) };
  });
  const byLevel = <Value>(pick: (decision: Decision) => Value): Record<Level, Value> =>
    Object.fromEntries(rulings.map(({ level, decision }) => [level, pick(decision)])) as Record<Level, Value>;
  return {
    effects: asShown(rulings[0]?.effects ?? []),
    verdicts: byLevel(({ verdict }) => verdict),
    decisions: byLevel((decision) => decision),
  };
}
