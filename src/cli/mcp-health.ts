import type { Context } from '../guard/context.js';
import type { Client } from '../install/mcp/clients.js';
import { leftAlone } from '../install/mcp/plan.js';
import { configuredServers, type Server } from '../install/mcp/servers.js';
import { describeChange } from '../mcp/pinning.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { withheldFrom } from './mcp-withheld.js';
import { paint } from './output.js';

export interface ServerHealth {
  client: string;
  title: string;
  scope: string;
  file: string;
  name: string;
  state: Server['state'];
  /** Why it is left alone, or what to run. */
  note?: string;
  /** What the proxy withholds, if anything. An agent may run `doctor`, so this holds none of the server's text. */
  withheld?: string[];
}

export interface McpHealth {
  servers: ServerHealth[];
  /** What is wrong with the files that could not be read. */
  unread: string[];
}

const STATES = {
  wrapped: paint.green('wrapped'),
  stale: paint.red('wrapped by an install or a Node.js that has moved'),
  unwrapped: 'not wrapped',
  left: 'not wrapped',
};

export function serverHealth(server: Server): ServerHealth {
  const { client, scope, place, name, state } = server;
  const fix = `run \`devops init --mcp${scope.kind === 'user' ? ' --user' : ''}\``;
  const note = state === 'left' ? leftAlone(server) : state === 'wrapped' ? undefined : fix;
  return { client: client.name, title: client.title, scope: scope.kind, file: place.file, name, state, note };
}

export function mcpHealth(clients: readonly Client[], context: Context): McpHealth {
  const { servers, unread } = configuredServers(clients, context.store.root);
  const healthOf = (server: Server): ServerHealth => {
    const withheld = tried(() => withheldFrom(context, server)).value ?? [];
    return {
      ...serverHealth(server),
      ...(withheld.length > 0 && { withheld: withheld.map((change) => describeChange(change)) }),
    };
  };
  return { servers: servers.map(healthOf), unread: unread.map(({ message }) => message) };
}

export function serverLine({ title, scope, name, state, note }: ServerHealth): string {
  return `${visibleLine(name)} (${title}, ${scope}): ${STATES[state]}${note ? `; ${note}` : ''}`;
}

function withheldLines({ withheld = [] }: ServerHealth): string[] {
  return [...new Set(withheld)].map((line) => {
    const count = withheld.filter((other) => other === line).length;
    return `  ${paint.red('x')} ${line}${count > 1 ? ` (${count} tools)` : ''}. To see it: devops mcp review`;
  });
}

export function mcpLines({ servers, unread }: McpHealth): string[] {
  const lines = [
    ...servers.flatMap((server) => [serverLine(server), ...withheldLines(server)]),
    ...unread.map((cause) => `Not checked: ${visibleLine(cause)}`),
  ];
  return lines.length > 0 ? [paint.bold('MCP servers'), ...lines.map((line) => `  ${line}`)] : [];
}
