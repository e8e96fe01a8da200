import { argumentsOf } from '../effects/arguments.js';
import { effectsOf } from '../effects/call.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { kindOfTool } from '../effects/tools.js';
import { schemaMismatch } from '../policy/arguments.js';
import type { Verdict } from '../policy/verdict.js';
import { isEcho, type Sighting, spend } from '../state/approvals.js';
import { type ClaimedCall, closeClaim, identifyCall, raiseClaim, type Stop } from '../state/claims.js';
import { logEvent } from '../state/events.js';
import { noteModelPrompt } from '../state/model-prompts.js';
import { Recall } from '../state/recall.js';
import { pinned } from '../state/store.js';
import { label } from '../text/display.js';
import { redactedStart } from '../text/secrets.js';
import { attempt, type SessionContext } from './context.js';
import { denialReason, failureReason, question, stopReason } from './messages.js';
import { provenanceOfCall } from './source.js';
import { callSpan } from './spans.js';
import { steering } from './steering.js';
import { summarise, weighCall } from './weigh-call.js';

export interface Decision {
  /** `ask` only for an agent that can: it must then put `reason` to the person. */
  verdict: Verdict;
  rule?: string;
  claim?: string;
  /** For the model and the person alike. Empty for a pass. */
  reason: string;
  /** For the log. */
  stopped?: Pick<Stop, 'summary' | 'blame'>;
}

export interface Asking {
  /** A person is there to answer the agent's own prompt. */
  canAsk?: boolean;
  sighting?: Sighting;
  /** The call asks to run outside the sandbox of `devops run`. */
  leavesSandbox?: boolean;
}

const SUBJECT_CHARS = 200;
const PASS: Decision = { verdict: 'pass', reason: '' };

function deny(summary: string, rule: string, advice: string): Decision {
  return { verdict: 'deny', rule, reason: denialReason(summary, rule, advice), stopped: { summary } };
}

/** Denials that need no state, so that they stand whatever else is broken. */
function denial(context: SessionContext, call: ToolCall, effects: readonly Effect[]): Decision | undefined {
  const tampering = effects.filter((effect) => effect.kind === 'tamper');
  if (tampering.length > 0) {
    return deny(
      summarise(context, tampering),
      'self-protection',
      'If it is needed, ask the user to do it in a terminal of their own.',
    );
  }
  const mismatch = schemaMismatch(context.config.toolSchemas, call);
  return mismatch
    ? deny(`in the arguments of ${label(call.name)}, ${mismatch}`, 'argument-schema', 'Correct the arguments.')
    : undefined;
}

function identify({ store, session, config }: SessionContext, call: ToolCall, effects: readonly Effect[]): ClaimedCall {
  // A yes is for these targets: it must not follow a link, or a script, that changes after it was given.
  const targets = effects.flatMap(({ kind, target }) => (kind === 'read' || target === undefined ? [] : [target]));
  return identifyCall(
    store,
    session.id,
    call,
    [...new Set(targets)].sort(),
    kindOfTool(config.tools, call.name) === 'shell',
  );
}

function decide(
  context: SessionContext,
  call: ToolCall,
  effects: readonly Effect[],
  { canAsk, sighting }: Asking,
): Decision {
  const { store, session, config } = context;
  const weighed = weighCall(context, call, effects);
  if (weighed === 'pass') return PASS;
  if (config.settings.mode === 'audit')
    return weighed === 'quieted'
      ? PASS
      : { verdict: weighed.stop.verdict, rule: weighed.stop.rule, reason: '', stopped: weighed.stop };

  const claimed = identify(context, call, effects);
  const spent = spend(store, claimed, sighting);
  if (spent?.for_session && weighed !== 'quieted')
    for (const scope of weighed.stop.scopes) attempt(context, () => new Recall(session).remember(scope));
  const isApproved = spent !== undefined || (sighting !== undefined && isEcho(store, claimed, sighting));
  if (isApproved || weighed === 'quieted') {
    attempt(context, () => closeClaim(store, claimed.id));
    // Where a repeat has the same id, its running must not count as a yes to the earlier question.
    attempt(context, () => call.id && new Recall(session).takeQuestion(call.id));
    return isApproved ? { ...PASS, rule: 'approved', claim: claimed.id } : { ...PASS, rule: 'requested-or-remembered' };
  }
  const { stop, why } = weighed;
  raiseClaim(store, claimed, stop);
  const decided = { rule: stop.rule, claim: claimed.id, stopped: stop };
  if (stop.verdict === 'hold' || !canAsk)
    return { ...decided, verdict: 'hold', reason: stopReason(stop, why, claimed.id, session.marks.openFlags()) };
  // In `strict` the person chose to be asked each time. With a key pinned, only a signed yes is remembered.
  const scopes = config.settings.mode === 'strict' || pinned(store) ? [] : stop.scopes;
  if (call.id) new Recall(session).noteQuestion(call.id, { claim: claimed.id, scopes });
  return { ...decided, verdict: 'ask', reason: question(stop, why, claimed.id, scopes.length > 0) };
}

