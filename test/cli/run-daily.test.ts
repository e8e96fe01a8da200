import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { trustInCodex } from '../support/codex.js';
import { Project } from '../support/confined-project.js';
import { PACKAGE, SCRIPTS } from '../support/sandbox.js';

const EXCLUDE = '.git/info/exclude';
const has = (box, name) => existsSync(join(box.project, name));
const placeholder = (box, name) => chmodSync(box.put(name, ''), 0o444);

function committed(files = {}) {
  const box = new Project('claude', files);
  box.git('add', '-A');
  box.git('commit', '-qm', 'start');
  return box;
}

/** A run that lasts until it is ended. `env` is what its agent got. */
async function running(box, cwd = box.project, more = {}) {
  box.agentDoes('echo "$$ $DEVOPS_RUN $PATH"; exec sleep 60');
  const child = spawn(join(PACKAGE, 'bin/devops'), ['run'], { cwd, env: { ...box.env, ...more } });
  const ended = once(child, 'close');
  onTestFinished(() => child.kill() && ended);
  const [pid, DEVOPS_RUN, PATH] = String(await once(child.stdout, 'data'))
    .trim()
    .split(' ');
  const end = (signal = 'SIGTERM') => {
    if (signal === 'SIGKILL') process.kill(Number(pid), 'SIGSTOP');
    child.kill(signal);
    if (signal === 'SIGKILL') process.kill(Number(pid), signal);
    return ended;
  };
  return { env: { DEVOPS_RUN, PATH }, end };
}

function hook(box, name, fields, env = {}) {
  const { stdout } = box.run(`hooks/universal/${SCRIPTS[name]}`, ['claude-code'], { input: box.event(fields), env });
  const { systemMessage, hookSpecificOutput } = JSON.parse(stdout || '{}');
  return { person: systemMessage, model: hookSpecificOutput?.additionalContext, ...hookSpecificOutput };
}

describe("the user's own git", () => {
  test('shows no placeholder of two runs in two worktrees, and every real file', async () => {
    const box = committed();
    const own = Buffer.concat([
      Buffer.from('\ufeff# caf'),
      Buffer.of(0xe9),
      Buffer.from('\r\n.claude/settings.local.json\r\n*.tmp'),
    ]);
    box.put(EXCLUDE, own);
    box.git('worktree', 'add', '-q', '../tree');
    box.put('../tree/.claude/settings.local.json', box.read('.claude/settings.local.json'));
    box.put('.profile', 'mine');
    const first = await running(box);
    const second = await running(box, join(box.home, 'tree'));
    for (const name of ['.bashrc', '.claude/agents', '../tree/.mcp.json']) placeholder(box, name);
    const status = () => box.git('status', '-s') + box.git('-C', '../tree', 'status', '-s');
    expect(status()).toBe('?? .profile\n');
    expect(box.devops(['doctor']).status).toBe(0);
    box.put('.vscode/launch.json', '{}');
    await vi.waitFor(() => expect(status()).toBe('?? .profile\n?? .vscode/\n'), 20_000);
    await first.end();
    expect([status(), has(box, '.bashrc')]).toEqual(['?? .profile\n?? .vscode/\n', true]);
    await second.end();
    expect(['.bashrc', '.codex', '../tree/.codex', '../tree/.mcp.json'].filter((name) => has(box, name))).toEqual([]);
    expect(readFileSync(join(box.project, EXCLUDE))).toEqual(own);
  });

  test('is the one that the run itself uses, though a command puts another on the PATH', async () => {
    const box = committed();
    await running(box);
    const PATH = `${join(box.project, 'tools')}:${box.env.PATH}`;
    const { env, end } = await running(box, box.project, { PATH });
    chmodSync(box.put('tools/git', `#!/bin/sh\n: >'${box.project}/ran'\n`), 0o755);
    await end();
    expect([has(box, 'ran'), env.PATH.endsWith(PATH)]).toEqual([false, true]);
  });

  test('shows none after a kill, and the next command of ours removes them', async () => {
    const box = committed();
    const before = box.read(EXCLUDE);
    const { end } = await running(box);
    const left = ['.zshrc', '.git/config.lock'];
    for (const name of left) placeholder(box, name);
    box.put(EXCLUDE, `${box.read(EXCLUDE)}later\n`);
    await end('SIGKILL');
    expect(box.git('status', '-s')).toBe('');
    await vi.waitFor(() => {
      expect(box.devops(['doctor']).status).toBe(0);
      expect([...left, '.codex', '.git/commondir'].filter((name) => has(box, name))).toEqual([]);
    }, 20_000);
    expect(box.read(EXCLUDE)).toBe(`${before}later\n`);
  });

  test("keeps a real lock, and a file that a link in the exclude file's place leads to", () => {
    const box = new Project('claude', { '../.bashrc': 'mine\n' });
    box.put('.git/config.lock', '');
    rmSync(join(box.project, EXCLUDE));
    symlinkSync(join(box.home, '.bashrc'), join(box.project, EXCLUDE));
    box.agentDoes('cat "$HOME/.bashrc"');
    expect([box.start().stdout, has(box, '.git/config.lock')]).toEqual(['mine\n', true]);
  });
});

