import type { Context } from '../guard/context.js';
import { proxyName, wordsOf } from '../install/mcp/entry.js';
import type { Server } from '../install/mcp/servers.js';
import type { Checked } from '../mcp/check.js';
import { approachTo } from '../mcp/configured.js';
import { keyOfServer, objectionTo } from '../mcp/pinning.js';
import { serverName } from '../mcp/server.js';
import { type Change, hasPins, Pins, waitingChanges } from '../state/mcp-pins.js';
import { tried } from '../text/outcome.js';

export type Withheld = Pick<Change, 'server' | 'tool' | 'reason'>;

/** What the proxy keeps from this server's clients: what waits for review or, given a fresh offer, would. It stores nothing. */
export function withheldFrom({ store, config }: Context, server: Server, offer?: readonly Checked[]): Withheld[] {
  if (server.state !== 'wrapped' || config.settings.mode === 'audit') return [];
  const words = wordsOf(server.entry, server.client) ?? [];
  const name = serverName((words.includes('--name') && words[words.indexOf('--name') + 1]) || proxyName(server.name));
  const approach = approachTo(server, store.root);
  const address = typeof approach === 'string' ? undefined : tried(approach.address).value;
  const key = address && keyOfServer({ ...address, name }, ('cwd' in address && address.cwd) || store.root, store.user);
  // The client may have started it with values that we cannot fill in.
  const pins = key && hasPins(store.user, key) ? new Pins(store, key) : undefined;
  const waiting = waitingChanges(store).filter((change) => (pins ? change.key === key : change.server === name));
  // A tool without a pin may be one that this client has yet to list, so only the proxy can call it new.
  const found =
    pins && offer
      ? offer
          .flatMap((checked) => objectionTo(pins, checked, false) ?? [])
          .filter(({ tool, reason }) => reason !== 'new' || waiting.some((change) => change.tool === tool))
      : waiting;
  return found.filter(({ reason }) => reason !== 'orders').map(({ tool, reason }) => ({ server: name, tool, reason }));
}
