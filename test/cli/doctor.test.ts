import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL } from '../install/folders.js';
import { PACKAGE, Sandbox, SCRIPTS } from '../support/sandbox.js';

const OFF = '{"disableAllHooks":true}';
const CURSOR = '.cursor/hooks.json';
const CLINE = '.clinerules/hooks/PreToolUse';

function wired(agent, ...flags) {
  const box = new Sandbox({ 'sub/file': '' });
  expect(box.devops(['init', '--agent', agent, ...flags]).status).toBe(0);
  return box;
}

function doctor(box, agent, options) {
  const { status, stdout } = box.devops(['doctor', '--json', '--agent', agent], options);
  return { status, ...JSON.parse(stdout) };
}

const put = (name, text) => (box) => void box.put(name, text);
const swap = (name, from, to) => (box) => void box.put(name, box.read(name).replace(from, to));
const below = (box) => ({ cwd: join(box.project, 'sub') });
const inPath = (box, name, script) => {
  const file = box.put(`../bin/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(file, 0o755);
  return { env: { PATH: `${dirname(file)}:${box.env.PATH}` } };
};

test('a newcomer is told what to run, sees the same summary from init, and then when hooks fired', () => {
  const box = new Sandbox({ '../.claude/x': '' });
  const first = box.devops(['doctor']);
  expect([first.status, first.stdout]).toEqual([1, expect.stringContaining('run `devops init --agent claude-code`')]);

  const { stdout } = box.devops(['init', '--agent', 'claude']);
  const quiet = box.devops(['doctor', '--agent', 'claude']);
  expect(quiet.status).toBe(0);
  expect(quiet.stdout).toMatch(/Claude Code: protected \(project hooks; not yet fired here\)\n {2}Left to you: Accept/);
  expect(quiet.stdout).toMatch(/Who can switch it off: No managed hooks.*\n {2}Limit: /);
  expect(quiet.stdout).toMatch(/\n {2}managed hooks: .*\n {2}`!` output: /);
  expect(quiet.stdout).not.toContain('devops doctor');
  const summary = quiet.stdout.replace(
    / {2}(?:Who can switch it off|Limit|managed hooks|`!` output|sealed): .*\n/g,
    '',
  );
  expect(stdout).toContain(summary.replace('run this check again', 'run `devops doctor`'));
  // Trying the hooks leaves nothing: the one record is init's own.
  expect(readdirSync(box.state).sort()).toEqual(['.gitignore', 'events.jsonl']);
  expect(box.records('events.jsonl').map(({ event }) => event)).toEqual(['installed']);

  box.hook('pre', { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'pwd' } }, 'claude-code');
  const fired = JSON.parse(box.devops(['doctor', '--json']).stdout).agents[0].last_fired['pre-tool'];
  const inTokyo = new Date(Date.parse(fired) + 9 * 3_600_000).toISOString().slice(0, 16).replace('T', ' ');
  expect(box.devops(['doctor'], { env: { TZ: 'Asia/Tokyo' } }).stdout).toContain(
    `(project hooks)\n  Last fired: ${inTokyo} pre-tool\n`,
  );
  expect(box.bash('devops doctor').verdict).toBe('pass');
});

test.each([
  ['claude-code', 'disableAllHooks', put('../.claude/settings.json', OFF)],
  ['claude-code', 'disableAllHooks', put('.claude/settings.json', `\uFEFF${OFF}\r\n`)],
  ['claude-code', '--bare', put('../.zshrc', "alias claude='claude --bare'\n")],
  ['claude-code', '--bare', () => ({ env: { CLAUDE_CODE_SIMPLE: '1' } })],
  ['claude-code', 'not valid JSON', swap(LOCAL, '{', '')],
  ['claude-code', 'altered', swap(LOCAL, /("PreToolUse": \[\s*\{)/, '$1"matcher": "bash",')],
  ['claude-code', 'altered', swap(LOCAL, '"block"', '"continue"')],
  ['claude-code', 'altered', swap(LOCAL, '"PostToolUseFailure"', '"Notification"')],
  ['claude-code', 'another install', swap(LOCAL, /\/hooks\/universal/g, '/gone$&')],
  [
    'claude-code',
    'a stray line',
    (box) => inPath(box, 'node', `case $1 in *hook.cjs) echo a stray line;; esac; exec '${process.execPath}' "$@"`),
  ],
  ['cursor', 'altered', swap(CURSOR, /"failClosed": true/g, '"failClosed": false')],
  ['cursor', 'version 1', swap(CURSOR, '"version": 1,', '')],
  ['cursor', 'trust', put('../.config/Cursor/User/settings.json', '{"security.workspace.trust.enabled": true}')],
  ['cursor', 'opened in', below],
  ['windsurf', 'altered', swap('.windsurf/hooks.json', /"show_output"/g, '"working_directory": "/", $&')],
  ['windsurf', 'Devin', put('.devin/hooks.v1.json', '{}')],
  ['windsurf', 'opened in', below],
  ['cline', 'altered', (box) => chmodSync(join(box.project, CLINE), 0o644)],
  ['cline', 'switched off', put('../.cline/data/globalState.json', '{"hooksEnabled": false}')],
  ['cline', 'second copy', (box) => void box.put('.cline/hooks/PreToolUse', box.read(CLINE))],
  ['cline', 'opened in', below],
  ['qwen-code', 'disableAllHooks', put('../.qwen/settings.json', OFF)],
  ['qwen-code', 'altered', swap('.qwen/settings.json', /30000/g, '30')],
  ['qwen-code', 'opened in', below],
])('%s is not protected: %s (%#)', (agent, cause, spoil) => {
  const box = wired(agent);
  expect(doctor(box, agent, spoil(box))).toMatchObject({
    status: 1,
    protected: false,
    agents: [{ protected: false, faults: [{ problem: expect.stringContaining(cause), fix: expect.any(String) }] }],
  });
});

test('Claude Code is protected in a subfolder of a checkout, and outside git only by user hooks', () => {
  const box = wired('claude-code');
  expect(doctor(box, 'claude', below(box)).status).toBe(0);
  rmSync(join(box.project, '.git'), { recursive: true });
  box.put('.workflow/x', '');
  expect(doctor(box, 'claude', below(box)).agents[0].faults[0].fix).toContain('devops init --user');
  box.devops(['init', '--user', '--agent', 'claude']);
  expect(doctor(box, 'claude', below(box)).status).toBe(0);
});

const afterTools = (matcher) =>
  JSON.stringify({ hooks: { PostToolUse: [{ matcher, hooks: [{ type: 'command', command: 'x' }] }] } });

test.each([
  ['claude-code', 'PostToolUse', put('.claude/settings.json', afterTools('*')), true],
  ['claude-code', 'PostToolUse', put('.claude/settings.json', afterTools('Edit|Write')), false],
  [
    'claude-code',
    'claude update',
    (box) => {
      box.put('../package.json', '{"name": "@anthropic-ai/claude-code", "version": "2.1.99"}');
      return inPath(box, 'claude', 'exit 1');
    },
    true,
  ],
  ['cursor', 'plain JSON', swap(CURSOR, '{', '{ // mine'), true],
  ['windsurf', 'plain JSON', () => {}, false],
])('for %s, a doubt about %s is left to the person, and is no fault (%#)', (agent, words, change, isShown) => {
  const box = wired(agent);
  const { status, agents } = doctor(box, agent, change(box));
  expect([status, agents[0].steps.join().includes(words)]).toEqual([0, isShown]);
});

test('audit mode and broken configuration protect nobody, and ignored policy is named', () => {
  const box = wired('qwen-code', '--user');
  box.put('governance/guard.yml', 'mode: audit\n');
  expect(doctor(box, 'qwen')).toMatchObject({ status: 0, ignored: [{ fix: expect.stringContaining('devops trust') }] });
  box.devops(['trust']);
  const faulty = (words) => ({
    status: 1,
    agents: [{ protected: false }],
    faults: [{ problem: expect.stringContaining(words) }],
  });
  expect(doctor(box, 'qwen')).toMatchObject(faulty('audit'));
  box.put('governance/guard.yml', 'mode: [');
  expect(doctor(box, 'qwen')).toMatchObject(faulty('guard.yml'));
});

test('a script that cannot be run is found, though the pre-tool hook works', () => {
  const box = new Sandbox();
  const copy = join(box.base, 'package');
  for (const part of ['bin', 'dist', 'hooks', 'governance', 'cost-controls', 'package.json'])
    cpSync(join(PACKAGE, part), join(copy, part), { recursive: true });
  symlinkSync(join(PACKAGE, 'node_modules'), join(copy, 'node_modules'));
  chmodSync(join(copy, 'hooks/universal', SCRIPTS.post), 0o644);
  const options = { cwd: box.project, env: box.env, encoding: 'utf8' };
  const { stdout } = spawnSync(join(copy, 'bin/devops'), ['init', '--json', '--agent', 'claude'], options);
  expect(JSON.parse(stdout).health).toMatchObject({
    protected: false,
    agents: [{ faults: [] }],
    faults: [{ problem: expect.stringContaining(SCRIPTS.post) }],
  });
});
