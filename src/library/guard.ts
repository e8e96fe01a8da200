import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Category, Risk } from '../detect/finding.js';
import type { ToolCall } from '../effects/effect.js';
import { approve } from '../guard/approve.js';
import { clear, openFindings } from '../guard/clear.js';
import { openSession, type SessionContext } from '../guard/context.js';
import { handle } from '../guard/handle.js';
import { memoryState, thisMachine } from '../guard/machine.js';
import { withoutCommands } from '../guard/messages.js';
import { opinionOnOutput } from '../guard/second-opinion.js';
import { type Level, MODES, type Mode } from '../policy/verdict.js';
import { CLAIM_ID, readClaim } from '../state/claims.js';
import type { Described } from '../telemetry/spans.js';
import { isDeeperThan, isObject, MAX_DEPTH } from '../text/json.js';
import { checkText } from './detection.js';
import { checked } from './options.js';
import { callersObserver, rememberScores } from './tracing.js';
import { jsonOf, textOf } from './values.js';

export interface GuardOptions {
  /** The folder that the agent works in. Default: the process's. */
  cwd?: string | undefined;
  /** Default: a new one. */
  session?: string | undefined;
  /** `project` keeps state and logs on disk as the hooks do, so that the `devops` commands see them. Default: `memory`. */
  state?: 'memory' | 'project';
  /** Default: as configured. */
  mode?: Mode;
}

export interface Call {
  /** Claude Code's tool names, or plain ones such as `bash` and `read_file`. Others are classed by name. */
  name: string;
  input: object;
  id?: string | undefined;
}

/** Run the call only on `pass`. A `hold` has a claim that a person can approve. */
export type CallDecision = {
  /** For the model, in place of the call's result. Empty for a pass. */
  reason: string;
  rule?: string;
} & ({ verdict: 'hold'; claim: string } | { verdict: 'pass' | 'deny'; claim?: string });

export interface InspectedOutput {
  /** What the model should read. */
  output: string;
  source: string;
  score: number;
  risk: Risk;
  categories: Category[];
}

/** The gate for one conversation. */
export interface Guard {
  readonly session: string;
  level(): Level;
  /** Records what the user typed. Give it nobody else's words. */
  prompt(text: string): void;
  /** Before a tool runs. */
  check(call: Call): CallDecision;
  /** After it has run. */
  inspect(call: Call, output: unknown): Promise<InspectedOutput>;
  /** A person's yes to one held call. Never offer this to the model. */
  approve(claim: string, consent: { rationale: string; approver?: string; forSession?: boolean }): void;
  /** A person's word that the open findings are false alarms. */
  clear(consent: { rationale: string; approver?: string }): void;
  /** Voids this conversation's envelopes and approvals. */
  end(): void;
}

function checkRationale(consent?: { rationale: string }): void {
  if (typeof consent?.rationale !== 'string' || !consent.rationale.trim())
    throw new RangeError('the rationale is missing or blank');
}

export function createGuard(options: GuardOptions = {}): Guard {
  const { session = randomUUID(), state = 'memory', mode, cwd: folder = '.' } = checked(options);
  if (mode !== undefined && !MODES.includes(mode)) throw new RangeError(`mode must be one of ${MODES.join(', ')}`);
  if (state !== 'memory' && state !== 'project') throw new RangeError('state must be "memory" or "project"');
  const cwd = resolve(folder);
  const inMemory = memoryState();

  const open = (): SessionContext => {
    const disk = { ...thisMachine(), loadsInstructions: false };
    const machine = state === 'project' ? disk : inMemory(disk);
    const context = openSession(machine, { id: session, cwd, agent: 'library' });
    context.observe = callersObserver();
    if (mode) context.config = { ...context.config, settings: { ...context.config.settings, mode } };
    return context;
  };
  const toolCall = ({ name, input, id }: Call): ToolCall => {
    if (typeof name !== 'string' || !isObject(input)) throw new TypeError('a call needs a name and an input object');
    if (isDeeperThan(input, MAX_DEPTH)) throw new RangeError(`the input is nested more than ${MAX_DEPTH} levels deep`);
    // As an agent would send it: JSON has no `undefined`, and no objects but plain ones.
    return { name, input: JSON.parse(jsonOf(input, 'the input')), id, cwd };
  };
  // Files that change from now on count as just written.
  open();

  return {
    session,
    level: () => open().session.level(),
    prompt(text) {
      checkText(text);
      handle({ kind: 'prompt', text }, open());
    },
    check(call) {
      const { verdict, decision: _, effects: __, ...rest } = handle({ kind: 'call', call: toolCall(call) }, open());
      if (verdict === 'pass' || verdict === 'deny') return { ...rest, verdict };
      // No command can reach a claim that is kept in memory.
      const reason = state === 'memory' ? withoutCommands(rest.reason) : rest.reason;
      return { ...rest, verdict: 'hold', reason, claim: rest.claim as string };
    },
    async inspect(given, response) {
      const [call, text] = [toolCall(given), textOf(response, 'the output')];
      const observe = callersObserver();
      const opinion = await opinionOnOutput(open(), call, text);
      const context = open();
      let scored: Described | undefined;
      context.observe &&= (span) => {
        scored = span;
        observe?.(span);
      };
      const { replacement = text, source, finding } = handle({ kind: 'output', call, text, opinion }, context);
      const { score, risk, categories } = finding;
      return rememberScores({ output: replacement, source, score, risk, categories }, scored);
    },
    approve(id, consent) {
      checkRationale(consent);
      const { rationale, approver = 'library', forSession = false } = consent;
      const context = open();
      const claim = CLAIM_ID.test(id) ? readClaim(context.store, id) : undefined;
      if (claim?.session !== session) throw new RangeError(`this conversation has no open claim ${id}`);
      approve({ context, claim }, { rationale, approver }, forSession ? 'session' : 'once');
    },
    clear(consent) {
      checkRationale(consent);
      const { rationale, approver = 'library' } = consent;
      const context = open();
      const own = openFindings(context.store).filter(({ sessions }) => sessions.includes(context.session.id));
      clear(context.store, own, { rationale, approver });
    },
    end: () => void handle({ kind: 'end' }, open()),
  };
}
