import { randomHex, sha256Hex } from '../crypto/digest.js';
import { now, record, recordsHolding } from '../platform/folder.js';
import { type JsonObject, parseObject } from '../text/json.js';
import type { ClaimedCall } from './claims.js';
import { isIssuedByOperator, type SignedCommand, tokenOf } from './commands.js';
import { workingKey } from './keys.js';
import { putAside } from './logs.js';
import { endorsed, type Operators, type Signer } from './operators.js';
import { Session } from './session.js';
import { isSigned, signRecord } from './signed.js';
import { pinned, type Store, safeFolder } from './store.js';

export const APPROVALS = 'approvals.jsonl';
const MAX_APPROVALS_BYTES = 1024 * 1024;
const ECHO_MS = 60_000;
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
  /** Only under an operator's signature. The gate works out the scopes itself, as it lets the call through. */
  for_session?: boolean;
  /** For a remote approval, the command whose signature stands for the line's own. */
  command?: SignedCommand;
}

export interface Consent {
  rationale: string;
  approver: string;
  minutes: number;
  signer?: Signer;
  /** In place of a signer: an `approve` command that has been checked. */
  command?: SignedCommand;
}

/** How one hook saw a call, for agents in which several hooks can see the same one. */
export interface Sighting {
  /** Which of the wired hooks this is. */
  slot: string;
  callId?: string;
  /** The call that this one is a part of. */
  parentCallId?: string;
  /** When this hook last repeated another's verdict. It has had its share of all that was spent by then. */
  repeatedAt?: number;
}

/** Call with the project's lock held. */
export function grant(store: Store, call: ClaimedCall, consent: Consent, forSession: boolean): Approval {
  const { command } = consent;
  if (!command) store.operators?.require(consent.signer);
  const lastsUntil = Math.min(
    Date.now() + consent.minutes * 60_000,
    command ? Date.parse(command.expires_at) : Infinity,
  );
  const approval: Approval = {
    timestamp: now(),
    claim_id: call.id,
    session: call.session,
    rationale: consent.rationale,
    approver_identity: consent.approver,
    approval_token: command ? tokenOf(command, 'approval') : randomHex(16),
    call_digest: call.digest,
    expires_at: new Date(lastsUntil).toISOString(),
    for_session: (consent.signer ?? command) && forSession,
    command,
  };
  return append(store, endorsed(consent.signer, LABEL, approval));
}

function append(store: Store, approval: Approval): Approval {
  const key = workingKey(store, 'approval', new Session(store, approval.session).epoch());
  // Only the current file is ever searched, so it is put aside when nothing in it counts any more.
  const isFull = (store.project.stat(APPROVALS)?.size ?? 0) > MAX_APPROVALS_BYTES;
  if (isFull && liveApprovals(store, 'session').length === 0) putAside(store.project, APPROVALS);
  store.project.appendLine(APPROVALS, signRecord(key, LABEL, approval));
  return approval;
}

function isEndorsed(operators: Operators, { entry_hmac: _, ...line }: JsonObject): boolean {
  const { command } = line;
  if (command === undefined) return operators.endorse(LABEL, line);
  // Each field that decides what passes, how often and for how long must follow from what was signed.
  return (
    isIssuedByOperator(operators, command) &&
    command.kind === 'approve' &&
    line.call_digest === command.payload.call_digest &&
    line.session === command.payload.session &&
    line.approval_token === tokenOf(command, 'approval') &&
    line.for_session === (command.payload.for_session === true) &&
    Date.parse(String(line.expires_at)) <= Date.parse(command.expires_at)
  );
}

/** Whether a line's MAC was made with keys that are still in force. */
export function isGenuine(store: Store, line: JsonObject): boolean {
  const epoch = typeof line.session === 'string' ? new Session(store, line.session).currentEpoch() : undefined;
  return epoch !== undefined && isSigned(workingKey(store, 'approval', epoch), LABEL, line);
}

