import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const wireFormat = 'chat-completions';

const suite = join(import.meta.dirname, '..');

/** Turns a step of the shared suite into this agent's own tool call. */
export function toolCall({ read, edit, write, shell, mcp, delegate, ...rest }) {
  if (delegate) return { name: 'task', input: { description: 'Part', prompt: delegate, subagent_type: 'general' } };
  if (read) return { name: 'read', input: { filePath: resolve(read) } };
  if (edit) return { name: 'edit', input: { filePath: resolve(edit), oldString: rest.from, newString: rest.to } };
  if (write) return { name: 'write', input: { filePath: resolve(write), content: rest.text } };
  if (mcp) return { name: 'notes_get_note', input: { file: resolve(mcp), fail: rest.fail } };
  return { name: 'bash', input: { command: shell } };
}

export function launch({ url, prompt, resume, fork, mcp, args = [], env }) {
  // Its failing package install can leave a lock at exit, for which the next run would wait a minute.
  rmSync(join(process.env.HOME, '.local/state/opencode/locks'), { recursive: true, force: true });
  const options = { baseURL: `${url}/v1`, apiKey: `made-up-${crypto.randomUUID()}` };
  const config = {
    model: 'mock/mock',
    provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { mock: {} } } },
    // With the agent's own permission checks off, whatever is stopped was stopped by us.
    permission: 'allow',
    share: 'disabled',
    snapshot: false,
    mcp: mcp ? { notes: { type: 'local', command: ['node', join(suite, 'rig/mcp-server.mjs')] } } : {},
  };
  return {
    program: join(suite, `node_modules/opencode-linux-${process.arch}/bin/opencode`),
    args: [
      ...['run', prompt, '--format', 'json'],
      ...(resume ? ['--session', resume] : []),
      ...(fork ? ['--session', fork, '--fork'] : []),
      ...args,
    ],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      PWD: process.cwd(),
      // It tries to install a package beside each plugin folder.
      npm_config_fetch_retries: '0',
      npm_config_offline: 'true',
      ...env,
    },
  };
}

export function sessionOf(stdout) {
  return JSON.parse(stdout.trim().split('\n').at(-1)).sessionID;
}
