import { argumentsOf } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import { kindOfTool } from '../effects/tools.js';
import { INSTRUCTIONS } from '../intent/exposure.js';
import { type Decision, FAULT_RULE, type Stop } from '../policy/decision.js';
import { ruleText } from '../policy/rule.js';
import { scopeText } from '../policy/scopes.js';
import { redeem, ticketFor } from '../state/approvals.js';
import { type ClaimedCall, closeClaim, raiseClaim } from '../state/claims.js';
import { logEvent } from '../state/events.js';
import { noteFailure } from '../state/failures.js';
import { noteYes } from '../state/habits.js';
import { noteModelPrompt } from '../state/model-prompts.js';
import { noteMoves } from '../state/moves.js';
import { takeMessage } from '../state/orders.js';
import { noteUse } from '../state/permissions.js';
import { Recall } from '../state/recall.js';
import { callSpan } from '../telemetry/spans.js';
import { tried, tryEach } from '../text/outcome.js';
import { redact, redactedStart } from '../text/secrets.js';
import { envelopesOfCall } from './check-envelopes.js';
import type { SessionContext } from './context.js';
import { noteFixtureEdit } from './fixtures.js';
import { notePageCall } from './follow-pages.js';
import { noteValuesWritten } from './follow-targets.js';
import { type Gathered, reachOf } from './gather.js';
import { writeMaskedCopy } from './masked-copy.js';
import { noteWebTool } from './read-unhooked.js';
import { isEnforced, recordOf } from './ruling.js';
import { provenanceOfCall } from './source.js';

const SUBJECT_CHARS = 200;

/** Takes what only one of several racing hooks may have. Returns the facts as they are if another was first. */
function takeOneShots(decision: Decision, facts: Gathered, { store }: SessionContext): Gathered | undefined {
  const { ticket, claimed, history } = facts;
  const inbox = facts.inbox.filter(takeMessage);
  if (inbox.length < facts.inbox.length)
    return { ...facts, inbox: [], messages: inbox.flatMap(({ text }) => text ?? []) };
  if (decision.rule !== 'approved' || !ticket || !claimed || !history || redeem(store, ticket)) return undefined;
  const next = ticketFor(store, claimed, facts.sighting);
  return { ...facts, ticket: next, history: { ...history, approval: reachOf(next) } };
}

function raise(stop: Stop, { call, standing }: Gathered, claimed: ClaimedCall, context: SessionContext): void {
  const { rule, summary, effects, blame } = stop;
  const rules = stop.always.rules.map(ruleText);
  raiseClaim(context.store, claimed, {
    verdict: stop.isAskable ? 'ask' : 'hold',
    rule,
    level: standing?.level ?? 'flagged',
    summary,
    effects,
    scopes: stop.scopes.map(scopeText),
    always: { rules, is_whole: stop.always.isWhole },
    blame,
  });
  if (stop.verdict === 'ask' && call.id)
    new Recall(context.session).noteQuestion(call.id, {
      claim: claimed.id,
      scopes: [...stop.promptScopes, ...stop.earned],
      rules,
    });
}

/** Recorded before the call runs, so that a lost post-tool hook leaves no session clean. */
function noteWhatFollows({ call, effects, moves }: Gathered, context: SessionContext): void {
  const { store, session, config } = context;
  const kind = kindOfTool(config.tools, call.name);
  if (kind === 'schedule' || kind === 'delegate' || kind === 'bookkeeping') {
    for (const text of argumentsOf(call.input, 'prompt'))
      noteModelPrompt(store, text, { session: session.id, isScheduled: kind === 'schedule' });
  }
  noteMoves(session, moves);
  notePageCall(context, call);
  noteValuesWritten(context, call, effects);
  if (tried(() => session.marks.isTainted()).value) return;
  const from = provenanceOfCall(context, call, effects);
  if (from && from.treatment !== 'scan') session.marks.taint({ tool: from.tool, origin: from.origin });
}

/** Enough of a call to know it again in the log. */
function subjectOf({ input }: ToolCall): string | undefined {
  const [subject] = (['command', 'url', 'path', 'query'] as const).flatMap((role) => argumentsOf(input, role));
  return subject && redactedStart(subject, SUBJECT_CHARS) + (subject.length > SUBJECT_CHARS ? '…' : '');
}

