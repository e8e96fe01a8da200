import type { Client } from '../install/mcp/clients.js';
import { leftAlone } from '../install/mcp/plan.js';
import { configuredServers, type Server } from '../install/mcp/servers.js';
import { visibleLine } from '../text/display.js';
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

export function mcpHealth(clients: readonly Client[], root: string): McpHealth {
  const { servers, unread } = configuredServers(clients, root);
  return { servers: servers.map(serverHealth), unread: unread.map(({ message }) => message) };
}

export function serverLine({ title, scope, name, state, note }: ServerHealth): string {
  return `${visibleLine(name)} (${title}, ${scope}): ${STATES[state]}${note ? `; ${note}` : ''}`;
}

export function mcpLines({ servers, unread }: McpHealth): string[] {
  const lines = [...servers.map(serverLine), ...unread.map((cause) => `Not checked: ${visibleLine(cause)}`)];
  return lines.length > 0 ? [paint.bold('MCP servers'), ...lines.map((line) => `  ${line}`)] : [];
}
