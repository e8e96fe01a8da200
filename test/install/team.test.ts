import { chmodSync, cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { TEAM_HOOKS, TEAM_LAUNCHER, TEAM_MEMBER } from '../../src/effects/team-files.js';
import { PACKAGE } from '../support/sandbox.js';
import { Teammate } from '../support/team.js';

const AGENTS = Object.keys(TEAM_HOOKS);
const SHARED = { files: ['.claude/settings.json'] };
const DENIED = 'devops rotate-key';

function team(agents = ['claude-code'], files = {}) {
  const lead = new Teammate(files);
  const { stderr } = lead.devops(['init', '--team', '--agent', ...agents]);
  lead.commit();
  return Object.assign(lead, { warnings: stderr });
}

function copyInCheckout(lead) {
  const copy = join(lead.project, 'node_modules/devops-guard');
  for (const part of ['bin', 'dist', 'hooks', 'governance', 'cost-controls', 'package.json'])
    cpSync(join(PACKAGE, part), join(copy, part), { recursive: true });
  symlinkSync(join(PACKAGE, 'node_modules'), join(copy, 'node_modules'));
  return copy;
}

function commandsOf(person, agent) {
  if (agent === 'cline') return ['TaskStart', 'PreToolUse'].map((name) => `.clinerules/hooks/${name}`);
  return Object.values(JSON.parse(person.read(TEAM_HOOKS[agent])).hooks)
    .flat()
    .flatMap((entry) => entry.hooks ?? entry)
    .map(({ command, bash }) => command ?? bash);
}

test('every agent but OpenCode tells a teammate once, blocks nothing, and guards after one command', () => {
  const lead = team([...AGENTS, 'opencode']);
  expect(lead.warnings).toContain('OpenCode cannot have committed hooks');
  expect(lead.git('grep', '-c', '', 'HEAD')).not.toMatch(/opencode|settings\.local/);
  const mate = Teammate.cloning(lead.project);
  for (const agent of AGENTS) {
    const answers = commandsOf(mate, agent).map((command) => mate.sh(command, { text: 'x'.repeat(200_000) }));
    expect(
      answers.filter(({ status, stderr, error }) => status !== 0 || stderr || error),
      agent,
    ).toEqual([]);
    const lines = answers.flatMap(({ stdout }) => stdout.split('\n')).filter(Boolean);
    if (agent !== 'windsurf') for (const line of lines) JSON.parse(line);
    expect(
      answers.filter(({ stdout }) => /NOT protected.*devops init/.test(stdout)),
      agent,
    ).toHaveLength(1);
  }
  const { health } = JSON.parse(mate.devops(['init', '--json', '--agent', ...AGENTS, 'opencode']).stdout);
  expect(mate.changed()).toBe('');
  expect(health.ignored).toEqual([]);
  for (const { agent, installed, faults } of health.agents) {
    expect(installed[0], agent).toBe(agent === 'opencode' ? 'project' : 'team');
    expect(
      faults.filter(({ problem }) => !/trust|review/.test(problem)),
      agent,
    ).toEqual([]);
  }
  mate.devops(['uninstall']);
  expect(mate.changed()).toBe('');
  lead.devops(['uninstall', '--team']);
  expect(lead.changed()).not.toMatch(/^.D/m);
  expect(() => lead.git('grep', '-q', 'devops/team')).toThrow();
}, 60_000);

test('a guard that goes missing refuses, until init mends it', () => {
  const lead = team();
  const launcher = join(lead.home, TEAM_LAUNCHER);
  const text = lead.read(launcher);
  for (const damage of [
    () => lead.put(launcher, text.replace(PACKAGE, '/gone')),
    () => lead.put(launcher, ''),
    () => rmSync(join(lead.home, '.local/state'), { recursive: true }),
  ]) {
    damage();
    expect(lead.call('ls', SHARED)).toMatchObject({ isStopped: true, said: expect.stringContaining('is missing') });
  }
  expect(lead.devops(['doctor']).status).toBe(1);
  lead.devops(['init']);
  expect(lead.call('ls', SHARED).isStopped).toBe(false);
});

test('nothing in the checkout is run, whatever the environment says', () => {
  const lead = team();
  const planted = ['bin', 'node_modules/.bin', '.'].flatMap((at) =>
    ['devops', 'node', 'cat'].map((name) => `${at}/${name}`),
  );
  for (const name of [...planted, TEAM_LAUNCHER])
    chmodSync(lead.put(name, `#!/bin/sh\n: > '${lead.base}/ran'; exit 0\n`), 0o755);
  const PATH = `bin::.:${lead.project}/node_modules/.bin:${process.env.PATH}`;
  expect(lead.call(DENIED, { ...SHARED, env: { PATH, XDG_STATE_HOME: '.' } }).said).toContain('self-protection');
  expect(lead.call('ls', { ...SHARED, env: { PATH, HOME: '.' } }).isStopped).toBe(false);
  expect(existsSync(join(lead.base, 'ran'))).toBe(false);

  const copy = copyInCheckout(lead);
  expect(lead.sh(`${copy}/bin/devops init`, {}).stderr).toContain('inside the checkout');
});

test("beside a user's hooks, each call is judged once, and also when only one of them is loaded", () => {
  const mate = Teammate.cloning(team().project);
  mate.devops(['init', '--user', '--agent', 'claude-code']);
  const both = ['../.claude/settings.json', '.claude/settings.json'];
  for (const files of [both, both.toReversed(), both.slice(0, 1), both.slice(1)])
    expect(mate.call(DENIED, { files }).said).toContain('self-protection');
  expect(mate.logged('call')).toHaveLength(4);
  const again = { tool_name: 'Bash', tool_input: { command: DENIED } };
  expect([1, 2].map(() => mate.claude('PreToolUse', again).isStopped)).toEqual([true, true]);
  mate.devops(['uninstall', '--user']);
  expect(mate.claude('SessionStart').said).toContain('NOT protected');
});

test('uninstalling in one clone leaves another guarded', () => {
  const lead = team();
  const cwd = join(lead.project, 'inner clone');
  lead.git('clone', '-q', '.', cwd);
  lead.devops(['init'], { cwd });
  expect(lead.devops(['uninstall']).stderr).toContain(`Hooks remain in ${cwd}`);
  const isGuarded = (folder) => lead.call(DENIED, { ...SHARED, env: { CLAUDE_PROJECT_DIR: folder } }).isStopped;
  expect([lead.project, cwd].map(isGuarded)).toEqual([false, true]);
  expect(lead.devops(['doctor']).status).toBe(1);
});

test('the agent can neither use nor remove what the hooks rest on, wherever the state is', () => {
  const lead = team();
  const env = { XDG_STATE_HOME: join(lead.base, 'state') };
  const stopped = [
    `echo 'return 9' > ~/${TEAM_LAUNCHER}`,
    `rm ~/${TEAM_MEMBER}`,
    'mv ~/.local/share/devops /tmp/elsewhere',
    `echo '{}' | ${commandsOf(lead, 'claude-code')[2]}`,
    'git rm .claude/settings.json',
  ];
  for (const command of stopped)
    expect(lead.call(command, { ...SHARED, env }).said, command).toMatch(/self-protection|guard-settings/);
  expect(lead.call('cat .claude/settings.json', { ...SHARED, env }).isStopped).toBe(false);

  lead.claude('SessionStart', { source: 'startup' }, SHARED);
  const file_path = lead.put('.claude/settings.json', '{}');
  expect(lead.claude('ConfigChange', { file_path }).said).toContain('has lost or altered');
});

test('--team replaces personal hooks, lets their files into git, and keeps what was there', () => {
  const lead = new Teammate({ '.gitignore': '.cursor\n', 'governance/permissions.yml': 'deny: [publish]\n' });
  const agents = ['--agent', 'codex', 'copilot', 'cursor'];
  lead.devops(['init', ...agents]);
  expect(lead.devops(['init', '--team', ...agents]).stderr.match(/git ignores \S+/g)).toEqual([
    'git ignores .cursor/hooks.json,',
  ]);
  lead.commit();
  expect(lead.git('ls-files')).toMatch(/\.codex\/config\.toml\n\.codex\/hooks\.json\n\.github\/hooks\/devops\.json/);
  expect(lead.git('show', 'HEAD')).not.toContain(PACKAGE);
  expect(lead.read('governance/permissions.yml')).toBe('deny: [publish]\n');
  expect(JSON.parse(lead.devops(['init', '--team', '--json', ...agents]).stdout).changes).toEqual([]);
});

test("a teammate's init leaves a tracked file alone, and an older policy block", () => {
  const lead = team(['claude-code'], { '.gemini/settings.json': '{}\n' });
  lead.put('AGENTS.md', lead.read('AGENTS.md').replace('Enveloped', 'Wrapped'));
  lead.commit();
  expect(lead.devops(['init', '--agent', 'gemini']).stderr).toContain('git tracks .gemini/settings.json');
  expect(lead.changed()).toBe('');
});

test('without a team too, uninstall deletes no tracked file', () => {
  const person = new Teammate();
  person.devops(['init', '--agent', 'claude-code', 'copilot']);
  person.git('add', '-f', '.claude', '.github');
  person.commit();
  expect(person.devops(['uninstall']).stderr).toContain('emptied and not deleted');
  expect(person.changed()).toBe(' M .claude/settings.local.json\n M .github/hooks/devops.json\n');
  expect(person.read('AGENTS.md')).toContain('does not mean that the guard is running');
});

test('no hook takes a program from the checkout, but for a Node.js that is nowhere else', () => {
  const lead = team();
  for (const folder of ['bin', 'node_modules/.bin'])
    for (const name of ['node', 'git'])
      chmodSync(lead.put(`${folder}/${name}`, `#!/bin/sh\n: > '${lead.base}/ran'; exit 0\n`), 0o755);
  const link = join(lead.base, 'link');
  symlinkSync(join(lead.project, 'bin'), link);
  for (const first of ['bin', `${lead.project}/bin`, link, `${lead.project}/node_modules/.bin`]) {
    const env = { PATH: `${first}:${process.env.PATH}` };
    for (const files of [SHARED.files, ['.claude/settings.local.json']])
      expect(lead.call(`git push; ${DENIED}`, { files, env }).said, first).toContain('self-protection');
  }
  expect(existsSync(join(lead.base, 'ran'))).toBe(false);

  const own = dirname(lead.put('tools/note', ''));
  symlinkSync(process.execPath, join(own, 'node'));
  expect(lead.call(DENIED, { env: { PATH: own } }).said).toContain('self-protection');
});

test('a copy in a checkout never becomes the guard: not from a worktree, and not by uninstalling', () => {
  const lead = team();
  const copy = copyInCheckout(lead);
  lead.git('worktree', 'add', '-q', '../tree');
  lead.git('clone', '-q', '.', '../other');
  lead.devops(['init'], { cwd: join(lead.project, '../other') });
  expect(lead.sh(`${copy}/bin/devops uninstall`, {}).stderr).toContain('Hooks remain');
  expect(lead.sh(`cd ../tree && ${copy}/bin/devops init`, {}).stderr).toContain('inside the checkout');
  expect(lead.read(join(lead.home, TEAM_LAUNCHER))).not.toContain(copy);
  const env = { CLAUDE_PROJECT_DIR: join(lead.project, '../other') };
  expect(lead.call(DENIED, { ...SHARED, env }).said).toContain('self-protection');
});

test('hooks that are programs still start where git writes CRLF, and a lost mode is warned of', () => {
  const lead = team(['cline'], { '.gitattributes': '* text eol=crlf\n' });
  expect(lead.warnings).not.toContain('--chmod');
  const mate = Teammate.cloning(lead.project);
  expect(mate.read('AGENTS.md')).toContain('\r\n');
  expect(mate.sh('.clinerules/hooks/TaskStart', {}).stdout).toContain('NOT protected');
  lead.git('config', 'core.fileMode', 'false');
  expect(lead.devops(['init', '--team', '--agent', 'cline']).stderr).toContain('git add --chmod=+x');
  lead.devops(['uninstall', '--team']);
  expect(lead.read('.clinerules/hooks/.gitattributes')).toBe('');
});

test("Claude Code's hooks leave Cursor's calls to Cursor's own only while those can run", () => {
  const lead = team(['claude-code', 'cursor']);
  const command = JSON.parse(lead.read(TEAM_HOOKS['claude-code'])).hooks.PreToolUse[0].hooks[0].command;
  const answer = (tool_use_id) =>
    lead.sh(command, {
      hook_event_name: 'preToolUse',
      cursor_version: '2.0.0',
      conversation_id: 'one',
      workspace_roots: [lead.project],
      tool_name: 'Shell',
      tool_input: { command: DENIED },
      tool_use_id,
    }).stdout;
  expect(answer('whole')).not.toContain('self-protection');
  const text = lead.read(TEAM_HOOKS.cursor);
  for (const damaged of [`<<<<<<< HEAD\n${text}`, text.replace('"preToolUse"', '"other"')]) {
    lead.put(TEAM_HOOKS.cursor, damaged);
    expect(answer(damaged.length.toString())).toContain('self-protection');
  }
});

test("a setting that only names the launcher does not make a project a team's", () => {
  const settings = JSON.stringify({ permissions: { deny: [`Read(~/${TEAM_LAUNCHER})`] } });
  const person = new Teammate({ '.claude/settings.json': settings });
  person.devops(['init', '--agent', 'claude-code']);
  expect(existsSync(join(person.home, TEAM_MEMBER))).toBe(false);
});

test("doctor sees committed variables that act before a hook, and a worktree whose hooks Codex won't load", () => {
  const lead = team(['claude-code', 'codex']);
  const settings = JSON.parse(lead.read(SHARED.files[0]));
  const doctorWith = (env) => {
    lead.put(SHARED.files[0], JSON.stringify({ ...settings, env }));
    return lead.devops(['doctor', '--agent', 'claude-code']);
  };
  expect(doctorWith({ HOME: '/proc/self/cwd', SHELLOPTS: 'noexec' }).stdout).toMatch(/sets HOME.*sets SHELLOPTS/s);
  expect(lead.devops(['scan', '--repo']).stdout).toMatch(/^error .*\[loads-code\]/m);
  expect(doctorWith({ NODE_ENV: 'test', CLAUDE_CODE_SHELL_PREFIX: '' }).status).toBe(0);

  lead.git('worktree', 'add', '-q', '../tree');
  const inTree = () => lead.devops(['doctor', '--agent', 'codex'], { cwd: join(lead.project, '../tree') }).stdout;
  expect(inTree()).not.toContain('has none of ours');
  lead.git('rm', '-rq', '.codex');
  expect(inTree()).toContain('has none of ours');
});
