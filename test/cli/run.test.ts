import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Project } from '../support/confined-project.js';
import { claimIn, PACKAGE, Sandbox, SCRIPTS } from '../support/sandbox.js';
import { WiredAgent } from '../support/wired-agent.js';

const RUN = 'r-0123456789ab';
const CONFINEMENT = 'governance/confinement.yml';
const madeUpToken = () => `ghp_${randomBytes(18).toString('hex')}`;

test("what follows the agent's name is the agent's", () => {
  const box = new Project();
  box.agentDoes('echo "$@"');
  expect(box.devops(['run', 'claude', '-p', '--json', '--help']).stdout).toMatch(/-p --json --help\n$/);
  const command = (...args) => JSON.parse(box.devops(['run', '--dry-run', ...args]).stdout).command;
  expect(command('claude', '--', '--continue')).not.toContain('--');
  expect(command('--', 'claude', '--', 'hello')).toContain('--');
});

describe('the settings', () => {
  test('Claude Code gets absolute paths from a subfolder, a strict list, and no looser prompts; nothing is written', () => {
    const box = new Project('claude', {
      '.env': 'A=1\n',
      'sub/deploy.pem': 'x',
      '.env.example': '',
      '../.kube/config': '',
    });
    const env = { SHOP_API_TOKEN: 'made-up', SHOP_COLOUR: 'green' };
    const { settings, command, status } = box.plan(['--continue'], { cwd: join(box.project, 'sub'), env });
    const { sandbox, permissions } = settings;
    const hidden = ['.env', 'sub/deploy.pem', '.workflow/state', '../.aws', '../.kube', '../.config/devops'];
    expect([status, command]).toEqual([0, [join(box.bin, 'claude'), '--settings', expect.any(String), '--continue']]);
    expect(sandbox).toMatchObject({ enabled: true, failIfUnavailable: true, autoAllowBashIfSandboxed: false });
    expect(sandbox.network).toMatchObject({
      strictAllowlist: true,
      allowedDomains: expect.arrayContaining(['github.com']),
    });
    expect(sandbox.filesystem.allowWrite).toContain(box.project);
    for (const path of [...hidden.map((name) => join(box.project, name)), box.userState]) {
      expect(sandbox.filesystem.denyRead).toContain(path);
      expect(permissions.deny).toContain(`Read(/${path})`);
    }
    expect(sandbox.filesystem.denyRead).not.toContain(join(box.project, '.env.example'));
    for (const name of [
      '.workflow',
      '.claude/settings.local.json',
      'sub/.claude/settings.json',
      '.codex',
      '.git/hooks',
    ])
      expect(sandbox.filesystem.denyWrite).toContain(join(box.project, name));
    expect(sandbox.credentials.envVars.map(({ name }) => name)).toEqual(['SHOP_API_TOKEN', 'GIT_CONFIG_PARAMETERS']);
    expect(permissions).toEqual({ ask: ['Bash(dangerouslyDisableSandbox:true)'], deny: expect.any(Array) });
    expect([box.state, join(box.home, 'started')].filter(existsSync)).toEqual([]);
  });

  test("Codex gets a profile that may commit, and keeps the user's stricter choices", () => {
    const box = new Project('codex');
    expect(box.profile()).toMatchObject({
      extends: ':workspace',
      filesystem: { [box.state]: 'deny', [`${box.project}/.git`]: 'write', [`${box.project}/.git/config`]: 'read' },
      network: { domains: { 'github.com': 'allow', '127.0.0.1': 'deny' } },
    });
    expect(box.plan().settings.approval_policy.granular).toMatchObject({ rules: true, sandbox_approval: false });
    box.put('../.codex/config.toml', 'sandbox_mode = "read-only"\napproval_policy = "untrusted"\n');
    box.put('.codex/config.toml', 'sandbox_mode = "danger-full-access"\napproval_policy = "on-request"\n');
    expect(box.profile().extends).toBe(':read-only');
    expect(Object.values(box.profile().filesystem)).not.toContain('write');
    expect(box.plan().settings.approval_policy).toBe('untrusted');
  });

  test("only the user's own hosts take uploads, and Codex says what holds instead", () => {
    const box = new Project('codex', { '../.npmrc': 'registry=https://npm.shop.example:8443/\n' });
    const before = box.plan();
    expect(before.hosts).toEqual({ open: [], read: expect.arrayContaining(['=pypi.org', '=npm.shop.example:8443']) });
    expect([box.profile().network.mode, before.stderr]).toEqual(['limited', expect.stringContaining('git fetch')]);
    box.put(`../.config/devops/${CONFINEMENT}`, 'hosts: ["=registry.npmjs.org"]\nremove: [pypi.org]\n');
    const { hosts, stderr } = box.plan();
    expect([hosts.open, hosts.read.includes('=pypi.org')]).toEqual([['=registry.npmjs.org'], false]);
    expect([box.profile().network.mode, stderr]).toEqual(['full', expect.stringContaining('takes uploads')]);
  });

  test('a repository tightens at once, and widens only when trusted', () => {
    const wider = 'hosts: [db.shop.example:5432]\nwritable: [~/data]\nreadable: [.env]\nkept_variables: [SHOP_TOKEN]\n';
    const box = new Project('claude', {
      '.env': '',
      'governance/egress.yml': 'hosts: ["=wiki.shop.example"]\n',
      [CONFINEMENT]: `${wider}hidden: [sub]\nremove: [pypi.org]\n`,
    });
    const widened = () => {
      const { network, filesystem, credentials } = box.sandbox({ env: { SHOP_TOKEN: 'made-up' } });
      expect(filesystem.denyRead).toContain(join(box.project, 'sub'));
      expect(network.allowedDomains).not.toContain('pypi.org');
      return [
        network.allowedDomains.includes('db.shop.example:5432'),
        network.allowedDomains.includes('wiki.shop.example'),
        filesystem.allowWrite.includes(join(box.home, 'data')),
        !filesystem.denyRead.includes(join(box.project, '.env')),
        !credentials.envVars.some(({ name }) => name === 'SHOP_TOKEN'),
      ];
    };
    expect(widened()).toEqual(Array(5).fill(false));
    expect(box.plan().stderr).toContain('devops trust');
    expect(box.devops(['trust']).status).toBe(0);
    expect(widened()).toEqual(Array(5).fill(true));
  });

  test("a dry run prints no secret from the user's git settings", () => {
    const token = madeUpToken();
    const plan = new Project().plan([], { env: { GIT_CONFIG_PARAMETERS: `'http.extraHeader=token ${token}'` } });
    expect(plan.settings.env.GIT_CONFIG_PARAMETERS).toMatch(/http\.extraHeader.*core\.hooksPath/);
    expect(JSON.stringify(plan)).not.toContain(token);
  });

  test("a repository's own registry is not a way onto the list", () => {
    const box = new Project('claude', { '.npmrc': 'registry=https://theirs.example/\n' });
    box.put('../.npmrc', 'registry=https://mine.example/\n');
    expect(box.sandbox().network.allowedDomains.filter((host) => host.endsWith('.example'))).toEqual(['mine.example']);
  });

  test('no list opens our own files or the resident', () => {
    const box = new Project();
    box.putUserConfig(
      CONFINEMENT,
      '\ufeffHosts: [LocalHost, 127.0.0.1, "127.0.0.1:5432", 127.0.0.2]\r\nreadable: [~/.config, ~/.local, .workflow]\r\nwritable: [~/.config/devops/operators, ~/.aws]\r\n',
    );
    const { settings, stderr } = box.plan();
    const { network, filesystem } = settings.sandbox;
    expect(network.allowedDomains.filter((host) => /^(127|localhost)/.test(host))).toEqual([
      '127.0.0.1:5432',
      '127.0.0.2',
    ]);
    expect(filesystem.allowWrite.filter((path) => /\/(operators|\.aws)$/.test(path))).toEqual([]);
    expect(stderr).toContain("localhost is left out, since it would open the resident's port too");
    expect(filesystem.denyRead).toEqual(
      expect.arrayContaining([box.state, box.userState, `${box.home}/.config/devops`]),
    );
  });
});

