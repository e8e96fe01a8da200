import type { Installer, Scope } from '../install/installer.js';
import { INSTALLERS, installersFound, installersNamed } from '../install/installers.js';
import { CLIENTS, type Client, withoutHookless } from '../install/mcp/clients.js';
import { configuredServers } from '../install/mcp/servers.js';

/** The agents on this machine, and those whose servers are wrapped, or with `wraps` are about to be: those are in use too. */
export function agentsInUse(scope: Scope, wraps = false): Installer[] {
  const found = installersFound(scope);
  const others = CLIENTS.filter(({ name, isHookless }) => !isHookless && !found.some((agent) => agent.name === name));
  const listing = configuredServers(others, scope.kind === 'project' ? scope.root : process.cwd())
    .servers.filter((server) => server.scope.kind === scope.kind || scope.kind === 'project')
    .filter(({ state, scope: { kind } }) => state === 'wrapped' || state === 'stale' || (wraps && kind === scope.kind));
  return INSTALLERS.filter(
    (agent) => found.includes(agent) || listing.some(({ client }) => client.name === agent.name),
  );
}

/** What `--agent` chooses. Without it, every MCP client, and the command decides on the hooks. */
export function chosenAgents(typed: string[] | undefined): { installers?: Installer[]; clients: Client[] } {
  if (!typed) return { clients: CLIENTS };
  const { hookless, others } = withoutHookless(typed);
  const installers = hookless.length > 0 && others.length === 0 ? [] : installersNamed(others);
  const withHooks = CLIENTS.filter((client) => installers.some(({ name }) => name === client.name));
  return { installers, clients: [...withHooks, ...hookless] };
}