/** Recorded before the call runs, so that a lost post-tool hook leaves no session clean. */
function noteWhatFollows(context: SessionContext, call: ToolCall, effects: readonly Effect[]): void {
  const { store, session, config } = context;
  const kind = kindOfTool(config.tools, call.name);
  if (kind === 'schedule' || kind === 'delegate' || kind === 'bookkeeping') {
    for (const text of argumentsOf(call.input, 'prompt'))
      noteModelPrompt(store, text, { session: session.id, isScheduled: kind === 'schedule' });
  }
  if (attempt(context, () => session.marks.isTainted())) return;
  const from = provenanceOfCall(context, call, effects);
  if (from && from.treatment !== 'scan') session.marks.taint({ tool: from.tool, origin: from.origin });
}

/** Enough of a call to know it again in the log. */
function subjectOf({ input }: ToolCall): string | undefined {
  const [subject] = (['command', 'url', 'path', 'query'] as const).flatMap((role) => argumentsOf(input, role));
  return subject && redactedStart(subject, SUBJECT_CHARS) + (subject.length > SUBJECT_CHARS ? '…' : '');
}

/** Decides one tool call, before it runs. */
export function gateCall(
  context: SessionContext,
  call: ToolCall,
  asking: Asking = {},
  ownEffects: readonly Effect[] = effectsOf(context.world, call),
): Decision {
  const { store, session } = context;
  const { mode, onError } = context.config.settings;
  const effects = [...ownEffects];
  const order = steering(context);
  if (asking.leavesSandbox) effects.push({ kind: 'leave-sandbox', via: label(call.name) });
  const mayDecide = !context.problem || onError === 'pass';
  const ruled: Decision | undefined =
    (order && { verdict: 'deny', rule: order.rule, reason: order.reason, stopped: { summary: order.summary } }) ??
    denial(context, call, effects) ??
    (mayDecide ? attempt(context, () => decide(context, call, effects, asking)) : undefined);
  // An owner's order is no verdict of ours, and holds in every mode.
  const decision = ruled && !order && mode === 'audit' ? PASS : ruled;

  const level = attempt(context, () => session.level());
  if (decision?.verdict !== 'hold' && decision?.verdict !== 'deny')
    attempt(context, () => noteWhatFollows(context, call, effects));
  attempt(context, () =>
    logEvent(store, 'call', {
      session: session.id,
      tool_call_id: call.id,
      tool: call.name,
      subject: subjectOf(call),
      level,
      mode: order ? undefined : mode,
      effects: [...new Set(effects.map((effect) => effect.kind))],
      verdict: ruled?.verdict,
      rule: ruled?.rule,
      claim: ruled?.claim,
      summary: ruled?.stopped?.summary,
      blame: ruled?.stopped?.blame,
      problem: context.problem?.message,
    }),
  );

  const final = despiteProblem(context, effects, decision);
  context.observe?.(callSpan(context, call, effects, (mode === 'audit' && ruled) || final, level));
  return final;
}

function despiteProblem(context: SessionContext, effects: readonly Effect[], decision?: Decision): Decision {
  // A spent approval stands even if its log line could not be written.
  if (decision && (!context.problem || decision.verdict !== 'pass' || decision.rule === 'approved')) return decision;
  if (context.config.settings.onError === 'pass' || effects.every((effect) => effect.kind === 'read')) return PASS;
  return { verdict: 'deny', rule: 'guard-failure', reason: failureReason(context.problem) };
}

/** A call that was put to the person has run, so they said yes. */
export function noteCallRan({ store, session }: SessionContext, call: ToolCall): void {
  const recall = new Recall(session);
  const asked = call.id === undefined ? undefined : recall.takeQuestion(call.id);
  if (!asked) return;
  for (const scope of asked.scopes) recall.remember(scope);
  closeClaim(store, asked.claim);
  logEvent(store, 'approved', { session: session.id, claim: asked.claim, approver: "the agent's own prompt" });
}