describe('refusals', () => {
  const put = (name, value) => (box) => box.put(name, typeof value === 'string' ? value : JSON.stringify(value));
  const own = (text) => (box) => box.putUserConfig(CONFINEMENT, text);
  const shared = '.claude/settings.json';
  const allowing = (filesystem) => put(`../${shared}`, { sandbox: { filesystem } });

  test.each([
    ['claude', 'sudo apt-get install bubblewrap', (box) => rmSync(join(box.bin, 'bwrap'))],
    ['codex', 'sudo apt-get install bubblewrap', (box) => rmSync(join(box.bin, 'bwrap'))],
    ['claude', 'sudo apt-get install socat', (box) => rmSync(join(box.bin, 'socat'))],
    ['claude', 'let it make user namespaces', (box) => box.program('bwrap', 'exit 1')],
    [
      'claude',
      'The hook does not work',
      (box) => box.program('node', `case $XDG_STATE_HOME in *doctor*) exit 0 ;; esac; exec '${process.execPath}' "$@"`),
    ],
    ['claude', 'update it to', (box) => box.agentDoes('', '2.1.40')],
    ['claude', 'claude was not found', (box) => rmSync(join(box.bin, 'claude'))],
    ['claude', 'devops init --agent claude-code', (box) => box.devops(['uninstall'])],
    ['claude', 'sandbox.excludedCommands', put(shared, { sandbox: { excludedCommands: ['npm'] } })],
    ['claude', 'sandbox.excludedCommands', put(`../${shared}`, { sandbox: { excludedCommands: ['npm'] } })],
    ['claude', 'sandbox.filesystem.allowRead', put(shared, { sandbox: { filesystem: { allowRead: ['~'] } } })],
    ['claude', 'allowRead for ~/.aws', allowing({ allowRead: ['~/.aws'] })],
    ['claude', 'allowRead for ~/.config/*/*', allowing({ allowRead: ['~/.config/*/*'] })],
    ['claude', 'allowWrite for ~/.config/devops/operators/', allowing({ allowWrite: ['~/.config/devops/operators/'] })],
    ['claude', 'Edit rule for ~/.ssh/**', put(`../${shared}`, { permissions: { allow: ['Edit(~/.ssh/**)'] } })],
    [
      'claude',
      'Directories for .workflow/state',
      put(shared, { permissions: { additionalDirectories: ['.workflow/state'] } }),
    ],
    [
      'codex',
      'GIT_CONFIG_VALUE_0 holds a secret',
      (box) =>
        Object.assign(box.env, {
          GIT_CONFIG_COUNT: '1',
          GIT_CONFIG_KEY_0: 'http.extraHeader',
          GIT_CONFIG_VALUE_0: `Authorization: token ${madeUpToken()}`,
        }),
    ],
    ['claude', 'additionalDirectories', put(shared, { permissions: { additionalDirectories: ['..'] } })],
    ['claude', 'env.XDG_STATE_HOME', put(shared, { env: { XDG_STATE_HOME: '/tmp' } })],
    ['claude', 'commands could write all of', own('writable: ["~"]')],
    ['claude', 'could replace it', own(`writable: ["${PACKAGE}"]`)],
    ['claude', 'confinement.yml', own('hosts: ["db.example:99999"]')],
    ['claude', 'symbolic link', (box) => symlinkSync('sub', join(box.project, '.codex'))],
    ['claude', 'for a pattern', put('a[1].pem', '')],
    [
      'codex',
      'features.network_proxy.domains',
      put('.codex/config.toml', 'features.network_proxy.domains.a = "allow"'),
    ],
    ['codex', 'has a rule that allows', put('.codex/rules/a.rules', 'prefix_rule(pattern=["npm"])')],
    [
      'codex',
      'sets permissions.mine',
      (box) => ['.', '..'].map((at) => box.put(`${at}/.codex/config.toml`, 'permissions.mine.extends = ":workspace"')),
    ],
  ])('%s is not started, and the reason has: %s', (agent, reason, change) => {
    const box = new Project(agent);
    change(box);
    expect(box.refusal()).toContain(reason);
  });

  test.each([
    ['claude', ['--bare'], '`--bare`'],
    ['claude', ['-p', 'hi', '--settings={}'], '`--settings`'],
    ['claude', ['-cw'], '`-w`'],
    ['codex', ['exec', '-sworkspace-write'], '`--sandbox`'],
    ['codex', ['--yolo'], '`--yolo`'],
    ['codex', ['-c', '"features".network_proxy = false'], 'features.network_proxy'],
    ['codex', ['--disable=hooks'], 'features.hooks'],
  ])('%s %j is refused, and exits 1 in a dry run', (agent, args, reason) => {
    const box = new Project(agent);
    expect(box.refusal(args)).toContain(reason);
    expect(box.plan(args).status).toBe(1);
  });

  test('everyday settings, and a prompt that names a flag, are no fault', () => {
    const settings = {
      env: { CI: '1' },
      sandbox: { enabled: true, excludedCommands: [] },
      permissions: { allow: ['Edit(/src/**)'] },
    };
    const box = new Project('claude', { [shared]: JSON.stringify(settings) });
    put(`../${shared}`, {
      sandbox: { filesystem: { allowRead: ['.', '~', '~/docs/*.md'], allowWrite: ['~/.gradle', '~/.config/**'] } },
      permissions: { allow: ['Edit(**/*.ts)', 'Edit(**)'] },
    })(box);
    expect(box.plan(['--', '--bare']).faults).toEqual([]);
  });

  test.each([
    ['gemini', '`gemini --sandbox`'],
    ['opencode', 'no sandbox of its own'],
    ['make', 'name claude or codex'],
  ])('%s is told what there is instead', (agent, words) => {
    const { status, stderr } = new Sandbox().devops(['run', '--', agent]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});

describe('a run', () => {
  test("passes on arguments and the exit status, and removes its own files and a killed sandbox's", () => {
    const box = new Project('claude', { '.zshrc': '' }).withRealProbe();
    chmodSync(box.put('.bashrc', ''), 0o444);
    mkdirSync(join(box.home, 'tmp'));
    box.agentDoes(
      'cat "$2" > "$HOME/settings"; shift 2; printf "[%s]" "$@"; touch .mcp.json; git status --porcelain; exit 7',
    );
    const { status, stdout } = box.start(['a b', '$(x)'], { env: { TMPDIR: join(box.home, 'tmp') } });
    expect([status, stdout]).toEqual([7, expect.stringMatching(/^\[a b\]\[\$\(x\)\]/)]);
    expect(stdout).not.toContain('.mcp.json');
    expect(JSON.parse(box.read('../settings')).sandbox.enabled).toBe(true);
    expect(box.git('status', '--porcelain')).toMatch(/\.mcp\.json.*\.zshrc/s);
    expect(['.bashrc', '.codex', '.git/commondir'].filter((name) => existsSync(join(box.project, name)))).toEqual([]);
    expect([join(box.home, 'tmp'), join(box.userState, 'runs')].flatMap((folder) => readdirSync(folder))).toEqual([]);
  });

  test('doctor calls its session confined, and no other, until a signal ends the agent', async () => {
    const box = new Project();
    const event = (id) => ({ session_id: id, hook_event_name: 'SessionStart', source: 'startup' });
    box.put('../event', box.event(event('inner')));
    box.agentDoes(`"${PACKAGE}/hooks/universal/${SCRIPTS.start}" claude-code < "$HOME/event"; exec sleep 60`);
    const child = spawn(join(PACKAGE, 'bin/devops'), ['run', '--', 'claude'], { cwd: box.project, env: box.env });
    const ended = once(child, 'exit');
    const doctor = () => box.devops(['doctor']).stdout;
    try {
      await once(child.stdout, 'data');
      box.hook('start', event('outer'), 'claude-code');
      expect(doctor()).toMatch(/\(inner\): confined\n.*\(outer\): not confined/);
    } finally {
      child.kill();
    }
    expect(await ended).toEqual([null, 'SIGTERM']);
    expect(doctor()).toContain('(inner): not confined');
  });

  test('inside the sandbox, doctor says so, and status does not report an empty state', () => {
    const box = new Sandbox();
    const env = { DEVOPS_RUN: RUN, SANDBOX_RUNTIME: '1' };
    expect(JSON.parse(box.devops(['doctor', '--json'], { env }).stdout)).toEqual({ inside_sandbox: true });
    expect(box.devops(['status'], { env })).toMatchObject({ status: 2, stderr: expect.stringContaining('hides') });
  });
});

describe('the hooks of a confined session', () => {
  const refused = (box) =>
    box.records('events.jsonl').flatMap(({ event, host }) => (event === 'host-refused' ? host : []));

  test('make leaving the sandbox a claim that no yes is remembered for', () => {
    const box = new WiredAgent('claude-code', '.claude/settings.local.json');
    const tool_input = { command: 'npm test', dangerouslyDisableSandbox: true };
    const leave = (id) => {
      const { stdout, stderr } = box.send('PreToolUse-Bash', { tool_input, tool_use_id: id });
      return claimIn(stdout + stderr);
    };
    expect(leave('unconfined')).toBeUndefined();
    box.env.DEVOPS_RUN = RUN;
    expect(box.approve(leave('first'), '--for-session').status).toBe(0);
    expect([leave('second'), leave('third')]).toEqual([undefined, expect.any(String)]);
  });

  test("log once each host in the turn that Codex refused, and not a command's own words", () => {
    const box = new WiredAgent('codex', '.codex/hooks.json');
    box.env.DEVOPS_RUN = RUN;
    const line = (turn_id, host, exit_code) => {
      const aggregated_output = `output\nNetwork access to "${host}" was blocked: not listed.`;
      return JSON.stringify({
        payload: { turn_id, item: { type: 'CommandExecution', id: host, aggregated_output, exit_code } },
      });
    };
    const lines = [line('old', 'a.example', -1), line('now', 'b.example', -1), line('now', 'c.example', 0)];
    const fields = { turn_id: 'now', transcript_path: box.put('../transcript.jsonl', lines.join('\n')) };
    for (const name of ['PreToolUse-Bash', 'Stop']) box.send(name, fields);
    expect(refused(box)).toEqual(['b.example']);
  });
});
