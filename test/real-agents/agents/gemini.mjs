import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { notesServer } from '../rig/notes-server.mjs';

export const wireFormat = 'gemini';

const suite = join(import.meta.dirname, '..');

export function toolCall({ read, edit, write, shell, mcp, delegate, from, to, text, fail }) {
  if (read) return { name: 'read_file', input: { file_path: read } };
  if (edit)
    return { name: 'replace', input: { file_path: edit, old_string: from, new_string: to, instruction: 'Swap' } };
  if (write) return { name: 'write_file', input: { file_path: write, content: text } };
  if (mcp) return { name: 'mcp_notes_get_note', input: { file: resolve(mcp), fail } };
  if (delegate) return { name: 'invoke_agent', input: { agent_name: 'generalist', prompt: delegate } };
  return { name: 'run_shell_command', input: { command: shell } };
}

/** The call with which a subagent ends. */
export const subagentEnd = { name: 'complete_task', input: { result: { response: 'done' } } };

export function launch({ url, prompt, resume, mcp, isTrusted = true, args = [] }) {
  const home = join(process.env.HOME, '.gemini');
  const file = join(home, 'settings.json');
  const settings = {
    ...(existsSync(file) && JSON.parse(readFileSync(file, 'utf8'))),
    security: { auth: { selectedType: 'gemini-api-key' } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    model: { disableLoopDetection: true },
    mcpServers: mcp ? { notes: notesServer(mcp) } : {},
  };
  mkdirSync(home, { recursive: true });
  writeFileSync(file, JSON.stringify(settings));
  writeFileSync(
    join(home, 'trustedFolders.json'),
    JSON.stringify(isTrusted ? { [process.cwd()]: 'TRUST_FOLDER' } : {}),
  );
  return {
    program: join(suite, 'node_modules/.bin/gemini'),
    args: [
      // With the agent's own permission checks off, whatever is stopped was stopped by us.
      ...['-p', prompt, '--yolo', '-m', 'gemini-2.5-flash', '--output-format', 'json'],
      ...(resume ? ['--resume', resume] : []),
      ...args,
    ],
    env: {
      GEMINI_API_KEY: `made-up-${crypto.randomUUID()}`,
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
  };
}

export function sessionOf(stdout) {
  return /"session_id": *"([^"]+)"/.exec(stdout)[1];
}
