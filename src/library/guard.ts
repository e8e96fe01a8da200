import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Category, Risk } from '../detect/finding.js';
import { distinct, type Effect, type ToolCall } from '../effects/effect.js';
import { withoutMarks } from '../effects/unknown.js';
import { approve } from '../guard/approve.js';
import { clear, openFindings } from '../guard/clear.js';
import { openSession, type SessionContext } from '../guard/context.js';
import { handle } from '../guard/handle.js';
import { emptyMemory, type Memory, memoryState, thisMachine } from '../guard/machine.js';
import { withoutCommands } from '../guard/messages.js';
import { opinionOnOutput } from '../guard/second-opinion.js';
import { type Level, MODES, type Mode } from '../policy/verdict.js';
import { CLAIM_ID, readClaim } from '../state/claims.js';
import type { Described } from '../telemetry/spans.js';
import { visibleLine } from '../text/display.js';
import { isDeeperThan, isObject, MAX_DEPTH } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { checkText } from './detection.js';
import type { KeyOptions } from './envelopes.js';
import { fromExport, toExport } from './exported-state.js';
import { checked } from './options.js';
import { ownPolicy } from './own-policy.js';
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
  /** The rows of a `tools.yml`, or the whole file as an object. They come after the configured ones. */
  tools?: readonly object[] | { tools?: readonly object[]; servers?: readonly object[] } | undefined;
  /** As in `permissions.yml`. They add to the configured ones. */
  permissions?: { allow?: readonly string[]; ask?: readonly string[]; deny?: readonly string[] } | undefined;
}

/** `cwd` is by default the folder of the guard that was exported. `session` is the conversation that you expect. */
export interface RestoreOptions extends Omit<GuardOptions, 'state'>, KeyOptions {}

export interface Call {
  /** Claude Code's tool names, or plain ones such as `bash` and `read_file`. Others are classed by name. */
  name: string;
  input: object;
  id?: string | undefined;
}

/** One thing that a call would do. */
export interface CallEffect {
  /** Such as `read`, `write`, `exec`, `fetch`, `send` or `push`. Later releases may add kinds. */
  kind: string;
  /** The tool or program that does it. */
  via: string;
  /** A path, host or name, without secrets. `…` stands for a part that is known only once the call runs. */
  target?: string;
}

/** Run the call only on `pass`. A `hold` has a claim that a person can approve. */
export type CallDecision = {
  /** For the model, in place of the call's result. Empty for a pass. */
  reason: string;
  rule?: string;
  effects: CallEffect[];
} & ({ verdict: 'hold'; claim: string } | { verdict: 'pass' | 'deny'; claim?: string });

export interface InspectedOutput {
  /** What the model should read. */
  output: string;
  source: string;
  score: number;
  risk: Risk;
  categories: Category[];
}

/** Plain JSON. Store it whole: its other fields are no part of the interface. */
export interface GuardState {
  format: 'devops-guard-state';
  version: number;
  session: string;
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
  /** All that the guard knows, for `restoreGuard`. It holds the guard's keys. With a `key`, it is signed. */
  exportState(options?: KeyOptions): GuardState;
}

function checkRationale(consent?: { rationale: string }): void {
  if (typeof consent?.rationale !== 'string' || !consent.rationale.trim())
    throw new RangeError('the rationale is missing or blank');
}

function asCallEffects(effects: readonly Effect[]): CallEffect[] {
  return distinct(
    effects.map(({ kind, via, target }) => ({
      kind,
      via,
      ...(target && { target: redact(withoutMarks(target, '…')) }),
    })),
  );
}

export function createGuard(options: GuardOptions = {}): Guard {
  return guardOver(emptyMemory(), checked(options));
}

/** Carries on a conversation from `exportState()`, or from its JSON text. Anything else throws. */
export function restoreGuard(state: GuardState | string, given: RestoreOptions = {}): Guard {
  const options: GuardOptions & KeyOptions = checked(given);
  if (options.state === 'project') throw new RangeError('a restored guard keeps its state in memory');
  const { memory, session, cwd } = fromExport(state, options);
  if ((options.session ?? session) !== session) throw new RangeError('the state is of another conversation');
  // The rules of its project would be missing without a word.
  if (options.cwd === undefined && !existsSync(cwd))
    throw new RangeError(`the state's folder ${visibleLine(cwd)} does not exist here; give a cwd`);
  return guardOver(memory, { ...options, session, cwd: options.cwd ?? cwd });
}

function guardOver(memory: Memory, options: GuardOptions): Guard {
  const { session = randomUUID(), state = 'memory', mode, cwd: folder = '.' } = options;
  if (mode !== undefined && !MODES.includes(mode)) throw new RangeError(`mode must be one of ${MODES.join(', ')}`);
  if (state !== 'memory' && state !== 'project') throw new RangeError('state must be "memory" or "project"');
  const cwd = resolve(folder);
  const inMemory = memoryState(memory);
  const withOwnPolicy = ownPolicy(options);

  const open = (): SessionContext => {
    const disk = { ...thisMachine(), loadsInstructions: false };
    const machine = state === 'project' ? disk : inMemory(disk);
    const context = withOwnPolicy(openSession(machine, { id: session, cwd, agent: 'library' }));
    context.observe = callersObserver();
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
      const { verdict, decision: _, ...ruling } = handle({ kind: 'call', call: toolCall(call) }, open());
      const rest = { ...ruling, effects: asCallEffects(ruling.effects) };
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
    exportState(given = {}) {
      if (state === 'project') throw new RangeError('this state is on disk: carry on with the same `session`');
      return toExport({ memory, session, cwd }, checked(given));
    },
  };
}
