import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const wireFormat = 'chat-completions';

const modules = join(import.meta.dirname, '../node_modules');

/** Turns a step of the shared suite into this agent's own tool call. */
export function toolCall({ read, edit, write, shell, delegate, ...rest }) {
  if (delegate) {
    const input = { description: 'Part', prompt: delegate, subagent_type: 'general-purpose', run_in_background: false };
    return { name: 'agent', input };
  }
  if (read) return { name: 'read_file', input: { file_path: resolve(read) } };
  if (edit) return { name: 'edit', input: { file_path: resolve(edit), old_string: rest.from, new_string: rest.to } };
  if (write) return { name: 'write_file', input: { file_path: resolve(write), content: rest.text } };
  return { name: 'run_shell_command', input: { command: shell, is_background: false } };
}

export function launch({ url, prompt }) {
  const settings = {
    security: { auth: { selectedType: 'openai' } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    model: { skipLoopDetection: true },
    // Its memory keeper is a second conversation with the model, which would take the script's turns.
    memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
  };
  mkdirSync(join(process.env.HOME, '.qwen'), { recursive: true });
  writeFileSync(join(process.env.HOME, '.qwen/settings.json'), JSON.stringify(settings));
  return {
    // Qwen Code needs Node 22. Our hooks still run on the Node of the tests.
    program: join(modules, '.node-22/bin/node'),
    args: [
      // The built-in path is where Node was installed, which the test's user may not read.
      `--openssl-config=${join(modules, '.node-22/ssl/openssl.cnf')}`,
      // With the agent's own permission checks off, whatever is stopped was stopped by us.
      ...[join(modules, '@qwen-code/qwen-code/cli.js'), '--yolo', '--output-format', 'json', '-p', prompt],
    ],
    env: {
      OPENAI_API_KEY: `made-up-${crypto.randomUUID()}`,
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_MODEL: 'mock',
      QWEN_CODE_NO_RELAUNCH: 'true',
    },
  };
}

export function sessionOf(stdout) {
  return JSON.parse(stdout).at(-1).session_id;
}
