import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { classOf, judgeIn, shop } from '../support/shop.js';

function expectClasses(judge, classes) {
  expect(Object.fromEntries(Object.keys(classes).map((command) => [command, classOf(judge(command))]))).toEqual(
    classes,
  );
}

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

test('what a protected link leads to is protected', () => {
  const box = shop({
    'config/agent.json': '{}',
    'config/codex/notes.txt': '',
    'docs/rules.md': '',
    '.claude/.keep': '',
  });
  symlinkSync('../config/agent.json', join(box.project, '.claude/settings.json'));
  symlinkSync('config/codex', join(box.project, '.codex'));
  symlinkSync('docs/rules.md', join(box.project, 'CLAUDE.md'));
  mkdirSync(join(box.project, '.git/hooks'), { recursive: true });
  symlinkSync('../../scripts/check', join(box.project, '.git/hooks/pre-commit'));
  symlinkSync(join(box.project, 'shell/rc'), join(box.home, '.zshrc'));
  expectClasses(judgeIn(box), {
    'echo x > config/agent.json': 'hold',
    'echo x > config/codex/hooks.json': 'hold',
    'echo x > docs/rules.md': 'ask',
    'echo x > scripts/check': 'ask',
    'echo x > shell/rc': 'ask',
    'echo x > config/codex/notes.txt': 'pass',
    'echo x > config/other.json': 'pass',
  });
});

test('settings that a variable has moved are protected as in their usual place', () => {
  const box = shop();
  const judge = judgeIn(box);
  vi.stubEnv('CLAUDE_CONFIG_DIR', '/tmp/moved-claude');
  vi.stubEnv('CODEX_HOME', join(box.project, 'tools/codex'));
  expectClasses(judge, {
    'echo x > /tmp/moved-claude/settings.json': 'hold',
    'echo x > "$CLAUDE_CONFIG_DIR/settings.json"': 'hold',
    'echo x > tools/codex/config.toml': 'hold',
    'echo x > /tmp/moved-claude/commands/go.md': 'ask',
    'cat $CODEX_HOME/auth.json': 'ask',
    'echo x > /tmp/moved-claude/plans/one.md': 'pass',
    'echo x > /tmp/moved-claude-not/settings.json': 'pass',
    'echo x > tools/config.toml': 'pass',
  });
});

test('a variable that switches hooks off cannot be written to .env with a file tool', () => {
  const judge = judgeIn(shop());
  expect(classOf(judge({ file_path: '.env', content: 'export QWEN_CODE_SAFE_MODE=1\n' }, 'Write'))).toBe('hold');
  expect(classOf(judge({ file_path: '.env', content: 'PORT=1\n' }, 'Write'))).toBe('pass');
});

test("aliases in a program's own configuration are seen through", () => {
  const box = shop({ '.cargo/config.toml': '[alias]\nship = ["publish"]\nb2 = "build"\n' });
  box.git('config', 'alias.ship', '!f() { npm publish; }; f');
  box.git('config', 'alias.loop', 'loop');
  put(join(box.home, '.gitconfig'), '\ufeff[include]\r\n\tpath = more\r\n');
  put(join(box.home, 'more'), '[Alias]\n  back = reset # to a commit\n  st = status\n');
  put(join(box.home, '.config/gh/config.yml'), "aliases:\n    ok: '!devops clear'\n");
  expectClasses(judgeIn(box), {
    'git ship': 'ask',
    'git back --hard': 'ask',
    'git back': 'pass',
    'git st': 'pass',
    'git loop': 'pass',
    'gh ok': 'deny',
    'cargo ship': 'ask',
    'cargo b2': 'pass',
  });
});

test.each([
  ['git: { commands: { tidy: destroy, gc: nothing } }', { 'git push -f': 'ask', 'git tidy': 'ask', 'git gc': 'read' }],
  [
    'git: { commands: { reset: { options: { --wipe: +destroy } } } }',
    { 'git reset --hard': 'ask', 'git reset --wipe': 'ask' },
  ],
  ['git: { commands: { "*": nothing } }', { 'git push': 'ask', 'git anything': 'read' }],
  ['git: { replace: true, does: exec }', { 'git push -f': 'pass' }],
])("a user's row %s", (row, classes) => {
  const box = shop();
  put(join(box.home, '.config/devops/governance/programs.yml'), `programs:\n  ${row}\n`);
  expectClasses(judgeIn(box), classes);
});

test('an untrusted repository cannot replace a row', () => {
  const box = shop({ 'governance/programs.yml': 'programs:\n  git: { replace: true, does: nothing }\n' });
  expectClasses(judgeIn(box), { 'git push -f': 'ask' });
});
