import { randomHex } from '../crypto/digest.js';
import type { JsonObject } from '../text/json.js';
import type { ClaimedCall } from './claims.js';
import { now, readRecords, record } from './folder.js';
import { workingKey } from './keys.js';
import { Session } from './session.js';
import { isSigned, signRecord } from './signed.js';
import type { Store } from './store.js';

export const APPROVALS = 'approvals.jsonl';
const LABEL = 'devops/approval/v1';

export interface Approval {
  timestamp: string;
  claim_id: string;
  session: string;
  rationale: string;
  approver_identity: string;
  approval_token: string;
  call_digest: string;
  expires_at: string;
}

export interface Consent {
  rationale: string;
  approver: string;
  minutes: number;
}

export function grant(store: Store, call: ClaimedCall, consent: Consent): Approval {
  const approval: Approval = {
    timestamp: now(),
    claim_id: call.id,
    session: call.session,
    rationale: consent.rationale,
    approver_identity: consent.approver,
    approval_token: randomHex(16),
    call_digest: call.digest,
    expires_at: new Date(Date.now() + consent.minutes * 60_000).toISOString(),
  };
  const key = workingKey(store, 'approval', new Session(store, call.session).epoch());
  store.project.appendLine(APPROVALS, signRecord(key, LABEL, approval));
  return approval;
}

/** Whether a line was signed with keys that are still in force. */
export function isGenuine(store: Store, line: JsonObject): boolean {
  const epoch = typeof line.session === 'string' ? new Session(store, line.session).currentEpoch() : undefined;
  return epoch !== undefined && isSigned(workingKey(store, 'approval', epoch), LABEL, line);
}

/** Approvals that would let a call through now: for one call, or for any. */
export function waitingApprovals(store: Store, callDigest?: string): Approval[] {
  const lines = readRecords(store.project, APPROVALS).filter(
    (line) =>
      (callDigest === undefined || line.call_digest === callDigest) &&
      Date.parse(String(line.expires_at)) > Date.now() &&
      isGenuine(store, line) &&
      !store.user.stat(`spent/${line.approval_token}`),
  );
  return lines as unknown as Approval[];
}

/**
 * Uses up one approval of this call, if there is one. The decision is the exclusive creation of a file outside the
 * project, so neither a race nor a restored copy of the project's state spends a token twice.
 */
export function spend(store: Store, call: ClaimedCall): Approval | undefined {
  for (const approval of waitingApprovals(store, call.digest)) {
    const { approval_token, claim_id, session, expires_at } = approval;
    if (!store.user.create(`spent/${approval_token}`, record({ expires_at }))) continue;
    const use = { timestamp: now(), claim_id, session, approval_token, consumed_at: now() };
    store.project.appendLine(
      APPROVALS,
      signRecord(workingKey(store, 'approval', new Session(store, session).epoch()), LABEL, use),
    );
    return approval;
  }
  return undefined;
}
