import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE, PROBE, Sandbox } from '../support/sandbox.js';
import { inTerminal } from '../support/terminal.js';

const BELL = '\u0007';

test('scan goes on past files that it cannot use, and reports them', () => {
  const box = new Sandbox({ 'bad.md': PROBE, 'rows.jsonl': '{"id":1,"text":"hello"}' });
  const { status, stdout, stderr } = box.devops(['scan', 'gone.md', '.git', 'bad.md']);
  expect(status).toBe(2);
  expect(stdout).toContain('bad.md: high');
  expect(stderr).toMatch(/gone.md does not exist.*\n.*\.git is a folder/);
  expect(JSON.parse(box.devops(['scan', '--json', '--secrets', 'gone.md', 'README.md']).stdout)).toEqual([
    { file: 'gone.md', error: 'gone.md does not exist' },
    { file: 'README.md', found: [] },
  ]);
  const rows = box.devops(['scan', '--jsonl', 'README.md', 'rows.jsonl']);
  expect([rows.status, JSON.parse(rows.stdout).id]).toEqual([2, 1]);
});

test('progress goes to stderr, on a terminal only, and is taken away', async () => {
  const box = new Sandbox({ 'long.md': 'The cart holds items. '.repeat(30_000) });
  const events = Array.from({ length: 2000 }, () => ({
    type: 'tool',
    name: 'Bash',
    input: { command: 'ls' },
    output: 'a',
  }));
  box.put('s.jsonl', JSON.stringify({ events }));
  for (const [command, shown] of [
    ['scan --json long.md', 'scanning long.md'],
    ['replay --json s.jsonl', 'session 1 of 1, event '],
  ]) {
    const terminal = inTerminal(box, ['sh', '-c', `devops ${command} >out`]);
    expect(await terminal.status()).toBe(0);
    expect(terminal.screen).toContain(shown);
    expect(terminal.screen.endsWith('\r\u001b[K')).toBe(true);
    expect(box.devops(command.split(' '))).toMatchObject({ stdout: box.read('out'), stderr: '' });
  }
});

test('checking a clone, the agents and a server shows progress, and never in a pipe', async () => {
  const box = new Sandbox({ '.mcp.json': JSON.stringify({ mcpServers: { quiet: { command: 'true' } } }) });
  for (const [command, shown] of [
    ['scan --repo', 'listing the files'],
    ['doctor --agent codex', 'agent 1 of 1: checking Codex'],
    ['mcp scan --yes', 'server 1 of 1: waiting for quiet'],
  ]) {
    const terminal = inTerminal(box, ['sh', '-c', `devops ${command} >out; devops ${command} >out 2>errors`]);
    await terminal.status();
    expect(terminal.screen).toContain(shown);
    expect(terminal.screen.endsWith('\r\u001b[K')).toBe(true);
    expect(box.read('out') + box.read('errors')).not.toContain(shown);
  }
});

test('reading the log shows progress', async () => {
  const box = new Sandbox();
  box.bash('ls');
  // A clock that runs fast makes a short log take long.
  const clock = box.put('../clock.cjs', 'let now = Date.now(); Date.now = () => (now += 100);');
  for (const command of ['verify --state', 'report --out page.html', 'log', 'status --fail-on-stop']) {
    const terminal = inTerminal(box, ['sh', '-c', `devops ${command} >out`], { NODE_OPTIONS: `--require ${clock}` });
    await terminal.status();
    expect(terminal.screen, command).toContain('the log, event 1');
    expect(terminal.screen.endsWith('\r\u001b[K'), command).toBe(true);
  }
});

test('explain takes a command without quotes, and leaves its options to it', () => {
  const box = new Sandbox();
  const kinds = (...words) => JSON.parse(box.devops(['explain', ...words]).stdout).effects.map(({ kind }) => kind);
  expect(kinds('--json', 'git', 'push', '--force')).toContain('force-push');
  expect(kinds('git push --force', '--json')).toContain('force-push');
  expect(kinds('--json', 'A=b c', 'sh', '-c', 'npm publish')).toContain('publish');
  expect(kinds('--json', 'echo', "it's; npm publish")).toEqual([]);
  for (const option of ['--version', '-h'])
    expect(box.devops(['explain', 'ls', option]).stdout).toContain(`| ls ${option}`);
});

test('status --watch rings once for each new claim or finding, and outlives a bad configuration', async () => {
  const box = new Sandbox();
  box.poison();
  const terminal = inTerminal(box, ['devops', 'status', '--watch']);
  await terminal.until('Ctrl+C quits.');
  const { claim } = box.write();
  expect(await terminal.until(BELL)).toContain(claim);
  box.approve(claim);
  await terminal.until('Approved, not yet used');
  box.putUserConfig('governance/guard.yml', 'mode: [');
  await terminal.until('guard.yml');
  box.putUserConfig('governance/guard.yml', '');
  box.readFile(`${PROBE} again`);
  await terminal.until(BELL);
  expect(terminal.screen.split(BELL)).toHaveLength(3);
});

test('bash completes commands, flags, values, ids and files, and runs nothing that was typed', () => {
  const box = new Sandbox({ 'my notes.md': '' });
  box.poison();
  const { claim } = box.write();
  const script = `PATH=$0:$PATH; eval "$(devops completion bash)"
    COMP_WORDS=(devops "$@"); COMP_CWORD=$#; _devops; printf '%s\\n' "\${COMPREPLY[@]}"`;
  const complete = (...words) =>
    execFileSync('bash', ['-c', script, join(PACKAGE, 'bin'), ...words], {
      cwd: box.project,
      env: box.env,
      encoding: 'utf8',
    }).trim();
  expect(complete('appr')).toBe('approve');
  expect(complete('_')).toBe('');
  expect(complete('resident', 'sto')).toBe('stop');
  expect(complete('approve', '--for')).toBe('--for-session');
  expect(complete('replay', '--mode', 's')).toBe('strict');
  expect(complete('approve', '--rationale', '$(touch ran)', '')).toBe(claim);
  expect(complete('approve', claim, '')).toBe('');
  expect(complete('clear', 'f')).toBe(box.status().findings[0].id);
  expect(complete('scan', 'README.md', 'my')).toBe('my notes.md');
  expect(complete('scan', 'ra')).toBe('');
});
