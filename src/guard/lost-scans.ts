import { SOME_TOOL } from '../intent/exposure.js';
import { endScan, type LostScan, lostScans } from '../state/scans.js';
import { allSessions, conversationOf, findSession, ownId, Session } from '../state/session.js';
import type { SessionContext } from './context.js';
import { noteUnscanned } from './read-unhooked.js';
import { provenance } from './source.js';

/** A hook that died before it knew its session may have belonged to any that is at work in its project. */
function suspectsOf(scan: LostScan, { machine, session, store }: SessionContext, isStarting: boolean): Session[] {
  const open = (id: string, root: string): Session =>
    id === session.id ? session : new Session(machine.storeOf(machine.findProject(root)), id);
  const { reader } = scan;
  const { root } = machine.findProject(reader?.cwd ?? scan.cwd);
  if (reader) {
    const id = conversationOf(machine.user, ownId(reader.id, root), reader.parent);
    return [open(id, findSession(machine.user, id)?.root ?? root)];
  }
  const live = allSessions(machine.user)
    .filter(({ id, began }) => !(isStarting && id === session.id && Date.parse(began) > scan.at))
    .map((found) => open(found.id, found.root))
    .filter((found) => found.isLive());
  const near = live.filter((found) => found.store.root === root);
  // Some agents run their hooks in a folder of their own.
  return near.length > 0 || root === store.root ? near : live;
}

/** Flags each session whose post-tool hook was killed. It throws while one of those flags cannot be stored. */
export function flagLostScans(context: SessionContext, isStarting: boolean): void {
  for (const scan of lostScans(context.machine.user)) {
    const from = provenance(context, 'native-tool', SOME_TOOL, SOME_TOOL);
    const cause = `at ${new Date(scan.at).toISOString()}, its hook was stopped before it had finished`;
    for (const session of context.config.settings.onError === 'pass' ? [] : suspectsOf(scan, context, isStarting)) {
      const { fault } = noteUnscanned({ ...context, session, store: session.store, fault: undefined }, from, cause);
      if (fault && session === context.session) throw fault;
    }
    endScan(context.machine.user, scan.name);
  }
}
