import { type Approval, grant, waitingApprovals } from '../state/approvals.js';
import { removeBlocker } from '../state/blockers.js';
import { type Claim, listClaims, readClaim, rootOfClaim } from '../state/claims.js';
import { logEvent } from '../state/logs.js';
import type { Store } from '../state/store.js';
import { redact } from '../text/secrets.js';
import { type Context, openProject } from './context.js';
import type { Machine } from './machine.js';
import { withLock } from './rotate-key.js';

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

/** Claims that still wait for a person. */
export function pendingClaims(store: Store): Claim[] {
  const approved = new Set(waitingApprovals(store).map((approval) => approval.call_digest));
  return listClaims(store).filter((claim) => !approved.has(claim.digest));
}

/** Approves one call, once. Saying yes again before it is used adds nothing. */
export function approve({ context, claim }: Found, rationale: string, approver: string): Approval {
  const { store, config } = context;
  // The lock keeps a rotation from voiding the approval as it is written.
  return withLock(store, () => {
    const [waiting] = waitingApprovals(store, claim.digest);
    if (waiting) return waiting;
    const approval = grant(store, claim, {
      rationale: redact(rationale),
      approver,
      minutes: config.settings.approvalMinutes,
    });
    removeBlocker(store, claim.id);
    logEvent(store, 'approved', { session: claim.session, claim: claim.id, approver, rationale: approval.rationale });
    return approval;
  });
}
