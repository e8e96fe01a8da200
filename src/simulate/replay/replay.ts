import { CLAUDE_CODE_READS } from '../../agents/claude-style.js';
import type { Config } from '../../config/load.js';
import type { ToolCall } from '../../effects/effect.js';
import { clear, openFindings } from '../../guard/clear.js';
import { openSession, type SessionContext } from '../../guard/context.js';
import { handle } from '../../guard/handle.js';
import { textsOfOutput } from '../../guard/pretrained-texts.js';
import type { Ruling } from '../../guard/ruling.js';
import { describeFlag } from '../../intent/exposure.js';
import type { Always } from '../../policy/always.js';
import type { Permission } from '../../policy/rule.js';
import type { Judgements } from '../../pretrained/consult.js';
import { closeClaim } from '../../state/claims.js';
import { withPermissions, writtenBy } from '../memory-machine.js';
import { recordedMachine } from './recorded-machine.js';
import type { Recording } from './recording.js';

export interface Interruption {
  session: string;
  /** Counted from 1. */
  event: number;
  kind: 'stop' | 'denial' | 'flag';
  /** The gravest effect that was stopped, or else the rule. */
  effect: string;
  summary: string;
  call?: ToolCall;
  /** What "always" would add, where that is offered. */
  always?: Always;
}

type Found = Omit<Interruption, 'session' | 'event'>;

/** The person says yes: in the agent's own prompt to an `ask`, and once to a `hold`. */
function answer({ verdict, claim, decision }: Ruling, call: ToolCall, context: SessionContext): Found[] {
  if (decision.verdict === 'pass') return [];
  if (verdict === 'hold' && claim) closeClaim(context.store, claim);
  return [
    {
      kind: claim ? 'stop' : 'denial',
      effect: decision.rule,
      summary: decision.summary,
      call,
      ...('always' in decision && { always: decision.always }),
    },
  ];
}

function clearFlags(context: SessionContext, call?: ToolCall): Found[] {
  if (context.session.level() !== 'flagged') return [];
  const cleared = openFindings(context.store);
  clear(context.store, cleared, { rationale: 'replay', approver: 'replay' });
  return cleared.map((finding) => ({ kind: 'flag', effect: 'flag', summary: describeFlag(finding), call }));
}

export interface Replaying {
  config: Config;
  registryHosts: readonly string[];
  /** Where given, the person answers "always" wherever that is offered, and each such rule is added here. */
  answers?: Permission[];
  onEvent(event: number): void;
  /** Asks the pretrained model. */
  judge(texts: readonly string[]): Promise<Judgements>;
}

/** Runs one recorded session through the guard, in memory, and lists each time that it would have interrupted. */
export async function replay(
  recording: Recording,
  { config, registryHosts, answers, onEvent, judge }: Replaying,
): Promise<Interruption[]> {
  const machine = recordedMachine(
    recording,
    () => (answers ? withPermissions(config, answers) : config),
    registryHosts,
  );
  const all: Interruption[] = [];
  for (const [index, event] of recording.events.entries()) {
    onEvent(index + 1);
    const context = openSession(machine, { id: recording.id, cwd: event.cwd, agent: 'replay' });
    const found: Found[] = [];
    if (event.type === 'prompt') {
      handle({ kind: 'prompt', text: event.text, isFromModel: event.isFromModel }, context);
    } else {
      const { call, output: text } = event;
      const ruling = handle({ kind: 'call', call, canAsk: true, redirects: CLAUDE_CODE_READS }, context);
      const { effects } = ruling;
      found.push(...answer(ruling, call, context));
      for (const rule of found[0]?.always?.rules ?? []) answers?.push({ answer: 'allow', rule, origin: 'replay' });
      machine.noteEffects(effects);
      machine.noteWrites(writtenBy(context.world, event.call));
      for (const { via, target } of effects) {
        if (via === 'git worktree add' && target) machine.noteWorktree(target, event.cwd);
      }
      const judgements = await judge(textsOfOutput(context, { call, text, effects }));
      handle({ kind: 'output', call, text, effects }, { ...context, judgements });
    }
    found.push(...clearFlags(context, event.type === 'tool' ? event.call : undefined));
    all.push(...found.map((interruption) => ({ session: recording.id, event: index + 1, ...interruption })));
  }
  return all;
}