function log(decision: Decision, facts: Gathered, context: SessionContext): void {
  const { call, effects, standing, fault } = facts;
  const { mode } = context.config.settings;
  logEvent(context.store, 'call', {
    session: context.session.id,
    tool_call_id: call.id,
    tool: call.name,
    subject: subjectOf(call),
    level: standing?.level,
    mode: mode === 'audit' && isEnforced(decision, mode) ? undefined : mode,
    effects: [...new Set(effects.map(({ kind }) => kind))],
    // A refusal for a fault is no verdict on the call.
    ...(decision.rule !== FAULT_RULE && {
      ...recordOf(decision, facts),
      summary: decision.verdict === 'pass' ? undefined : decision.summary,
    }),
    blame: 'blame' in decision ? decision.blame : undefined,
    always: 'always' in decision && decision.always.isWhole ? decision.always.rules.map(ruleText) : undefined,
    permissions: decision.permissions?.map(({ answer, rule }) => redact(`${answer}: ${ruleText(rule)}`)),
    problem: fault?.message,
  });
}

/** What a call that passes leaves behind. Losing any of it can only mean another question. */
function notePass({ earned }: Pick<Stop, 'earned'>, { call, claimed }: Gathered, context: SessionContext): void {
  const { store, session } = context;
  const recall = new Recall(session);
  for (const scope of earned) recall.remember(scope);
  if (!claimed) return;
  closeClaim(store, claimed.id);
  // Where a repeat has the same id, its running must not count as a yes to the earlier question.
  if (call.id) recall.takeQuestion(call.id);
}

/** Every write that follows from a decision. Returns the facts as they now are, if it has to be made again. */
export function commit(decision: Decision, facts: Gathered, context: SessionContext): Gathered | undefined {
  const { claimed, unhooked, maskable } = facts;
  const enforced = isEnforced(decision, context.config.settings.mode);
  // Without its copy, the read is asked about like any other.
  if (decision.rule === 'masked' && maskable && enforced) {
    if (tried(() => writeMaskedCopy(maskable, context)).fault) return { ...facts, maskable: undefined };
  }
  const taken = tried(() => {
    const changed = takeOneShots(decision, facts, context);
    if (!changed && claimed && 'scopes' in decision) raise(decision, facts, claimed, context);
    return changed;
  });
  if (taken.value) return taken.value;
  // A stop without its claim could never be approved, and an approval that cannot be spent must not count.
  if (taken.fault) return { ...facts, fault: facts.fault ?? taken.fault, standing: undefined, inbox: [] };

  const mayRun = /^(?:pass|ask)$/.test(decision.verdict) || !enforced;
  const fault = tryEach(
    () => unhooked && context.session.marks.taint(unhooked),
    () => unhooked && unhooked.tool !== INSTRUCTIONS && noteWebTool(context, unhooked.origin),
    () => mayRun && noteWhatFollows(facts, context),
    () => log(decision, facts, context),
  );
  if (fault && decision.verdict !== 'pass') noteFailure(() => context.store.user, fault.message);
  // A spent approval stands even if its log line could not be written.
  if (fault && !facts.fault && mayRun && decision.rule !== 'approved') return { ...facts, fault };
  if (mayRun) tried(() => noteFixtureEdit(context, facts.call, facts.effects));
  if (decision.verdict === 'pass') tried(() => notePass(decision, facts, context));
  for (const permission of decision.permissions ?? []) tried(() => noteUse(context.store, permission));
  context.observe?.(
    callSpan(
      { ...context, fault: facts.fault ?? fault },
      { ...facts, ...recordOf(decision, facts) },
      tried(() => envelopesOfCall(context, facts.call)).value,
    ),
  );
  return undefined;
}

/** A call that was put to the person has run, so they said yes. */
export function commitAnswer({ store, session }: SessionContext, call: ToolCall): void {
  const recall = new Recall(session);
  const asked = call.id === undefined ? undefined : recall.takeQuestion(call.id);
  if (!asked) return;
  for (const scope of asked.scopes) recall.remember(scope);
  noteYes(store, session.id, asked.rules);
  closeClaim(store, asked.claim);
  logEvent(store, 'approved', { session: session.id, claim: asked.claim, approver: "the agent's own prompt" });
}
