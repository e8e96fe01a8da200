import { alwaysFor } from './always.js';
import { type Coverage, coverageOf } from './coverage.js';
import type { Decision, Pass, Stop } from './decision.js';
import type { Facts, Rules } from './facts.js';
import {
  faultGrounds,
  ownersGrounds,
  restrictionGrounds,
  schemaGrounds,
  stopGrounds,
  tamperGrounds,
} from './grounds.js';
import { alwaysAsks, isAlwaysHeld, stoppedByLevel } from './levels.js';
import { type Restriction, restrictionOn } from './permissions.js';
import { ruleText } from './rule.js';
import { type Scope, scopesOf } from './scopes.js';

/** The verdict on one call. The first row that applies wins. It does no I/O, and has no clock. */
export function decide(facts: Facts, rules: Rules): Decision {
  const { effects, fault, standing } = facts;

  // 1. A signed stop, or a fault. Under a fault, known reads go on.
  if (facts.halt || facts.messages.length > 0) return { verdict: 'deny', ...ownersGrounds(facts) };
  const mayGoOn = rules.onError === 'pass' || effects.every(({ kind }) => kind === 'read');
  if (fault && !mayGoOn) return { verdict: 'deny', ...faultGrounds(fault) };

  // 2. It touches the guard itself, breaks its schema, or matches a `deny` permission.
  const tampering = effects.filter(({ kind }) => kind === 'tamper');
  if (tampering.length > 0) return { verdict: 'deny', ...tamperGrounds(tampering, facts) };
  if (facts.mismatch) return { verdict: 'deny', ...schemaGrounds(facts.mismatch, facts) };
  const denied = restrictionOn(facts, 'deny');
  if (denied) return { verdict: 'deny', ...restrictionGrounds(denied, facts) };

  // The other rows need the session's state. A call that row 1 let go on under a fault passes without it,
  // unless the person wanted to be asked.
  if (fault && !standing) {
    const isAsked = rules.onError !== 'pass' && restrictionOn(facts, 'ask');
    return isAsked ? { verdict: 'deny', ...faultGrounds(fault) } : pass('level');
  }
  const unapproved = weigh(facts, rules);

  // 3. An unspent approval binds it. A signed yes for the session widens only here, by scopes that are worked out anew.
  const approval = facts.history?.approval;
  if (!approval) return unapproved;
  const widened = approval === 'session' && unapproved.verdict !== 'pass' ? unapproved.scopes : [];
  return pass('approved', [...unapproved.earned, ...widened]);
}

/** The rest of the rows. */
function weigh(facts: Facts, rules: Rules): Pass | Stop {
  const { standing } = facts;
  const stopped = stoppedByLevel(facts, rules);
  const coverage = coverageOf(stopped, facts, rules);

  // 4. It changes policy or hook settings, carries a forged envelope, or does more than a flagged session may.
  const isHeld = stopped.some(isAlwaysHeld) || (standing?.level === 'flagged' && stopped.length > 0);
  if (isHeld) return stop('hold', { uncovered: stopped, earned: [], allowances: [] }, facts, rules);
  if (facts.objection) return stop('hold', coverage, facts, rules);

  // 5. It sends a secret, leaves the sandbox, or matches an `ask` permission.
  if (stopped.some(alwaysAsks)) return stop('ask', coverage, facts, rules);
  const asked = restrictionOn(facts, 'ask');
  if (asked) return stop('ask', coverage, facts, rules, asked);

  // 6. Each effect that its level would stop is covered by a permission, a remembered yes or the user's own order.
  const { uncovered, earned, allowances: permissions } = coverage;
  if (stopped.length > 0 && uncovered.length === 0)
    return permissions.length > 0
      ? { ...pass('permission', earned), permissions }
      : pass('requested-or-remembered', earned);

  // 7. The table of levels. A masked copy shows no credential.
  if (stopped.length > 0 && facts.maskable) return pass('masked');
  return stopped.length > 0 ? stop('ask', coverage, facts, rules) : pass('level');
}

function pass(rule: Pass['rule'], earned: Scope[] = []): Pass {
  return { verdict: 'pass', rule, earned };
}

function stop(verdict: Stop['verdict'], coverage: Coverage, facts: Facts, rules: Rules, asked?: Restriction): Stop {
  const isAskable = verdict === 'ask';
  const effects = [...new Set([...coverage.uncovered, ...(asked?.effects ?? [])])];
  // An `ask` permission asks every time, so there is nothing to remember.
  const isRemembered = isAskable && !asked && !effects.some(alwaysAsks);
  const scopes = isRemembered ? scopesOf(facts.call, effects) : [];
  const always = isRemembered ? alwaysFor(effects, facts, rules) : { rules: [], isWhole: false };
  return {
    verdict: facts.canAsk ? verdict : 'hold',
    isAskable,
    ...(asked ? restrictionGrounds({ ...asked, effects }, facts) : stopGrounds(coverage, facts, rules)),
    effects,
    scopes,
    // In `strict` the person chose to be asked each time.
    promptScopes: rules.mode === 'strict' || rules.needsSignature ? [] : scopes,
    always,
    isHabit: always.isWhole && always.rules.every((rule) => facts.history?.habits.includes(ruleText(rule))),
    earned: coverage.earned,
  };
}
