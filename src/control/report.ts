import { pendingClaims } from '../guard/approve.js';
import type { Machine } from '../guard/machine.js';
import { now } from '../platform/folder.js';
import { type Claim, rootOfClaim } from '../state/claims.js';
import type { Operators } from '../state/operators.js';
import { haltOf } from '../state/orders.js';
import { tried } from '../text/outcome.js';
import { redact } from '../text/secrets.js';
import { knownSessions } from './sessions.js';
import { MAX_REPORT_BYTES, type Report, type ReportedSession } from './wire.js';

const ROOM_BYTES = MAX_REPORT_BYTES - 64 * 1024;
const MAX_PROBLEMS = 20;

/** Claims are redacted when they are raised. What only this machine can check stays here. */
function forOwner(stored: Claim): Claim {
  const { v: _, entry_hmac: __, root: ___, ...claim } = stored as Claim & Record<string, unknown>;
  return claim;
}

/** The live sessions and waiting claims of every project of this user. */
export function buildReport(machine: Machine, operators: Operators): Report {
  const problems = new Set<string>();
  function unlessBroken<Item>(read: () => Item[]): Item[] {
    const { value = [], fault } = tried(read);
    if (fault) problems.add(redact(fault.message).slice(0, 500));
    return value;
  }
  let room = ROOM_BYTES;
  /** A call is shown whole or not at all. */
  function fits(item: ReportedSession | Claim): boolean {
    const size = Buffer.byteLength(JSON.stringify(item)) + 1;
    const isFitting = size <= room;
    if (isFitting) room -= size;
    else problems.add(`${item.id.slice(0, 80)} is left out for its size; see it on the workstation`);
    return isFitting;
  }

  const sessions = knownSessions(machine)
    .sort((a, b) => b.began.localeCompare(a.began))
    .flatMap(({ id, agent, root, session }) =>
      unlessBroken(() =>
        session.isLive() ? [{ id, agent, project: root, level: session.level(), halt: haltOf(operators, id) }] : [],
      ),
    )
    .filter(fits);
  const roots = machine.user.list('claims').flatMap((name) => rootOfClaim(machine.user, name.slice(0, -5)) ?? []);
  const claims = [...new Set(roots)]
    .flatMap((root) =>
      unlessBroken(() =>
        pendingClaims(machine.storeOf(machine.findProject(root))).filter(
          ({ id }) => rootOfClaim(machine.user, id) === root,
        ),
      ),
    )
    .map(forOwner)
    .sort((a, b) => b.last_seen.localeCompare(a.last_seen))
    .filter(fits);
  return { ts: now(), halt: haltOf(operators), sessions, claims, problems: [...problems].slice(0, MAX_PROBLEMS) };
}
