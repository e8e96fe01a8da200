import { chmodSync, cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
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

  const copy = join(lead.project, 'node_modules/devops-guard');
  for (const part of ['bin', 'dist', 'governance', 'cost-controls', 'package.json'])
    cpSync(join(PACKAGE, part), join(copy, part), { recursive: true });
  symlinkSync(join(PACKAGE, 'node_modules'), join(copy, 'node_modules'));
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
