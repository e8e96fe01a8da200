import type { Effect } from '../effects/effect.js';
import { noProjectRoot } from '../platform/project.js';
import { type Decision, FAULT_RULE, OWNERS_RULES } from '../policy/decision.js';
import type { Mode, Verdict } from '../policy/verdict.js';
import type { JsonObject } from '../text/json.js';
import type { SessionContext } from './context.js';
import type { Gathered } from './gather.js';
import { redirected } from './masked-copy.js';
import { denialReason, failureReason, ownersReason, question, stopReason } from './messages.js';

/** The answer to a call. */
export interface Ruling {
  /** `ask` only for an agent that can: it must then put `reason` to the person. */
  verdict: Verdict;
  rule?: string;
  claim?: string;
  /** For the model and the person alike. Empty for a pass. */
  reason: string;
  /** What was decided, whether or not the mode enforces it. */
  decision: Decision;
  effects: readonly Effect[];
  /** For a pass to a masked copy: the arguments that the call must run with. */
  redirect?: JsonObject;
}

function isOwners({ rule }: Decision): boolean {
  return Object.values<string>(OWNERS_RULES).includes(rule);
}

/** A fault or an owner's command is no verdict of ours, and holds in `audit` too. */
export function isEnforced(decision: Decision, mode: Mode): boolean {
  return mode !== 'audit' || decision.rule === FAULT_RULE || isOwners(decision);
}

/** A decision as the log and other programs are told it. An everyday pass names no rule. */
export function recordOf(decision: Decision, { claimed }: Gathered): Pick<Ruling, 'verdict' | 'rule' | 'claim'> {
  const { verdict, rule } = decision;
  const hasClaim = claimed && (rule === 'approved' || 'scopes' in decision);
  return { verdict, ...(rule !== 'level' && { rule }), ...(hasClaim && { claim: claimed.id }) };
}

function reasonFor(decision: Decision, facts: Gathered, root: string): string {
  if (decision.verdict === 'pass') return '';
  if (decision.rule === FAULT_RULE) return failureReason(facts.fault);
  if (isOwners(decision)) return ownersReason(decision, facts);
  if (decision.verdict === 'deny') return denialReason(decision);
  const audience = {
    claim: facts.claimed?.id ?? '',
    flags: facts.history?.flags ?? [],
    shellPrefix: facts.shellPrefix,
    hasNoProject: root === noProjectRoot(),
  };
  return decision.verdict === 'ask' ? question(decision, audience) : stopReason(decision, audience);
}

export function rulingOn(decision: Decision, facts: Gathered, context: SessionContext): Ruling {
  const { config } = context;
  const { effects, maskable, call } = facts;
  if (!isEnforced(decision, config.settings.mode)) return { verdict: 'pass', reason: '', decision, effects };
  const redirect = decision.rule === 'masked' && maskable ? redirected(call, maskable, context) : undefined;
  return {
    ...recordOf(decision, facts),
    reason: reasonFor(decision, facts, context.store.root),
    decision,
    effects,
    ...(redirect && { redirect }),
  };
}
