import { resolve } from 'node:path';
import { digest } from '../crypto/digest.js';
import type { Context } from '../guard/context.js';
import type { Folder } from '../platform/folder.js';
import { statOf } from '../platform/read.js';
import type { Mode } from '../policy/verdict.js';
import { addBlocker, removeBlocker } from '../state/blockers.js';
import { logEvent } from '../state/events.js';
import { type Change, type Described, hasPins, Pins } from '../state/mcp-pins.js';
import type { Signer } from '../state/operators.js';
import { label } from '../text/display.js';
import { isObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { redact } from '../text/secrets.js';
import type { Checked } from './check.js';
import { describeAddress, type Server } from './server.js';

/** These differ between protocol versions or between starts, and are not meant for a model. They are still scanned. */
const UNPINNED = ['_meta', 'execution', 'icons'];
const MAX_PASSAGES = 20;
const REASONS = {
  changed: 'has changed',
  new: 'is new',
  suspect: 'looks like a prompt injection',
  orders: "gives orders about another server's tools",
};

/**
 * The same name and command are the same server in every project, unless the command names a file by a relative path.
 * A key that has pins stands, so that a file that comes or goes is no way to a new first use.
 */
export function keyOfServer(server: Server, cwd: string, user: Folder): string {
  const words =
    'url' in server ? [server.url.origin, server.url.pathname, server.url.search] : [server.command, ...server.args];
  const keyWith = (path?: string): string =>
    digest('devops/mcp-server/v1', [
      server.name,
      ...words.map((word) => (word === path ? resolve(cwd, word) : word)),
    ]).slice(0, 32);
  const paths = 'url' in server ? [] : words.filter((word) => /^[^/].*\.\w+$|^[^/].*\/./.test(word));
  return (
    [...paths, undefined].map(keyWith).find((key) => hasPins(user, key)) ??
    keyWith(paths.findLast((path) => statOf(resolve(cwd, path))?.isFile()))
  );
}

export function pinnedPart({ tool, definition }: Described): Described {
  if (!isObject(definition)) return { tool, definition };
  return {
    tool,
    definition: Object.fromEntries(Object.entries(definition).filter(([key]) => !UNPINNED.includes(key))),
  };
}

/** It names no tool, since a model may read this and the name is the server's text. */
export function describeChange(
  { server, tool, reason }: Pick<Change, 'server' | 'tool' | 'reason'>,
  mode?: Mode,
): string {
  const what = `${tool === undefined ? 'the text of the instructions' : 'a tool'} of the MCP server ${label(server)}`;
  if (reason === 'orders') return `${what} ${REASONS[reason]}`;
  return mode === 'audit'
    ? `${what} ${REASONS[reason]}, and audit mode lets it through`
    : `${what} is withheld, because it ${REASONS[reason]}`;
}

/** A definition that waits for a person. */
export interface Objection extends Described, Pick<Change, 'reason' | 'before'> {}

/** Pins what is sound on first use. Nothing else is ever pinned but by a person. */
export function objectionTo(pins: Pins, checked: Checked, isFirstUse: boolean): Objection | undefined {
  const part = pinnedPart(checked);
  // What is suspect is accepted whole, with the parts that are not pinned.
  const whole = { tool: checked.tool, definition: checked.definition };
  if (checked.isSuspect)
    return pins.isAccepted(whole) ? undefined : { ...whole, reason: 'suspect', before: pins.pinOf(part)?.before };
  if (isFirstUse && !pins.pinOf(part)) pins.pinFirst(part);
  const pin = pins.pinOf(part);
  if (pin?.isSame && checked.orders.length === 0) return undefined;
  if (pins.isAccepted(part) || pins.isAccepted(whole)) return undefined;
  return {
    ...part,
    reason: pin?.isSame ? 'orders' : pin ? 'changed' : 'new',
    before: pin?.isSame ? undefined : pin?.before,
  };
}

/** Puts it where a person will find it. Gives a line for them if it is news. */
export function report(
  { store, config }: Context,
  pins: Pins,
  server: Server,
  checked: Checked,
  objection: Objection,
): string | undefined {
  const { finding, text, orders } = checked;
  const passages = finding.spans
    .slice(0, checked.isSuspect ? MAX_PASSAGES : 0)
    .map(({ start, end }) => text.slice(start, end));
  const change = pins.raise({
    ...objection,
    server: server.name,
    address: describeAddress(server),
    root: store.root,
    passages,
    orders,
  });
  if (!change) return undefined;
  const line = `${describeChange(change, config.settings.mode)}. To see it: devops mcp review`;
  if (change.reason !== 'orders') addBlocker(store, change.id, line);
  return line;
}

export function logObjection({ store, config }: Context, pins: Pins, server: Server, objection: Objection): void {
  const { tool, reason } = objection;
  logEvent(store, 'mcp-definition', {
    change: pins.idOf(objection),
    server: server.name,
    tool: tool && label(tool),
    reason,
    mode: config.settings.mode,
  });
}

/** For a change that waits no longer. */
export function unlist({ machine }: Context, { root, id }: Change): void {
  tried(() => removeBlocker(machine.storeOf(machine.findProject(root)), id));
}

export function acceptChange(
  context: Context,
  change: Change,
  consent: { rationale: string; approver: string; signer?: Signer },
): void {
  const { store } = context;
  const { approver, signer } = consent;
  const rationale = redact(consent.rationale);
  new Pins(store, change.key).accept(change, rationale, signer);
  unlist(context, change);
  logEvent(store, 'mcp-accepted', {
    change: change.id,
    server: change.server,
    approver,
    operator: signer?.id,
    rationale,
  });
}
