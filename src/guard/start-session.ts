import { now } from '../platform/folder.js';
import { logEvent } from '../state/events.js';
import { hasPrunedTainted } from '../state/pruned.js';
import { findSession, Session, sessionsOf } from '../state/session.js';
import { tried } from '../text/outcome.js';
import { closeStaleClaims } from './approve.js';
import type { SessionContext } from './context.js';
import type { StartEvent } from './events.js';
import { INSTRUCTION_FILES, loadedInstructions } from './instructions.js';
import { failureReason, flagNotice, ignoredNotice } from './messages.js';
import { noteFile, noteUnscanned } from './read-unhooked.js';
import { joinRemarks, type Remarks } from './remarks.js';
import { provenance } from './source.js';

/**
 * Gives a conversation the level of those it was copied from. Where the agent does not say which those are,
 * it takes on the level of every conversation in the project.
 */
export function inheritLevel(context: SessionContext, parents: readonly string[]): void {
  const { store, session, machine } = context;
  const { fault } = tried(() => {
    const isKnown = parents.some((id) => id !== session.id && findSession(machine.user, id));
    const ids = [...parents, ...(isKnown ? [] : sessionsOf(store).map(({ id }) => id))];
    for (const id of ids) session.marks.inherit(new Session(store, id).marks);
    if (!isKnown && hasPrunedTainted(store.user))
      session.marks.taint({ tool: 'a tool', origin: 'an old conversation' });
  });
  if (!fault) return;
  const from = provenance(context, 'subagent', 'a-conversation', 'an earlier conversation');
  noteUnscanned(context, from, `at ${now()}, ${fault.message}`);
  throw fault;
}

export function instructionPaths({ store, cwd }: SessionContext): string[] {
  return [...new Set([store.root, cwd])].flatMap((folder) => INSTRUCTION_FILES.map((name) => `${folder}/${name}`));
}

export function scanInstructions(context: SessionContext): Remarks {
  return joinRemarks(instructionPaths(context).map((path) => noteFile(context, path, 'instructions')));
}

export function startSession({ parents }: StartEvent, context: SessionContext): Remarks {
  const { store, session, config } = context;
  const inherited = tried(() => {
    if (parents) inheritLevel(context, parents);
    const loaded = loadedInstructions(context);
    if (loaded) session.marks.taint(loaded);
  });
  const scanned = scanInstructions(context);
  const logged = tried(() => logEvent(store, 'session-start', { session: session.id, level: session.level() }));
  tried(() => closeStaleClaims(store));
  const flags = tried(() => session.marks.openFlags());
  const fault = context.fault ?? [inherited, scanned, logged, flags].find((step) => step.fault)?.fault;
  const notices = [
    ...(flags.value ?? []).map((flag) => flagNotice(flag, config.settings.mode)),
    ignoredNotice(config.ignored),
    fault && failureReason(fault),
  ];
  return joinRemarks([{ warning: scanned.warning, fault }, ...notices.map((notice) => ({ notice }))]);
}
