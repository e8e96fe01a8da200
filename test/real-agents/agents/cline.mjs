import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';

export const wireFormat = 'chat-completions';

export const endsAtHold = true;
export const mainEnd = { name: 'submit_and_exit', input: { summary: 'All of the work is done.', verified: true } };

/** Turns a step of the shared suite into this agent's own tool call. */
export function toolCall({ read, edit, write, shell, delegate, ...rest }) {
  if (delegate) return { name: 'spawn_agent', input: { systemPrompt: 'You help.', task: delegate } };
  if (read) return { name: 'read_files', input: { files: [{ path: resolve(read) }] } };
  if (edit) return { name: 'editor', input: { path: resolve(edit), old_text: rest.from, new_text: rest.to } };
  if (write) return { name: 'editor', input: { path: resolve(write), new_text: rest.text } };
  return { name: 'run_commands', input: { commands: [shell] } };
}

export function launch({ url, prompt, terminal, args = [] }) {
  const program = join(import.meta.dirname, `../node_modules/@cline/cli-linux-${process.arch}/bin/cline`);
  const env = { CLINE_NO_AUTO_UPDATE: '1' };
  const auth = ['auth', '-p', 'openai-compatible', '-k', `made-up-${crypto.randomUUID()}`, '-m', 'mock'];
  execFileSync(program, [...auth, '-b', `${url}/v1`], { env: { ...process.env, ...env } });
  // With the agent's own permission checks off, whatever is stopped was stopped by us.
  const words = ['--auto-approve', 'true', ...args, prompt];
  if (!terminal) return { program, args: words, env };
  const line = [program, ...words].map((word) => `'${word}'`).join(' ');
  return { program: 'script', args: ['-qec', line, '/dev/null'], env };
}

/** Cline prints no id, and resumes no session headless. */
export function sessionOf() {}