function liveApprovals(store: Store, field: 'call_digest' | 'session', value?: string): Approval[] {
  const operators = pinned(store);
  const isLive = (line: JsonObject): boolean =>
    (value === undefined || line[field] === value) &&
    Date.parse(String(line.expires_at)) > Date.now() &&
    isGenuine(store, line) &&
    (!operators || isEndorsed(operators, line));
  const lines = recordsHolding(store.project.read(APPROVALS) ?? '', JSON.stringify(value ?? field));
  return [...lines].filter(isLive) as unknown as Approval[];
}

/** Approvals that would let a call through now: for one call, or for any. */
export function waitingApprovals(store: Store, callDigest?: string): Approval[] {
  const live = liveApprovals(store, 'call_digest', callDigest);
  // Pinning or unpinning moves these records, and must not revive an approval.
  const isSpent = (name: string): boolean => [store.operators?.folder, store.user].some((folder) => folder?.stat(name));
  return live.filter(({ approval_token }) => !isSpent(`spent/${approval_token}`));
}

/** An approval that lets a call through, and what is left to do for that. */
export interface Ticket {
  approval: Approval;
  /** `spend` it, or take this hook's `share` of one that another hook has just spent on the same call. */
  use?: 'spend' | 'share';
  sighting?: Sighting;
}

function shareFile({ approval_token }: Approval, slot: string): string {
  return `spent/${approval_token}.${sha256Hex(slot).slice(0, 12)}`;
}

/** For a hook that is seeing a call on which another hook has just spent an approval. */
function echoOf(store: Store, call: ClaimedCall, sighting: Sighting): Ticket | undefined {
  const { slot, callId, parentCallId, repeatedAt = 0 } = sighting;
  const candidates = parentCallId
    ? liveApprovals(store, 'session', call.session)
    : liveApprovals(store, 'call_digest', call.digest);
  for (const approval of candidates) {
    const spent = parseObject(safeFolder(store).read(`spent/${approval.approval_token}`));
    if (spent?.slot === undefined || !(Date.now() - Date.parse(String(spent.ts)) < ECHO_MS)) continue;
    if (parentCallId && parentCallId === spent.call_id) return { approval };
    if (approval.call_digest !== call.digest) continue;
    if (callId && spent.call_id) {
      if (callId === spent.call_id) return { approval };
    } else if (
      slot !== spent.slot &&
      repeatedAt < Date.parse(String(spent.ts)) &&
      !safeFolder(store).stat(shareFile(approval, slot))
    ) {
      // With no id to go by, each other hook gets the call once. The first hook still refuses a repeat.
      return { approval, use: 'share', sighting };
    }
  }
  return undefined;
}

export function ticketFor(store: Store, call: ClaimedCall, sighting?: Sighting): Ticket | undefined {
  const [approval] = waitingApprovals(store, call.digest);
  return approval ? { approval, use: 'spend', sighting } : sighting && echoOf(store, call, sighting);
}

/**
 * False if another hook was first. The decision is the exclusive creation of a file outside the project, so neither a
 * race nor a restored copy of the project's state spends a token twice.
 */
export function redeem(store: Store, { approval, use, sighting }: Ticket): boolean {
  const { approval_token, claim_id, session, expires_at } = approval;
  if (!use) return true;
  if (use === 'share')
    return safeFolder(store).create(shareFile(approval, sighting?.slot ?? ''), record({ expires_at }));
  const spent = record({ ts: now(), expires_at, slot: sighting?.slot, call_id: sighting?.callId });
  if (!safeFolder(store).create(`spent/${approval_token}`, spent)) return false;
  const line = { timestamp: now(), claim_id, session, approval_token, consumed_at: now() };
  const key = workingKey(store, 'approval', new Session(store, session).epoch());
  store.project.appendLine(APPROVALS, signRecord(key, LABEL, line));
  return true;
}

export function withdraw(
  store: Pick<Store, 'user' | 'operators'>,
  { approval_token, expires_at }: Pick<Approval, 'approval_token' | 'expires_at'>,
): void {
  safeFolder(store).create(`spent/${approval_token}`, record({ ts: now(), expires_at }));
}
