import { waitingApprovals } from '../state/approvals.js';
import { logEvent } from '../state/events.js';
import { hasLiveSession } from '../state/session.js';
import type { SessionContext } from './context.js';
import type { Remarks } from './remarks.js';
import { rotateLocked } from './rotate-key.js';

/** Agents cut this hook off after about a second. */
const LOCK_WAIT_MS = 300;

/** Voids the session's envelopes and approvals. Its level and its claims stay, since it may be resumed. */
export function endSession({ store, session }: SessionContext): Remarks {
  session.end();
  logEvent(store, 'session-end', { session: session.id });
  if (hasLiveSession(store)) return {};
  store.project.locked(LOCK_WAIT_MS, () => {
    if (!hasLiveSession(store) && waitingApprovals(store).length === 0) rotateLocked(store, 'last-session-ended');
  });
  return {};
}
