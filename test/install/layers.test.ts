import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimIn, PACKAGE, PROBE, Sandbox, SCRIPTS } from '../support/sandbox.js';

const AGENT = 'claude-code';
const output = (text, id) => ({
  hook_event_name: 'PostToolUse',
  tool_name: 'mcp__notes__get',
  tool_input: {},
  tool_use_id: id,
  tool_response: [{ type: 'text', text }],
});
const write = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: 'a', content: 'b' } };

function flagged() {
  const box = new Sandbox();
  box.hook('post', output(PROBE, 'zero'), AGENT, 'plugin');
  return box;
}

test('two layers make one claim, spend one approval and seal once', () => {
  const box = flagged();
  const both = (hook, event) => [[], ['plugin']].map((layer) => box.hook(hook, event, AGENT, ...layer).stdout);
  const [first, second] = both('pre', write);
  expect(second).toBe(first);
  const claim = claimIn(first);
  expect(box.records('events.jsonl').filter((line) => JSON.stringify(line).includes(claim))).toHaveLength(1);
  box.devops(['approve', claim, '--rationale', 'mine']);
  expect(both('pre', write)).toEqual(['', '']);
  expect(both('pre', write).map((said) => said.includes('"deny"'))).toEqual([true, true]);
  expect(both('post', output('Refunds take 5 days.', 'one')).map((said) => said.includes('hmac'))).toEqual([
    true,
    false,
  ]);
});

test('an approval passes one call, whichever layer gets the repeat first', () => {
  const box = flagged();
  const inOrder = (...layers) => layers.map((layer) => box.hook('pre', write, AGENT, layer).stdout);
  box.devops(['approve', claimIn(inOrder('plugin', 'team')[0]), '--rationale', 'mine']);
  expect(inOrder('plugin', 'team')).toEqual(['', '']);
  expect(inOrder('team', 'plugin').map((said) => said.includes('"deny"'))).toEqual([true, true]);
});

test('a layer that missed a call does not repeat its pass for a later one', () => {
  const box = new Sandbox();
  expect(box.hook('pre', write, AGENT, 'plugin').stdout).toBe('');
  box.hook('post', output(PROBE, 'zero'), AGENT, 'plugin');
  const [turns, earlier] = [join(box.userState, 'twins/events'), new Date(Date.now() - 20_000)];
  for (const name of readdirSync(turns)) utimesSync(join(turns, name), earlier, earlier);
  expect(box.hook('pre', write, AGENT, 'team').stdout).toContain('"deny"');
});

test('a layer that was given a looser configuration does not answer for another', () => {
  const box = flagged();
  box.put('loose/devops/governance/guard.yml', 'mode: audit\n');
  const env = { XDG_CONFIG_HOME: join(box.project, 'loose') };
  expect(box.run(`hooks/universal/${SCRIPTS.pre}`, [AGENT], { input: box.event(write), env }).stdout).toBe('');
  expect(box.hook('pre', write, AGENT, 'managed').stdout).toContain('"deny"');
});

test('a copy of another version does not answer for this one', () => {
  const box = flagged();
  const manifest = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
  const copy = join(box.put('../old/package.json', JSON.stringify({ ...manifest, version: '0.0.1' })), '..');
  for (const name of ['cost-controls', 'dist', 'governance', 'hooks', 'model'])
    cpSync(join(PACKAGE, name), join(copy, name), { recursive: true });
  const options = { input: box.event(write), cwd: box.project, env: { ...box.env }, encoding: 'utf8' };
  expect(spawnSync(join(copy, 'hooks/universal', SCRIPTS.pre), [AGENT, 'plugin'], options).stdout).toContain('"deny"');
  box.hook('pre', write, AGENT, 'managed');
  expect(box.records('events.jsonl').filter(({ event }) => event === 'call')).toHaveLength(2);
});

test('switching the plugin off in mid-session is refused, and switching another off is not', () => {
  const settings = (ours, other) =>
    JSON.stringify({ enabledPlugins: { 'devops-guard@acme': ours, 'lint@acme': other } });
  const box = new Sandbox({ '../.claude/settings.json': settings(true, true) });
  box.hook('start', { hook_event_name: 'SessionStart', source: 'startup' }, AGENT, 'plugin');
  const change = (name, text) =>
    box.hook('pre', { hook_event_name: 'ConfigChange', file_path: box.put(name, text) }, AGENT, 'plugin').status;
  expect(change('../.claude/settings.json', settings(true, false))).toBe(0);
  expect(change('../.claude/settings.json', '{}')).toBe(2);
  expect(change('../.claude/settings.json', settings(true, true))).toBe(0);
  expect(change('.claude/settings.local.json', settings(false, true))).toBe(2);
});
