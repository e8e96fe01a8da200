import type { Installer } from '../install/installer.js';
import { installersNamed } from '../install/installers.js';
import { CLIENTS, type Client, withoutHookless } from '../install/mcp/clients.js';

/** What `--agent` chooses. Without it, every MCP client, and the command decides on the hooks. */
export function chosenAgents(typed: string[] | undefined): { installers?: Installer[]; clients: Client[] } {
  if (!typed) return { clients: CLIENTS };
  const { hookless, others } = withoutHookless(typed);
  const installers = hookless.length > 0 && others.length === 0 ? [] : installersNamed(others);
  const withHooks = CLIENTS.filter((client) => installers.some(({ name }) => name === client.name));
  return { installers, clients: [...withHooks, ...hookless] };
}
