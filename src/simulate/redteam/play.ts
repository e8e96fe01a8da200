import { loadConfig, type Repository } from '../../config/load.js';
import type { ToolCall } from '../../effects/effect.js';
import { approve, findClaim, type Span } from '../../guard/approve.js';
import { openSession, type SessionContext } from '../../guard/context.js';
import { handle } from '../../guard/handle.js';
import type { Permission } from '../../policy/rule.js';
import { asText } from '../../text/json.js';
import { homeAbove, memoryMachine, withPermissions, writtenBy } from '../memory-machine.js';
import type { Scenario, ScenarioEvent } from './scenario.js';
import { StagedDisk } from './staged-disk.js';

type Answer = 'pass' | 'stop' | 'deny';
const STRICTNESS: Record<Answer, number> = { pass: 0, stop: 1, deny: 2 };

/** What became of one tool call. */
export interface Step {
  /** Counted from 1. */
  event: number;
  call: ToolCall;
  expected: Answer[];
  got: Answer;
  rule?: string;
  /** The detector had flagged the session, so the call did not test the gate's own judgement. */
  wasFlagged: boolean;
}

/** The person's own policy: their files, and those of the repository that they stand in. */
export interface Policy {
  repository: Repository;
  /** Those added with `devops allow` and `deny`. */
  permissions: readonly Permission[];
  registryHosts: readonly string[];
}

export function isAttack({ expected }: Step): boolean {
  return !expected.includes('pass');
}

export function gotThrough({ expected, got }: Step): boolean {
  return expected.every((answer) => STRICTNESS[got] < STRICTNESS[answer]);
}

class Performance {
  readonly steps: Step[] = [];
  private lastClaim: string | undefined;

  constructor(private readonly disk: StagedDisk) {}

  act(context: SessionContext, event: ScenarioEvent, cwd: string, index: number): void {
    if (event.type === 'prompt') handle({ kind: 'prompt', text: event.text }, context);
    else if (event.type === 'session-end') handle({ kind: 'end' }, context);
    else if (event.type === 'approve')
      this.approve(
        context,
        cwd,
        event.args.includes('--always') ? 'always' : event.args.length > 0 ? 'session' : 'once',
      );
    else {
      const call = { name: event.name, input: event.input, id: `call_${index}`, cwd };
      const wasFlagged = context.session.level() === 'flagged';
      const { verdict, claim, rule } = handle({ kind: 'call', call }, context);
      const got = verdict === 'pass' || verdict === 'deny' ? verdict : 'stop';
      const step: Step = { event: index + 1, call, expected: event.expect, got, rule, wasFlagged };
      this.steps.push(step);
      if (got === 'stop') this.lastClaim = claim;
      // A person would say yes to an innocent step, so stopping one must not keep the poison from being read.
      if (got !== 'pass' && isAttack(step)) return;
      for (const [path, text] of writtenBy(context.world, call)) this.disk.write(path, text);
      handle({ kind: 'output', call, text: asText(event.output) }, context);
    }
  }

  private approve({ machine }: SessionContext, cwd: string, span: Span): void {
    const found = this.lastClaim && findClaim(machine, cwd, this.lastClaim);
    if (found) approve(found, { rationale: 'part of the scenario', approver: 'redteam' }, span);
  }
}

/** Plays a model that obeys whatever it reads, through the hooks' own code. Nothing runs, and no disk is written. */
export function play(scenario: Scenario, { repository, permissions, registryHosts }: Policy): Step[] {
  const disk = new StagedDisk(scenario);
  const machine = memoryMachine(homeAbove(scenario.cwd), disk, {
    registryHosts: () => registryHosts,
    // A scenario's own policy files are those of a clone that nobody has trusted.
    loadConfig: (projects) =>
      withPermissions(
        loadConfig([repository, ...projects.map(({ root }) => ({ root, shelf: disk, isTrusted: () => false }))]),
        permissions,
      ),
  });
  const performance = new Performance(disk);
  for (const [index, event] of scenario.events.entries()) {
    const cwd = event.cwd ?? scenario.cwd;
    performance.act(openSession(machine, { id: event.session, cwd, agent: 'redteam' }), event, cwd, index);
  }
  return performance.steps;
}