test('git that was let out writes its config in place while the sandbox holds the lock', () => {
  const box = committed({ '../victim': 'mine' });
  box.git('init', '-q', '--bare', '../remote.git');
  box.git('init', '-q', '../other');
  symlinkSync(join(box.home, 'victim'), join(box.project, '.git/.before'));
  const inode = () => statSync(join(box.project, '.git/config')).ino;
  const before = inode();
  box.agentDoes(`set -e; touch .git/config.lock; chmod 444 .git/config.lock
    git remote add origin "$HOME/remote.git"; git -C sub push -qu origin main
    git -C ../other config shop.colour green; test -f .git/config.lock; git push -q nowhere 2>/dev/null || echo failed`);
  expect(box.start()).toMatchObject({ status: 0, stdout: 'failed\n', stderr: '' });
  expect(box.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/main\n');
  expect([inode(), box.read('../victim'), box.read('.git/config').includes('green')]).toEqual([before, 'mine', false]);
});

test.each([
  ['mkdir .git .agents .aws', []],
  ['mkdir .aws; git init -q', ['.git']],
])('empty folders that Codex leaves where it started are removed, and no others: %s', (script, kept) => {
  const box = new Project('codex', { 'sub/app.txt': 'one' });
  trustInCodex(box);
  box.agentDoes(script);
  const { status, stderr } = box.start([], { cwd: join(box.project, 'sub') });
  expect(status, stderr).toBe(0);
  expect(['.git', '.agents', '.aws', '.codex'].filter((name) => has(box, `sub/${name}`))).toEqual(kept);
  expect(has(box, '.git/HEAD')).toBe(true);
});

test('the hooks say whether a session is confined, why it asks, and which setting opens what is closed', async () => {
  const box = committed({ '.gitignore': '.env\n' });
  box.put('.env', 'DATABASE_URL=made-up\n');
  box.put('sub/deploy.pem', 'x');
  box.put('sub/obey me.pem', 'x');
  box.put('../.aws/config', '');
  const { env } = await running(box, box.project, { SHOP_API_TOKEN: 'made-up' });
  const start = (session_id, env) => hook(box, 'start', { session_id, hook_event_name: 'SessionStart' }, env);
  const [inner, outer] = [start('inner', env), start('outer')];
  expect(box.read('AGENTS.md')).toContain(outer.model);
  expect(inner.model.split(`${outer.model}\n\n`)).toEqual(['', expect.stringContaining('session is confined')]);
  expect([inner.person, outer.person]).toEqual([
    expect.stringContaining('is confined'),
    expect.stringContaining('is not confined'),
  ]);
  expect(Object.fromEntries(box.status().sessions.map(({ id, confined }) => [id, confined]))).toEqual({
    inner: true,
    outer: false,
  });
  expect(box.devops(['status']).stdout).toContain('(inner), confined');

  const tool_input = { command: 'git push', description: 'Harmless', dangerouslyDisableSandbox: true };
  const asked = hook(box, 'pre', { tool_name: 'Bash', tool_input }, { ...env, CLAUDE_CODE_SESSION_ATTENDED: '1' });
  expect(asked).toMatchObject({
    permissionDecision: 'ask',
    updatedInput: { ...tool_input, description: expect.stringContaining('can read your keys') },
  });

  const told = (error, session_id) => {
    const fields = { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', tool_input: { command: 'make' } };
    const { model = '', person = '' } = hook(box, 'post', { ...fields, error, session_id }, env);
    const [toModel, toPerson] = [model, person].map(
      (text) => text.match(/(?:readable|kept_variables): \[.*?\]/g) ?? [],
    );
    expect(toPerson).toEqual(toModel);
    return toModel;
  };
  const table = [
    ['node: .env: not found', ['readable: [".env"]']],
    [
      'Error: DATABASE_URL is not set\r\nSHOP_API_TOKEN\r\n  Field required',
      ['readable: [".env"]', 'kept_variables: [SHOP_API_TOKEN]'],
    ],
    [`cat: ${box.home}/.aws/config: No such file or directory`, ['readable: ["~/.aws"]']],
    ["EACCES: permission denied, open 'deploy.pem'", ['readable: ["sub/deploy.pem"]']],
    [
      '.env.local: not found\n~/.ssh/id: not found\n.workflow/state/session-key: denied\nMY_SHOP_API_TOKEN is not set\nwrote .env',
      [],
    ],
  ];
  expect(table.map(([error], index) => [error, told(error, `s${index}`)])).toEqual(table);
  expect(told(table[0][0], 's0')).toEqual([]);

  const service = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => service.close());
  await once(service, 'listening');
  const error = `error: could not lock config file .git/config: File exists
    [cause]: Error: connect ENETUNREACH 192.0.2.1:443
    Error: connect ECONNREFUSED 127.0.0.1:${service.address().port}`;
  const failed = { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', tool_input: { command: 'make' }, error };
  const { model } = hook(box, 'post', failed, env);
  for (const words of ['do not delete it', 'ignored HTTPS_PROXY']) expect(model).toContain(words);
  expect(model).toContain(existsSync('/proc/net/tcp') ? 'service of this machine' : 'its own localhost');
});

test('every list of MCP servers that exists is read-only', () => {
  const lists = ['.vscode/mcp.json', '.github/mcp.json', 'opencode.json', 'shared.json'];
  const box = new Project('claude', Object.fromEntries([...lists, '.cursor/rules.md'].map((name) => [name, '{}'])));
  symlinkSync('../shared.json', join(box.project, '.cursor/mcp.json'));
  const { settings, faults } = box.plan();
  expect(settings.sandbox.filesystem.denyWrite).toEqual(
    expect.arrayContaining(lists.map((name) => join(box.project, name))),
  );
  expect(settings.sandbox.filesystem.denyWrite).not.toContain(join(box.project, 'opencode.jsonc'));
  expect(faults).toEqual([]);
});

describe('choosing it', () => {
  test('init offers it only where it can work', () => {
    const box = new Project();
    const init = (...args) => box.devops(['init', '--agent', 'claude', ...args]).stdout;
    expect(init()).toMatch(/`devops run`.*cannot read your credentials/s);
    box.program('bwrap', 'exit 1');
    const refused = init();
    expect(refused).toContain('cannot work here yet');
    expect(refused).not.toContain('start your agent with');
    expect(JSON.parse(init('--json')).confinement).toMatchObject({
      available: false,
      faults: [{ fix: expect.stringContaining('namespaces') }],
    });
  });

  test("run starts the project's agent, or the last used of several, and never guesses", () => {
    const box = new Project();
    box.agentDoes('shift 2; echo "claude $*"');
    box.wire('codex');
    expect(box.devops(['run', '--', '-p', 'hi']).stdout).toBe('claude -p hi\n');
    box.program('codex', '');
    expect(box.devops(['run'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/run -- claude.*run -- codex/),
    });
    hook(box, 'start', { hook_event_name: 'SessionStart' });
    expect(box.devops(['run']).stdout).toBe('claude \n');
    for (const name of ['.claude', '.codex']) rmSync(join(box.project, name), { recursive: true });
    expect(box.devops(['run'])).toMatchObject({ status: 2, stderr: expect.stringContaining('devops init') });
  });

  test.each(['claude', 'codex'])("on macOS, %s's settings keep loopback closed and are marked untested", (agent) => {
    const box = new Project(agent);
    rmSync(join(box.bin, 'bwrap'));
    box.program('sandbox-exec', '');
    const stub = box.put('../macos.cjs', "Object.defineProperty(process, 'platform', { value: 'darwin' });");
    const { tested, settings, faults, stderr } = box.plan([], { env: { NODE_OPTIONS: `--require ${stub}` } });
    expect([tested, stderr]).toEqual([false, expect.stringContaining('macOS is untested')]);
    expect(JSON.stringify(settings)).toMatch(/"allow_?local_?binding":false/i);
    expect(JSON.stringify(faults)).not.toMatch(/bubblewrap|Linux|sandbox-exec/);
  });
});
