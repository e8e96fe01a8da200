import type { Machine } from '../guard/machine.js';
import { allSessions, findSession, Session, type SessionRecord } from '../state/session.js';
import { tried } from '../text/outcome.js';

export interface KnownSession extends SessionRecord {
  session: Session;
}

/** Every session of this user, or the one with an id. Looking does not make one live. */
export function knownSessions(machine: Machine, id?: string): KnownSession[] {
  const records = id === undefined ? allSessions(machine.user) : [findSession(machine.user, id) ?? []].flat();
  return records.map((known) => {
    // One broken checkout must not keep a stop from every session.
    const project = tried(() => machine.findProject(known.root)).value ?? { root: known.root, repository: known.root };
    return { ...known, session: new Session(machine.storeOf(project), known.id) };
  });
}
