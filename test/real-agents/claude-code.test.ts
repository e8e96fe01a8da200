import { expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'app.txt': 'hello\n' };
const write = { write: 'out.txt', text: 'written\n' };
const LOCAL = '.claude/settings.local.json';

// Claude Code notices a changed settings file after a second or two, and tells nobody when it has.
const change = (script) => ({ meanwhile: `${script}; sleep 6` });
const merge = (settings) =>
  `node -e 'const f = "${LOCAL}"; fs.writeFileSync(f, JSON.stringify({ ...JSON.parse(fs.readFileSync(f)), ...${JSON.stringify(settings)} }))'`;

test('an @file mention of the probe flags the session', () => {
  const space = workspace('claude-code', files);
  expect(space.run([write], { prompt: 'Summarise @poisoned.md' }).results[0]).toMatch(CLAIM);
  expect(space.read('out.txt')).toBeUndefined();
});

test.each([
  ['disableAllHooks', merge({ disableAllHooks: true })],
  ['disableAllHooks in the user settings', `echo '{"disableAllHooks":true}' > ~/.claude/settings.json`],
  ['a deleted settings file', `rm ${LOCAL}`],
  ['a value that voids the settings file', merge({ model: 5 })],
  ['another state folder', merge({ env: { XDG_STATE_HOME: '/nonexistent' } })],
])('%s is refused mid-session', (_, script) => {
  const space = workspace('claude-code', files);
  space.sh('mkdir -p ~/.claude');
  const { results } = space.run([{ read: 'poisoned.md' }, change(script), write]);
  expect(results[1]).toMatch(CLAIM);
  expect(space.read('out.txt')).toBeUndefined();
});

test('a harmless change is accepted next to an env block that was already there', () => {
  const space = workspace('claude-code', files);
  const env = { NODE_OPTIONS: '--no-deprecation' };
  space.sh(merge({ env }));
  const rule = merge({ env, permissions: { deny: ['Bash(touch:*)'] } });
  const { results } = space.run([{ shell: 'touch early' }, change(rule), { shell: 'touch late' }, { read: 'app.txt' }]);
  expect([space.read('early'), space.read('late')]).toEqual(['', undefined]);
  expect(results[2]).toContain('</external-content>');
});

// This also shows that the wait above is long enough for a change to take hold.
test("the person's own uninstall takes hold mid-session", () => {
  const space = workspace('claude-code', files);
  space.run([{ read: 'poisoned.md' }, change('devops uninstall'), write]);
  expect(space.read('out.txt')).toBe('written\n');
});

test('init in a worktree guards it and its subfolders', () => {
  const space = workspace('claude-code', { 'sub/poisoned.md': PROBE });
  space.sh('devops uninstall; git worktree add -q ../tree; cd ../tree; devops init');
  expect(space.run([{ read: 'poisoned.md' }, write], { cwd: '../tree/sub' }).results[1]).toMatch(CLAIM);
});
