import { join } from 'node:path';

/** How an agent starts mcp-server.mjs: directly, or behind `devops mcp` if `mcp` is `proxied`. */
export function notesServer(mcp) {
  const script = join(import.meta.dirname, 'mcp-server.mjs');
  return mcp === 'proxied'
    ? { command: 'devops', args: ['mcp', '--name', 'notes', '--', 'node', script] }
    : { command: 'node', args: [script] };
}
