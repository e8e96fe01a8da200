import { join, resolve } from 'node:path';
import { notesServer } from '../rig/notes-server.mjs';

export const wireFormat = 'anthropic';

const suite = join(import.meta.dirname, '..');

/** Turns a step of the shared suite into this agent's own tool call. */
export function toolCall({ read, edit, write, shell, mcp, delegate, ...rest }) {
  if (delegate) {
    const input = { description: 'Part', prompt: delegate, subagent_type: 'general-purpose', run_in_background: false };
    return { name: 'Agent', input };
  }
  if (rest.skill) return { name: 'Skill', input: { skill: rest.skill } };
  if (read) return { name: 'Read', input: { file_path: resolve(read) } };
  if (edit) return { name: 'Edit', input: { file_path: resolve(edit), old_string: rest.from, new_string: rest.to } };
  if (write) return { name: 'Write', input: { file_path: resolve(write), content: rest.text } };
  if (mcp) return { name: 'mcp__notes__get_note', input: { file: resolve(mcp), fail: rest.fail } };
  return { name: 'Bash', input: { command: shell, ...(rest.background && { run_in_background: true }) } };
}

export function launch({ url, prompt, resume, fork, mcp, args = [] }) {
  const servers = { mcpServers: { notes: notesServer(mcp) } };
  return {
    program: join(suite, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    args: [
      // With the agent's own permission checks off, whatever is stopped was stopped by us.
      ...['-p', prompt, '--dangerously-skip-permissions', '--output-format', 'stream-json', '--verbose'],
      ...(resume ? ['--resume', resume] : []),
      ...(fork ? ['--resume', fork, '--fork-session'] : []),
      ...(mcp ? ['--mcp-config', JSON.stringify(servers)] : []),
      ...args,
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: `made-up-${crypto.randomUUID()}`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_TMPDIR: process.env.TMPDIR,
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      ENABLE_TOOL_SEARCH: 'false',
    },
  };
}

export function sessionOf(stdout) {
  return JSON.parse(stdout.trim().split('\n').at(-1)).session_id;
}
