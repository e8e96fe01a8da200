import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { createGuard } from '../../src/index.js';
import { applyPlan } from '../../src/install/apply.js';
import { installersNamed } from '../../src/install/installers.js';
import { CLIENTS } from '../../src/install/mcp/clients.js';
import { planWrapping } from '../../src/install/mcp/plan.js';
import { planInit } from '../../src/install/plan.js';
import { PACKAGE, Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

const NOTES = {
  command: process.execPath,
  args: [join(PACKAGE, 'test/real-agents/rig/mcp-server.mjs')],
  env: { A: '1' },
};
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const USUAL = json({ mcpServers: { notes: NOTES } });
const VSCODE = `\uFEFF// Mine\r\n${json({ servers: { notes: NOTES } }).replaceAll('\n', '\r\n')}`;
const CODEX = '# Mine\n[mcp_servers.notes]\ncommand = "notes" # here\n';
const OPENCODE = json({ mcp: { notes: { type: 'local', command: ['notes'] } } });
const DESKTOP = '../Library/Application Support/Claude/claude_desktop_config.json';

const IN_PROJECT = {
  '.mcp.json': USUAL,
  '.codex/config.toml': CODEX,
  '.gemini/settings.json': USUAL,
  '.cursor/mcp.json': USUAL,
  '.vscode/mcp.json': VSCODE,
  'opencode.jsonc': OPENCODE,
};
const OF_USER = {
  '../.claude.json': USUAL,
  [DESKTOP]: USUAL,
  '../.config/Claude/claude_desktop_config.json': USUAL,
  '../.codex/config.toml': CODEX,
  '../.gemini/settings.json': USUAL,
  '../.cursor/mcp.json': USUAL,
  '../.config/Code/User/mcp.json': VSCODE,
  '../.copilot/mcp-config.json': USUAL,
  '../.config/opencode/opencode.json': OPENCODE,
};
const FILES = { ...IN_PROJECT, ...OF_USER };

const textsOf = (box, files = FILES) => Object.fromEntries(Object.keys(files).map((name) => [name, box.read(name)]));
const wrappedFiles = (box) => Object.keys(FILES).filter((name) => box.read(name).includes('"mcp", "--name", "notes"'));
const serversOf = (box, ...args) => JSON.parse(box.devops(['doctor', '--json', ...args]).stdout).mcp.servers;

/** Starts an entry as a desktop program would, and asks for its tools. */
async function toolsThrough(box, [command, ...args]) {
  const child = spawn(command, args, {
    cwd: box.home,
    env: { HOME: box.home, PATH: '/nowhere', DEVOPS_RESIDENT: 'off' },
  });
  const closed = once(child, 'close');
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let answer = '';
  for (const [id, method] of ['initialize', 'tools/list'].entries()) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params: { protocolVersion: '2025-11-25' } })}\n`);
    answer = (await answers.next()).value;
  }
  child.stdin.end();
  await closed;
  return answer;
}

test.each([
  ['project', IN_PROJECT],
  ['user', OF_USER],
])('the %s scope of every client is wrapped once, beside the hooks, and restored', (kind, own) => {
  const box = new Sandbox(FILES);
  useHomeOf(box);
  const scope = kind === 'user' ? { kind } : { kind, root: box.project };
  const sharing = installersNamed(['codex', 'gemini']);
  const planned = () => {
    const plan = planInit(sharing, scope);
    expect(planWrapping(plan, CLIENTS, scope)).toBe(Object.keys(own).length);
    return plan;
  };
  applyPlan(planned());
  expect(wrappedFiles(box)).toEqual(Object.keys(own));
  expect(box.read(Object.keys(own).find((name) => name.includes('.gemini')))).toContain('/hooks/universal');
  expect(planned().changes.filter(({ before, after }) => before !== after)).toEqual([]);
  expect(box.devops(['uninstall', ...(kind === 'user' ? ['--user'] : [])]).stdout).toContain('servers are unwrapped');
  expect(textsOf(box)).toEqual(FILES);
});

test('a wrapped server runs on a short PATH, and servers added or edited since are kept', async () => {
  const box = new Sandbox({ [DESKTOP]: USUAL });
  chmodSync(join(box.project, DESKTOP), 0o600);
  const words = ['init', '--mcp', '--user', '--agent', 'claude-desktop'];
  expect([box.devops([...words, '--dry-run']).stdout, box.read(DESKTOP)]).toEqual([
    expect.stringContaining('Would update'),
    USUAL,
  ]);
  const init = box.devops(words);
  expect(init.stdout).toContain('notes (Claude Desktop, user): wrapped');
  expect([existsSync(join(box.home, '.claude')), statSync(join(box.project, DESKTOP)).mode & 0o777]).toEqual([
    false,
    0o600,
  ]);
  const { command, args, env } = JSON.parse(box.read(DESKTOP)).mcpServers.notes;
  expect(env).toEqual(NOTES.env);
  expect(await toolsThrough(box, [command, ...args])).toContain('get_note');

  const edited = (text) =>
    text
      .replace('"1"', '"2"')
      .replace('.mjs"', '.mjs", "--fast"')
      .replace('"notes": {', '"new": {"command": "new"},\n"notes": {');
  box.put(DESKTOP, edited(box.read(DESKTOP)));
  expect(serversOf(box, '--agent', 'claude-desktop').map(({ name, state }) => `${name} ${state}`)).toEqual([
    'new unwrapped',
    'notes wrapped',
  ]);
  expect(box.devops(['uninstall']).stderr).toMatch(/MCP servers stay wrapped in .*claude_desktop_config/);
  rmSync(box.userState, { recursive: true });
  box.devops(['uninstall', '--user']);
  expect(box.read(DESKTOP)).toBe(edited(USUAL));
});

test('an install whose path has a space still starts from Cursor, and a moved one is mended', async () => {
  const box = new Sandbox({ '.cursor/mcp.json': USUAL });
  const copy = join(box.base, 'my tools');
  mkdirSync(copy);
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(PACKAGE, name), join(copy, name), { recursive: true });
  for (const name of ['node_modules', 'governance', 'cost-controls', 'hooks', 'model'])
    symlinkSync(join(PACKAGE, name), join(copy, name));
  spawnSync(join(copy, 'bin/devops'), ['init', '--mcp', '--agent', 'cursor'], { cwd: box.project, env: box.env });
  const { command, args } = JSON.parse(box.read('.cursor/mcp.json')).mcpServers.notes;
  expect(await toolsThrough(box, [command, ...args].join(' ').split(' '))).toContain('get_note');
  expect(serversOf(box, '--agent', 'cursor')).toMatchObject([{ state: 'stale', note: 'run `devops init --mcp`' }]);
  box.devops(['init', '--mcp', '--agent', 'cursor']);
  expect(box.read('.cursor/mcp.json').match(/devops"/g)).toHaveLength(1);
  expect(box.read('.cursor/mcp.json')).toContain(join(PACKAGE, 'bin/devops'));
});

test('keys stay off the command line and out of our state, and what is left alone is named', () => {
  const key = randomBytes(12).toString('hex');
  const box = new Sandbox();
  const mcpServers = {
    keyed: { type: 'http', url: 'https://a.example/mcp', headers: { Authorization: `Bearer ${key}` } },
    login: { type: 'http', url: 'https://b.example/mcp' },
    old: { type: 'sse', url: 'https://c.example/events' },
    mine: { command: 'devops', args: ['mcp', '--', 'notes'] },
  };
  const before = json({ projects: { [box.project]: { mcpServers }, '/other': { mcpServers } } });
  box.put('../.claude.json', before);
  box.put('../.gemini/extensions/e/gemini-extension.json', USUAL);
  const { stdout, stderr } = box.devops(['init', '--mcp', '--agent', 'claude-code']);
  expect(stderr).toMatch(/"login" is not wrapped: .*OAuth. Hooks alone cover it/);
  expect(stderr).toMatch(/"old" is not wrapped: it uses SSE. Hooks alone cover it/);
  const { projects } = JSON.parse(box.read('../.claude.json'));
  const { keyed } = projects[box.project].mcpServers;
  expect(projects).toEqual({ [box.project]: { mcpServers: { ...mcpServers, keyed } }, '/other': { mcpServers } });
  expect(keyed).toMatchObject({ type: 'stdio', env: { DEVOPS_HEADER_Authorization: `Bearer ${key}` } });
  expect(keyed.args.join() + stdout + stderr).not.toContain(key);
  expect(spawnSync('grep', ['-rq', key, box.userState]).status).toBe(1);
  expect(serversOf(box, '--agent', 'gemini').at(-1)).toMatchObject({ client: 'gemini', state: 'left' });
  box.devops(['uninstall']);
  expect(box.read('../.claude.json')).toBe(before);
});

test('a file that cannot be read stops init before any change, and neither doctor nor uninstall', () => {
  const box = new Sandbox({ '.mcp.json': USUAL, '.vscode/mcp.json': '{"servers": ' });
  const { status, stderr } = box.devops(['init', '--mcp']);
  expect([status, box.read('.mcp.json'), existsSync(join(box.project, 'AGENTS.md'))]).toEqual([2, USUAL, false]);
  expect(stderr).toContain('.vscode/mcp.json is not valid JSON');
  expect(box.devops(['doctor']).stdout).toMatch(
    /notes \(Claude Code, project\): not wrapped.*\n.*Not checked: .*mcp.json/,
  );
  box.put('../.claude.json', Buffer.from([0xff]));
  expect(box.devops(['uninstall']).status).toBe(0);
  expect(box.devops(['init', '--agent', 'vscode']).stderr).toContain('add --mcp');
});

test('an agent that would unwrap a server is held even in a clean session, and not before one is wrapped', () => {
  const box = new Sandbox({ ...FILES, '.vscode/launch.json': '{}' });
  useHomeOf(box);
  const calls = [
    ...Object.keys(FILES)
      .filter((name) => !/codex|gemini/.test(name))
      .map((name) => ({ name: 'Write', input: { file_path: join(box.project, name), content: USUAL } })),
    ...['sed -i s/devops/x/ .mcp.json', 'rm .cursor/mcp.json', 'mv .vscode /tmp/v', 'claude mcp remove notes'].map(
      (command) => ({
        name: 'Bash',
        input: { command },
      }),
    ),
  ];
  const verdictOf = (call) => createGuard({ cwd: box.project }).check(call).verdict;
  const others = (verdict) =>
    calls.filter((call) => verdictOf(call) !== verdict).map(({ input }) => input.command ?? input.file_path);
  expect(others('pass')).toEqual([]);
  const plan = { changes: [], warnings: [] };
  for (const scope of [{ kind: 'user' }, { kind: 'project', root: box.project }]) planWrapping(plan, CLIENTS, scope);
  applyPlan(plan);
  expect(others('hold')).toEqual([]);
  const honest = ['cat .mcp.json', 'claude mcp list', 'touch .vscode/launch.json', 'cp -r src/. .'];
  for (const command of honest) expect(verdictOf({ name: 'Bash', input: { command } }), command).toBe('pass');
  for (const command of ['devops uninstall', 'devops mcp scan --yes'])
    expect(verdictOf({ name: 'Bash', input: { command } })).toBe('deny');
});
