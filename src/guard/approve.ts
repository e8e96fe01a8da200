import { describeCover } from '../policy/describe-rule.js';
import { parseRule } from '../policy/rule.js';
import { storedScopes } from '../policy/scopes.js';
import { type Approval, type Consent, grant, waitingApprovals, withdraw } from '../state/approvals.js';
import { removeBlocker } from '../state/blockers.js';
import { type Claim, closeClaim, listClaims, readClaim, rootOfClaim } from '../state/claims.js';
import { logEvent } from '../state/events.js';
import { Recall } from '../state/recall.js';
import { Session } from '../state/session.js';
import type { Store } from '../state/store.js';
import { redact } from '../text/secrets.js';
import { type Context, openProject } from './context.js';
import type { Machine } from './machine.js';
import { permit } from './permit.js';
import { withLock } from './rotate-key.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const WEEK_MS = 7 * DAY_MS;

export interface Found {
  context: Context;
  claim: Claim;
}

/** Finds a claim from any folder. */
export function findClaim(machine: Machine, cwd: string, id: string): Found | undefined {
  const context = openProject(machine, rootOfClaim(machine.user, id) ?? cwd);
  const claim = readClaim(context.store, id);
  return claim && { context, claim };
}

/** A call that is repeated is claimed anew, so nothing is lost with a claim that closes. */
function isStale(store: Store, claim: Claim): boolean {
  const age = Date.now() - Date.parse(claim.last_seen);
  return age > WEEK_MS || (age > DAY_MS && !new Session(store, claim.session).isLive());
}

function unapproved(store: Store): Claim[] {
  const approved = new Set(waitingApprovals(store).map((approval) => approval.call_digest));
  return listClaims(store).filter((claim) => !approved.has(claim.digest));
}

/** Claims that still wait for a person. */
export function pendingClaims(store: Store): Claim[] {
  return unapproved(store).filter((claim) => !isStale(store, claim));
}

export function closeStaleClaims(store: Store): void {
  for (const { id, session } of unapproved(store).filter((claim) => isStale(store, claim))) {
    closeClaim(store, id);
    logEvent(store, 'claim-lapsed', { session, claim: id });
  }
}

/** How long a yes is remembered. */
export type Span = 'once' | 'session' | 'always';

export interface Approved {
  approval: Approval;
  wasWaiting: boolean;
  /** What else passes for the rest of the session. */
  scopes: string[];
  /** What is allowed in this project from now on. */
  rules: string[];
}

/** What "always" leaves to the session. The rest is not remembered there too, or it would outlast the rule's removal. */
export function scopesBeyondRules({ scopes, always }: Claim): string[] {
  if (always?.is_whole) return [];
  const covered = (always?.rules ?? []).map((rule) => describeCover(parseRule(rule)));
  return scopes.filter((text) => !storedScopes([text]).some((scope) => covered.includes(describeCover(scope))));
}

/** Approves one call, once. Saying yes again before it is used adds no second use. */
export function approve({ context, claim }: Found, consent: Omit<Consent, 'minutes'>, span: Span): Approved {
  const { store, config } = context;
  const rules = span === 'always' ? (claim.always?.rules ?? []) : [];
  const scopes = span === 'once' ? [] : span === 'session' ? claim.scopes : scopesBeyondRules(claim);
  const forSession = span === 'session' || scopes.length > 0;
  const rationale = redact(consent.rationale);
  const operator = consent.signer?.id ?? consent.command?.issued_by;
  // The lock keeps a rotation from voiding the approval as it is written.
  return withLock(store, () => {
    const [waiting] = waitingApprovals(store, claim.digest);
    // A signed yes for the session is a new approval, and takes the place of one for the call alone.
    const isWidened = operator && forSession && waiting && !waiting.for_session;
    if (isWidened) withdraw(store, waiting);
    const approval =
      (!isWidened && waiting) ||
      grant(store, claim, { ...consent, rationale, minutes: config.settings.approvalMinutes }, forSession);
    const recall = new Recall(new Session(store, claim.session));
    if (!operator) for (const scope of storedScopes(scopes)) recall.remember(scope);
    removeBlocker(store, claim.id);
    logEvent(store, 'approved', {
      session: claim.session,
      claim: claim.id,
      approver: consent.approver,
      operator,
      command: consent.command?.id,
      rationale,
      scopes,
      rules: rules.length > 0 ? rules : undefined,
    });
    const { approver, signer } = consent;
    if (rules.length > 0)
      permit(
        store,
        { answer: 'allow', rules: rules.map(parseRule), reach: 'project', approver, signer },
        undefined,
        claim.id,
      );
    return { approval, wasWaiting: waiting !== undefined, scopes, rules };
  });
}

/** Takes a claim off the list, with any unused approval. If the agent repeats the call, it is stopped and listed again. */
export function reject({ context: { store }, claim }: Found, approver: string): void {
  for (const approval of waitingApprovals(store, claim.digest)) withdraw(store, approval);
  closeClaim(store, claim.id);
  logEvent(store, 'rejected', { session: claim.session, claim: claim.id, approver });
}
