import { schemaMismatch } from './arguments.js';
import { type Coverage, coverageOf } from './coverage.js';
import type { Decision, Pass, Stop } from './decision.js';
import type { Facts, Rules } from './facts.js';
import { faultGrounds, ownersGrounds, schemaGrounds, stopGrounds, tamperGrounds } from './grounds.js';
import { alwaysAsks, isAlwaysHeld, stoppedByLevel } from './levels.js';
import { type Scope, scopesOf } from './scopes.js';

/** The verdict on one call. The first row that applies wins. It does no I/O, and has no clock. */
export function decide(facts: Facts, rules: Rules): Decision {
  const { effects, fault, standing } = facts;

  // 1. A signed stop, or a fault. Under a fault, known reads go on.
  if (facts.halt || facts.messages.length > 0) return { verdict: 'deny', ...ownersGrounds(facts) };
  const mayGoOn = rules.onError === 'pass' || effects.every(({ kind }) => kind === 'read');
  if (fault && !mayGoOn) return { verdict: 'deny', ...faultGrounds(fault) };

  // 2. It touches the guard itself, or breaks its schema.
  const tampering = effects.filter(({ kind }) => kind === 'tamper');
  if (tampering.length > 0) return { verdict: 'deny', ...tamperGrounds(tampering, facts) };
  const mismatch = schemaMismatch(rules.toolSchemas, facts.call);
  if (mismatch) return { verdict: 'deny', ...schemaGrounds(mismatch, facts) };

  // The other rows need the session's state. A call that row 1 let go on under a fault passes without it.
  if (fault && !standing) return pass('level');
  const stopped = stoppedByLevel(facts, rules);
  const coverage = coverageOf(stopped, facts, rules);

  // 3. An unspent approval binds it.
  if (facts.history?.isApproved) return pass('approved', standing?.level === 'flagged' ? [] : coverage.earned);

  // 4. It changes policy or hook settings, carries a forged envelope, or does more than a flagged session may.
  const isHeld = stopped.some(isAlwaysHeld) || (standing?.level === 'flagged' && stopped.length > 0);
  if (isHeld) return stop('hold', { uncovered: stopped, earned: [] }, facts, rules);
  if (facts.objection) return stop('hold', coverage, facts, rules);

  // 5. It sends a secret, or leaves the sandbox.
  if (stopped.some(alwaysAsks)) return stop('ask', coverage, facts, rules);

  // 6. Each effect that its level would stop is covered by a remembered yes or by the user's own order.
  if (stopped.length > 0 && coverage.uncovered.length === 0) return pass('requested-or-remembered', coverage.earned);

  // 7. The table of levels.
  return stopped.length > 0 ? stop('ask', coverage, facts, rules) : pass('level');
}

function pass(rule: Pass['rule'], earned: Scope[] = []): Pass {
  return { verdict: 'pass', rule, earned };
}

function stop(verdict: Stop['verdict'], coverage: Coverage, facts: Facts, rules: Rules): Stop {
  const isAskable = verdict === 'ask';
  const scopes = isAskable ? scopesOf(facts.call, coverage.uncovered) : [];
  return {
    verdict: facts.canAsk ? verdict : 'hold',
    isAskable,
    ...stopGrounds(coverage, facts, rules),
    effects: coverage.uncovered,
    scopes,
    // In `strict` the person chose to be asked each time.
    promptScopes: rules.mode === 'strict' || rules.needsSignature ? [] : scopes,
    earned: coverage.earned,
  };
}
