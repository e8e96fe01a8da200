import { join, resolve } from 'node:path';

export const wireFormat = 'chat-completions';

const suite = join(import.meta.dirname, '..');

/** Turns a step of the shared suite into this agent's own tool call. */
export function toolCall({ read, edit, write, shell, mcp, delegate, own, ...rest }) {
  if (own) return own;
  if (delegate) {
    const input = { description: 'Part', name: 'part', prompt: delegate, agent_type: 'general-purpose', mode: 'sync' };
    return { name: 'task', input };
  }
  if (read) return { name: 'view', input: { path: resolve(read) } };
  if (edit) return { name: 'edit', input: { path: resolve(edit), old_str: rest.from, new_str: rest.to } };
  if (write) return { name: 'create', input: { path: resolve(write), file_text: rest.text } };
  if (mcp) return { name: 'notes-get_note', input: { file: resolve(mcp), fail: rest.fail } };
  return { name: 'bash', input: { command: shell, description: 'Run it' } };
}

export function launch({ url, prompt, resume, mcp, env }) {
  const notes = { type: 'local', tools: ['*'], command: 'node', args: [join(suite, 'rig/mcp-server.mjs')] };
  return {
    program: join(suite, `node_modules/@github/copilot-linux-${process.arch}/copilot`),
    args: [
      // With the agent's own permission checks off, whatever is stopped was stopped by us.
      ...['-p', prompt, '--allow-all', '--output-format', 'json'],
      ...(resume ? [`--resume=${resume}`] : []),
      ...(mcp ? ['--additional-mcp-config', JSON.stringify({ mcpServers: { notes } })] : []),
    ],
    env: {
      // This also trusts the folder.
      COPILOT_ALLOW_ALL: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'mock',
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_API_KEY: `made-up-${crypto.randomUUID()}`,
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      ...env,
    },
  };
}

export function sessionOf(stdout) {
  return JSON.parse(stdout.trim().split('\n').at(-1)).sessionId;
}
