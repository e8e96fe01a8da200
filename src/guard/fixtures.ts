import { argumentsOf } from '../effects/arguments.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { isInWorkspace, isOfClass } from '../effects/paths.js';
import { kindOfTool } from '../effects/tools.js';
import { isKnown } from '../effects/unknown.js';
import { Digests } from '../state/digests.js';
import type { Context, SessionContext } from './context.js';

// `scan_exempt`: files whose text taints but never flags.

/** One program that prints only the files that it names. Others can print what no effect shows, such as git's log. */
const ONE_READER = /^\s*(?:cat|head|tail|nl|grep|rg|sed -n '?[\d,]+p'?) [^;&|<>`$()\n]*(?:\| *(?:head|tail)[ n\d-]*)?$/;

function isListed({ world }: Context, path: string): boolean {
  return world.paths.scan_exempt.length > 0 && isOfClass(world, 'scan_exempt', path) && isInWorkspace(world, path);
}

const asEdited = ({ world }: Context, path: string): string => `fixture ${path}\0${world.files.read(path)}`;

/** What arrived during the session is no fixture, however it got there, unless it is the agent's own edit of one. */
export function isFixture(context: Context, path: string): boolean {
  const { world, session } = context;
  const { files, since } = world;
  if (!isKnown(path) || !isListed(context, path)) return false;
  const changed =
    files.kind(path) === 'folder'
      ? files.changedIn(path, { since, isDeep: true, isWanted: () => true })
      : [path].filter(() => files.changedAt(path) > since);
  if (!changed || changed.length === 0) return changed !== undefined;
  const has = session && new Digests(session, 'own-text').load();
  return changed.every((file) => has?.(asEdited(context, file)));
}

export function readsOnlyFixtures(context: Context, { name, input }: ToolCall, effects: readonly Effect[]): boolean {
  const isShell = kindOfTool(context.config.tools, name) === 'shell';
  // A program may follow the links in a folder.
  const isRead = ({ kind, target }: Effect): boolean =>
    kind === 'read' &&
    target !== undefined &&
    isFixture(context, target) &&
    !(isShell && context.world.files.kind(target) === 'folder');
  const isPlain = !isShell || argumentsOf(input, 'command').every((command) => ONE_READER.test(command));
  return effects.length > 0 && effects.every(isRead) && isPlain;
}

function editedBy(context: SessionContext, call: ToolCall, effects: readonly Effect[]): string[] {
  if (!/^(?:write|patch)$/.test(kindOfTool(context.config.tools, call.name))) return [];
  const listed = effects.flatMap(({ target }) => (target && isListed(context, target) ? target : []));
  return listed.length > 0 && !context.session.marks.isFlagged() ? listed : [];
}

const asEditing = ({ id, input }: ToolCall, path: string): string => `editing ${path}\0${id ?? JSON.stringify(input)}`;

/** Before an edit: only now can it be told whether the file was a fixture. */
export function noteFixtureEdit(context: SessionContext, call: ToolCall, effects: readonly Effect[]): void {
  const sound = editedBy(context, call, effects).filter(
    (path) => context.world.files.kind(path) === 'missing' || isFixture(context, path),
  );
  new Digests(context.session, 'own-text').add(sound.map((path) => asEditing(call, path)));
}

export function noteFixtureEdited(context: SessionContext, call: ToolCall, effects: readonly Effect[]): void {
  const own = new Digests(context.session, 'own-text');
  const sound = editedBy(context, call, effects).filter((path) => own.load()(asEditing(call, path)));
  own.add(sound.map((path) => asEdited(context, path)));
}
