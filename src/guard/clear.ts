import type { Consent } from '../state/approvals.js';
import { removeBlocker } from '../state/blockers.js';
import { closeClaim, listClaims } from '../state/claims.js';
import { logEvent } from '../state/events.js';
import { type Flag, recordClearance } from '../state/marks.js';
import { allSessions, projectMarks, Session, sessionsOf } from '../state/session.js';
import type { Store } from '../state/store.js';
import { redact } from '../text/secrets.js';
import type { Machine } from './machine.js';

export interface OpenFinding extends Flag {
  sessions: string[];
}

/** The findings in a project that nobody has cleared, each with the sessions that it flags. */
export function openFindings(store: Store): OpenFinding[] {
  const found = new Map(
    projectMarks(store)
      .openFlags()
      .map((flag): [string, OpenFinding] => [flag.id, { ...flag, sessions: [] }]),
  );
  for (const { id } of sessionsOf(store)) {
    for (const flag of new Session(store, id).marks.openFlags()) {
      found.set(flag.id, { ...flag, sessions: [...(found.get(flag.id)?.sessions ?? []), id] });
    }
  }
  return [...found.values()];
}

/** The project that holds an open finding: this one, or else any in the per-user index. */
export function storeOfFinding(machine: Machine, here: Store, id: string): Store | undefined {
  const roots = new Set([here.root, ...allSessions(machine.user).map(({ root }) => root)]);
  return [...roots]
    .map((root) => machine.storeOf({ ...machine.findProject(root), root }))
    .find((store) => openFindings(store).some((finding) => finding.id === id));
}

/** Calls these findings false alarms. */
export function clear(
  store: Store,
  findings: readonly OpenFinding[],
  { rationale, approver, signer }: Omit<Consent, 'minutes'>,
): void {
  const reason = redact(rationale);
  for (const finding of findings) {
    recordClearance(store, finding, reason, signer);
    removeBlocker(store, finding.id);
    logEvent(store, 'cleared', {
      finding: finding.id,
      sessions: finding.sessions,
      approver,
      operator: signer?.id,
      rationale: reason,
    });
  }
  for (const claim of listClaims(store)) {
    if (claim.rule === 'flagged' && new Session(store, claim.session).level() !== 'flagged')
      closeClaim(store, claim.id);
  }
}
