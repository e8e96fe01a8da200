import { effectsOf } from '../effects/call.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { kindOfTool } from '../effects/tools.js';
import { schemaMismatch } from '../policy/arguments.js';
import { judge } from '../policy/judge.js';
import type { Verdict } from '../policy/verdict.js';
import { describeEffect } from '../policy/wording.js';
import { spend } from '../state/approvals.js';
import { closeClaim, identifyCall, raiseClaim, type Stop } from '../state/claims.js';
import { logEvent } from '../state/logs.js';
import { label } from '../text/display.js';
import { redact } from '../text/secrets.js';
import { checkEnvelopes } from './check-envelopes.js';
import { attempt, type SessionContext, shortPath } from './context.js';
import { denialReason, describeFlag, failureReason, stopReason } from './messages.js';
import { provenanceOfCall } from './source.js';

export interface Decision {
  verdict: Verdict;
  rule?: string;
  claim?: string;
  /** For the model and the person alike. Empty for a pass. */
  reason: string;
}

const PASS: Decision = { verdict: 'pass', reason: '' };

function deny(summary: string, rule: string, advice: string): Decision {
  return { verdict: 'deny', rule, reason: denialReason(summary, rule, advice) };
}

function summarise(context: SessionContext, effects: readonly Effect[]): string {
  const sentences = effects.map((effect) => describeEffect(effect, (target) => redact(shortPath(context, target))));
  const distinct = [...new Set(sentences)];
  return distinct.slice(0, 3).join('; ') + (distinct.length > 3 ? `; and ${distinct.length - 3} more` : '');
}

/** Lets a stopped call through on an approval, or else records its claim. */
function stopUnlessApproved(context: SessionContext, call: ToolCall, stop: Stop, why: string): Decision {
  const { store, session } = context;
  const claimed = identifyCall(store, session.id, call, kindOfTool(context.config.tools, call.name) === 'shell');
  if (spend(store, claimed)) {
    closeClaim(store, claimed.id);
    return { ...PASS, rule: 'approved', claim: claimed.id };
  }
  raiseClaim(store, claimed, stop);
  const reason = stopReason(stop, why, claimed.id, session.marks.openFlags());
  return { verdict: stop.verdict, rule: stop.rule, claim: claimed.id, reason };
}

function decide(context: SessionContext, call: ToolCall, effects: Effect[]): Decision {
  const level = context.session.level();
  const { verdict, stopped } = judge(effects, level);
  const objection = checkEnvelopes(context, call, effects);
  if (verdict === 'pass' && !objection) return PASS;

  const flag = context.session.marks.openFlags().at(-1);
  const { rule, summary, why } = objection ?? {
    rule: flag ? 'flagged' : 'guard-settings',
    summary: summarise(context, stopped),
    why: flag ? `this conversation is flagged: ${describeFlag(flag)}.` : 'those files decide whether the guard runs.',
  };
  const blame = flag && { tool: flag.tool, origin: flag.origin };
  return stopUnlessApproved(context, call, { verdict: 'hold', rule, level, summary, effects: stopped, blame }, why);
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

/** Decides one tool call, before it runs. */
export function gateCall(context: SessionContext, call: ToolCall): Decision {
  const { store, session } = context;
  const effects = effectsOf(context.world, call);
  const denied = denial(context, call, effects);
  const decision = denied ?? (context.problem ? undefined : attempt(context, () => decide(context, call, effects)));

  // Taint is recorded now, so that a lost post-tool hook leaves no session clean.
  if ((decision?.verdict ?? 'pass') === 'pass' && !attempt(context, () => session.marks.isTainted())) {
    const from = provenanceOfCall(context, call, effects);
    if (from && from.treatment !== 'scan')
      attempt(context, () => session.marks.taint({ tool: from.tool, origin: from.origin }));
  }
  attempt(context, () =>
    logEvent(store, 'call', {
      session: session.id,
      tool_call_id: call.id,
      tool: call.name,
      level: session.level(),
      effects: [...new Set(effects.map((effect) => effect.kind))],
      verdict: decision?.verdict,
      rule: decision?.rule,
      claim: decision?.claim,
      problem: context.problem?.message,
    }),
  );

  if (decision && (decision.verdict !== 'pass' || !context.problem)) return decision;
  if (context.config.settings.onError === 'pass' || effects.every((effect) => effect.kind === 'read')) return PASS;
  return { verdict: 'deny', rule: 'guard-failure', reason: failureReason(context.problem) };
}
