// Codex with a model that calls its tools directly.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { notesServer } from '../rig/notes-server.mjs';

export const wireFormat = 'responses';

const suite = join(import.meta.dirname, '..');
const program = join(suite, 'node_modules/.bin/codex');

export function toolCall({ read, edit, write, shell, mcp, delegate, ...rest }) {
  const patch = (body) => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });
  const lines = (mark, text) => text.trimEnd().replace(/^/gm, mark);
  if (edit) return patch(`*** Update File: ${edit}\n@@\n${lines('-', rest.from)}\n${lines('+', rest.to)}`);
  if (write) return patch(`*** Add File: ${write}\n${lines('+', rest.text)}`);
  if (mcp) return { namespace: 'mcp__notes', name: 'get_note', input: { file: resolve(mcp), ...rest } };
  if (delegate) return { namespace: 'multi_agent_v1', name: 'spawn_agent', input: { message: delegate } };
  return { name: 'exec_command', input: { cmd: shell ?? `cat ${read}`, ...rest } };
}

function configure(text) {
  const file = join(process.env.HOME, '.codex/config.toml');
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file) || !readFileSync(file, 'utf8').includes(text)) appendFileSync(file, `\n${text}\n`);
}

/** Does what the person does on Codex's screens: trusts the project, then each hook as Codex itself lists it. */
async function trust() {
  configure(`[projects.${JSON.stringify(resolve(process.env.HOME, '../my project'))}]\ntrust_level = "trusted"`);
  const server = spawn(program, ['app-server'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: {} },
  ];
  for (const request of requests) server.stdin.write(`${JSON.stringify(request)}\n`);
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks) {
      // A plugin's hook has a second part, for the plugin's files.
      const hashes = currentHash.replace('/', '"\ntrusted_content_hash = "');
      configure(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hashes}"`);
    }
    break;
  }
  server.stdin.end();
  await once(server, 'exit');
}

export async function launch({ url, prompt, resume, fork, mcp, args = ['-m', 'gpt-5.5'] }) {
  await trust();
  const notes = notesServer(mcp);
  const settings = [
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses",env_key="MOCK_API_KEY"}`,
    'analytics.enabled=false',
    ...(mcp ? [`mcp_servers.notes={command="${notes.command}",args=${JSON.stringify(notes.args)},required=true}`] : []),
  ];
  return {
    program,
    args: [
      // With the agent's own checks off, whatever is stopped was stopped by us.
      ...['exec', '--json', '--dangerously-bypass-approvals-and-sandbox', ...args],
      ...settings.flatMap((setting) => ['-c', setting]),
      ...(resume ? ['resume', resume] : fork ? ['fork', fork] : []),
      prompt,
    ],
    env: { MOCK_API_KEY: `made-up-${crypto.randomUUID()}` },
  };
}

export function sessionOf(stdout) {
  return /"thread_id":"([^"]+)"/.exec(stdout)[1];
}
