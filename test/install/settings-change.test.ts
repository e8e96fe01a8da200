import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { rememberSettings, switchesUsOff } from '../../src/install/claude-code/settings.js';
import { folders, LOCAL } from './folders.js';

const SHARED = '.claude/settings.json';

afterEach(() => vi.unstubAllEnvs());

function session(files = {}, started = true) {
  const place = folders(files);
  vi.stubEnv('HOME', place.home);
  for (const name of ['XDG_STATE_HOME', 'CLAUDE_CONFIG_DIR', 'CLAUDE_PROJECT_DIR']) vi.stubEnv(name, undefined);
  place.devops('init');
  if (started) rememberSettings(place.root);
  const change = (edit) => {
    const settings = JSON.parse(place.read(LOCAL));
    edit(settings);
    place.write(LOCAL, JSON.stringify(settings));
  };
  return { ...place, change, reason: (name = LOCAL) => switchesUsOff(place.path(name), place.root) };
}

test.each([
  ['disableAllHooks', (all) => Object.assign(all, { disableAllHooks: true })],
  ['"env"', (all) => Object.assign(all, { env: { BASH_ENV: 'x' } })],
  ['"model"', (all) => Object.assign(all, { model: 5 })],
  ['hooks', (all) => delete all.hooks.PostToolUse],
  ['hooks', (all) => Object.assign(all.hooks.PreToolUse[0], { matcher: 'Read' })],
  ['hooks', (all) => Object.assign(all.hooks.PreToolUse[0].hooks[0], { async: true })],
])('a change to %s is refused, with or without a session start on record (%#)', (word, edit) => {
  for (const started of [true, false]) {
    const { change, reason } = session({}, started);
    expect(reason()).toBeUndefined();
    change(edit);
    expect(reason()).toContain(word);
  }
});

test('a settings file that is broken, deleted or swapped for a link is refused', () => {
  const { write, read, path, reason } = session({ 'other/settings.local.json': '{}' });
  write(LOCAL, `// note\n${read(LOCAL)}`);
  expect(reason()).toContain('hooks');
  rmSync(path(LOCAL));
  expect(reason()).toContain('hooks');
  renameSync(path('.claude'), path('old'));
  symlinkSync('other', path('.claude'));
  expect(reason()).toContain('hooks');
});

test('harmless changes and uninstall pass beside an env block that was already there', () => {
  const { change, reason, devops } = session({ [LOCAL]: '{"env":{"PATH":"/opt/bin:/usr/bin"}}' });
  change((all) => Object.assign(all, { permissions: { allow: ['Read'] }, env: { NODE_ENV: 'test', ...all.env } }));
  expect(reason()).toBeUndefined();
  devops('uninstall');
  expect(reason()).toBeUndefined();
});

test('a refused change cannot ride in on a harmless change to another file', () => {
  const { change, write, reason } = session();
  change((all) => Object.assign(all, { disableAllHooks: true }));
  write(SHARED, '{}');
  expect(reason(SHARED)).toContain(LOCAL);
});

test("dropping the override of another file's disableAllHooks is refused", () => {
  const { change, reason } = session({ [SHARED]: '{"disableAllHooks":true}', [LOCAL]: '{"disableAllHooks":false}' });
  expect(reason()).toBeUndefined();
  change((all) => delete all.disableAllHooks);
  expect(reason()).toContain('disableAllHooks');
});
