import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { logInstall } from '../../src/cli/install-log.js';
import { managedOffSwitches } from '../../src/install/claude-code/switches.js';
import { INSTALLERS, installersNamed } from '../../src/install/installers.js';
import { withLayers } from '../../src/install/layers.js';
import { managedWiring } from '../../src/install/managed/agents.js';
import { flawAt, flawInInstall } from '../../src/install/managed/ownership.js';
import { applyManaged, planManaged, planUnmanaged } from '../../src/install/managed/plan.js';
import { PACKAGE } from '../support/sandbox.js';
import { folders } from './folders.js';

// Every plan here is made under a throwaway folder that stands for `/`.
const me = process.getuid();
const agent = (name) => installersNamed([name])[0];
const NONE = { scopes: [], steps: [], faults: [{ problem: 'No hooks are installed', fix: '' }] };

function machine(settings = {}) {
  const box = folders();
  vi.stubEnv('HOME', box.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const fileOf = (name) => managedWiring(agent(name), box.root).file;
  const put = (name, text) => box.write(fileOf(name).slice(box.root.length), text);
  for (const [name, text] of Object.entries(settings)) put(name, text);
  const place = { cwd: box.root, root: box.root, hasFired: false };
  return {
    ...box,
    fileOf,
    put,
    textOf: (name) => readFileSync(fileOf(name), 'utf8'),
    init: () => applyManaged(planManaged(INSTALLERS, box.root)),
    uninstall: () => applyManaged(planUnmanaged(INSTALLERS, box.root)),
    doctor: (name) => withLayers(agent(name), place, NONE, box.root, me),
  };
}

test.each([
  {},
  { codex: 'allowed_sandbox_modes = ["read-only"]', gemini: '{}', cursor: '{"version":1,"hooks":{}}' },
  {
    codex: '\uFEFF# ours\r\n[features] # some\r\napps = false\r\n\r\n[[hooks.Stop]]\r\nmatcher = "x"\r\n',
    gemini: '\uFEFF{\r\n  // ours\r\n  "hooksConfig": { "notifications": false }\r\n}\r\n',
  },
  { codex: '[features]\nhooks = true\n', gemini: '{"hooksConfig":{"enabled":true}}' },
  { codex: '[features]', gemini: '{\n  "ui": {}\n}\n' },
])('what an administrator has stays, and comes back to the byte: %j', (settings) => {
  const box = machine(settings);
  const before = box.snapshot();
  box.init();
  const requirements = parse(box.textOf('codex').replace(/^\uFEFF/, ''));
  expect(requirements.features).toMatchObject({ hooks: true, unified_exec_tty: false });
  expect(requirements.hooks.PreToolUse[0].hooks[0].command).toMatch(/^PATH=.* codex managed$/);
  expect(box.textOf('gemini')).toMatch(/"enabled": ?true/);
  const wired = box.snapshot();
  box.init();
  expect(box.snapshot()).toEqual(wired);
  box.uninstall();
  expect(box.snapshot()).toEqual(before);
});

test.each(['../../managed-settings.json', '../10-audit.json'])('a variable in %s is not overridden', (name) => {
  const box = machine();
  const theirs = join(box.fileOf('claude-code'), name);
  const pinsBeside = (env) => {
    box.write(theirs.slice(box.root.length), JSON.stringify({ env }));
    box.init();
    return JSON.parse(box.textOf('claude-code')).env;
  };
  expect(pinsBeside({ EDITOR: 'vi' })).toEqual({ CLAUDE_CODE_SIMPLE: '0', CLAUDE_CODE_SHELL_PREFIX: '' });
  expect(pinsBeside({ CLAUDE_CODE_SHELL_PREFIX: '/opt/audit' })).toEqual({ CLAUDE_CODE_SIMPLE: '0' });
  expect(managedOffSwitches([theirs])).toEqual([]);
  expect(pinsBeside({ CLAUDE_CODE_SIMPLE: '1' })).toEqual({ CLAUDE_CODE_SHELL_PREFIX: '' });
  expect(managedOffSwitches([theirs])[0].problem).toContain('sets CLAUDE_CODE_SIMPLE');
});

test('any requirements file comes back to the byte', () => {
  const { edit } = managedWiring(agent('codex'), '/nowhere');
  const lines = fc.subarray(['# note', 'a = 1', '', '[features]', 'b = true', '[[hooks.Stop]]', '[rules]', 'c = "x"']);
  const restores = (chosen, end, last) => {
    const text = chosen.join(end) + (last ? end : '');
    const added = edit.add(text, {});
    expect(edit.remove(added.text, added.notes)).toBe(text);
  };
  fc.assert(fc.property(lines, fc.constantFrom('\n', '\r\n'), fc.boolean(), restores), { seed: 16, numRuns: 40 });
});

test.each([
  ['codex', '[features]\nhooks = false\n', /requirements.toml sets features.hooks/],
  ['codex', 'features = { apps = false }\n', /cannot be added to/],
  ['codex', '[features\n', /requirements.toml is not valid TOML/],
  ['gemini', '{"hooksConfig":{"enabled":false}}', /sets hooksConfig.enabled/],
  ['claude-code', '{"model":"x"}', /is not ours/],
])('%s with %j is refused, and nothing is written', (name, text, message) => {
  const box = machine({ [name]: text });
  const before = box.snapshot();
  expect(box.init).toThrow(message);
  expect(box.snapshot()).toEqual(before);
});

test("everybody can read what is made, whatever root's mask", () => {
  const box = machine();
  const mask = process.umask(0o077);
  onTestFinished(() => void process.umask(mask));
  box.init();
  const file = box.fileOf('claude-code');
  expect([file, join(file, '..')].map((path) => statSync(path).mode & 0o777)).toEqual([0o644, 0o755]);
});

test("the log is in the administrator's own home, never in that of whoever ran sudo", async () => {
  const box = machine();
  for (const name of ['XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, '');
  const plan = planManaged([agent('codex')], box.root);
  const uid = vi.spyOn(process, 'getuid').mockReturnValue(me + 1);
  await logInstall('installed', plan, { managed: true }).finally(() => uid.mockRestore());
  expect([plan.warnings, existsSync(join(box.home, '.local'))]).toEqual([[expect.stringContaining('sudo -H')], false]);
  await logInstall('installed', plan, { managed: true });
  const log = readFileSync(join(box.home, '.local/share/devops/no-project/.workflow/state/events.jsonl'), 'utf8');
  expect(JSON.parse(log)).toMatchObject({ event: 'installed', for: 'managed', files: [box.fileOf('codex')] });
});

test('an install that users can change or cannot read is named', () => {
  const box = folders({ 'guard/dist/hook.cjs': '' });
  const [root, hook] = [box.path('guard'), box.path('guard/dist/hook.cjs')];
  const modes = new Map([join(box.root, '..'), box.root, root, join(root, 'dist'), hook].map((path) => [path, 0o755]));
  const flawWith = (path, mode) => {
    for (const [each, usual] of modes) chmodSync(each, each === path ? mode : usual);
    return flawInInstall(root, me);
  };
  expect(flawWith(hook, 0o646)).toBe(`ordinary users can write ${hook}`);
  expect(flawWith(box.root, 0o757)).toBe(`ordinary users can write ${box.root}`);
  expect(flawWith(box.root, 0o700)).toBe(`ordinary users cannot read ${box.root}`);
  // The temporary folder of macOS is private.
  if (process.platform === 'linux') expect(flawWith(hook, 0o644)).toBeUndefined();
  if (me !== 0) expect(flawAt(hook)).toMatch(/does not belong to root/);
});

test('doctor says what is enforced, weak, altered or missing', () => {
  const box = machine();
  box.init();
  for (const name of ['codex', 'cursor', 'windsurf'])
    expect(box.doctor(name), name).toMatchObject({ installed: ['managed'], faults: [] });
  box.put('codex', box.textOf('codex').replace('hooks = true', ''));
  expect(box.doctor('codex').faults[0].problem).toMatch(/altered/);
  expect(box.doctor('gemini').enforcement[0]).toMatch(/hooksConfig.disabled/);
  expect(box.doctor('opencode').enforcement[0]).toMatch(/no system-wide hooks/);
});

test('doctor knows a plugin, and a project that switches it off', () => {
  const box = machine();
  const [id, installPath] = ['devops-guard@acme', join(box.home, 'copy')];
  mkdirSync(installPath);
  for (const name of ['cost-controls', 'dist', 'governance', 'hooks', 'model', 'package.json'])
    cpSync(join(PACKAGE, name), join(installPath, name), { recursive: true });
  box.write('../home/.claude/plugins/installed_plugins.json', JSON.stringify({ plugins: { [id]: [{ installPath }] } }));
  box.write('../home/.claude/settings.json', JSON.stringify({ enabledPlugins: { [id]: true } }));
  expect(box.doctor('claude-code')).toMatchObject({ installed: ['plugin'], faults: [] });
  box.write('.claude/settings.json', JSON.stringify({ enabledPlugins: { [id]: false } }));
  expect(box.doctor('claude-code').faults[0].problem).toContain(box.path('.claude/settings.json'));
});
