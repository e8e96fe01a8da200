import { chmodSync, existsSync, lstatSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folders, LOCAL } from './folders.js';

const USER = '../home/.claude/settings.json';

test.each([
  ['nothing', {}, ''],
  ['nothing, for the user', {}, ' --user'],
  ['user settings', { [USER]: '{"model":"x"}' }, ' --user'],
  ['empty files', { [LOCAL]: '', 'AGENTS.md': '', '.git/info/exclude': '' }, ''],
  ['empty containers', { [LOCAL]: '{ "hooks": { "PreToolUse": [ ] } }', 'AGENTS.md': 'no line end' }, ''],
  ['an empty object', { [LOCAL]: '{}\n' }, ''],
  ['BOM, CRLF and comments', { [LOCAL]: '\uFEFF{\r\n\t"a": 1 // b\r\n}\r\n', 'AGENTS.md': '\uFEFF# é\r\n' }, ''],
])('with %s, init is idempotent and uninstall restores every byte', (_, files, flag) => {
  const { devops, snapshot, read } = folders(files);
  const before = snapshot();
  expect(JSON.parse(devops(`init --dry-run --json${flag}`).stdout).changes).not.toEqual([]);
  expect(snapshot()).toEqual(before);
  expect(devops(`init${flag}`).status).toBe(0);
  expect(read(flag ? USER : LOCAL)).toContain("pre-tool/external-content-boundary.sh' claude-code");
  const installed = snapshot();
  expect(JSON.parse(devops(`init --json${flag}`).stdout).changes).toEqual([]);
  expect(devops(`uninstall --dry-run${flag}`).stdout).toContain('Would');
  expect(snapshot()).toEqual(installed);
  expect(devops(`uninstall${flag}`).status).toBe(0);
  expect(snapshot()).toEqual(before);
});

test('edits made between init and uninstall survive', () => {
  const { devops, read, write } = folders();
  devops('init');
  write(LOCAL, JSON.stringify({ ...JSON.parse(read(LOCAL)), model: 'x' }, null, 2));
  write('AGENTS.md', `${read('AGENTS.md')}Mine.\n`);
  devops('uninstall');
  expect([read(LOCAL), read('AGENTS.md')]).toEqual(['{\n  "model": "x"\n}', 'Mine.\n']);
});

test('init repairs the paths and the policy of an older install', () => {
  const { devops, read, write } = folders({ [LOCAL]: '{\n  "model": "x"\n}\n' });
  devops('init');
  const fresh = [read(LOCAL), read('AGENTS.md')];
  write(LOCAL, fresh[0].replace(/'[^']*\/hooks\/universal/g, "'/old place/hooks/universal"));
  write('AGENTS.md', fresh[1].replace('\n', '\nAn older rule.\n'));
  devops('init');
  expect([read(LOCAL), read('AGENTS.md')]).toEqual(fresh);
});

test.each([
  [LOCAL, '{"a":', 'not valid JSON'],
  [LOCAL, '[]', 'JSON object'],
  [LOCAL, '{"hooks":[]}', '"hooks"'],
  [LOCAL, '{"hooks":{"PreToolUse":{}}}', '"hooks.PreToolUse"'],
  [LOCAL, '{"hooks":{},"hooks":{}}', 'twice'],
  [LOCAL, '['.repeat(5000), 'nested'],
  [LOCAL, Buffer.from('\uFEFF{}', 'utf16le'), 'UTF-8'],
  ['AGENTS.md', '<!-- devops-guard:begin -->\nMine.\n', 'damaged'],
])('a bad %s is refused and nothing is touched (%#)', (name, text, cause) => {
  const { devops, snapshot } = folders({ [name]: text });
  const before = snapshot();
  const { status, stderr } = devops('init');
  expect(status).toBe(2);
  expect(stderr).toContain(name);
  expect(stderr).toContain(cause);
  expect(snapshot()).toEqual(before);
});

test('symlinks and modes are kept, and a link out of the project does not get the policy', () => {
  const { devops, path, read, snapshot } = folders({ '../dots.json': '{}', '../rc': 'mine\n', '.claude/x': '' });
  chmodSync(path('../dots.json'), 0o640);
  symlinkSync('../../dots.json', path(LOCAL));
  symlinkSync('../rc', path('AGENTS.md'));
  const before = snapshot();
  expect(devops('init').stderr).toContain('AGENTS.md');
  expect(read('../dots.json')).toContain('PreToolUse');
  expect(read('../rc')).toBe('mine\n');
  expect(lstatSync(path(LOCAL)).isSymbolicLink()).toBe(true);
  expect(statSync(path(LOCAL)).mode & 0o777).toBe(0o640);
  devops('uninstall');
  expect(snapshot()).toEqual(before);
});

test("from a worktree's subfolder, hooks go to the main checkout and stay out of git", () => {
  const { devops, git, path, write } = folders();
  git('worktree', 'add', '-q', '../tree');
  write('../tree/sub/x', '');
  devops('init', '../tree/sub');
  expect([LOCAL, '../tree/AGENTS.md'].filter((name) => !existsSync(path(name)))).toEqual([]);
  expect(git('status', '--porcelain')).toBe('');
  devops('uninstall');
  expect([LOCAL, '../tree/AGENTS.md'].filter((name) => existsSync(path(name)))).toEqual([]);
});

test.each([
  ['disableAllHooks', { [USER]: '{"disableAllHooks":true}' }],
  ['comments', { [LOCAL]: '{} // mine' }],
  ['"model"', { [LOCAL]: '{"model":5}' }],
])('init warns that hooks will not run because of %s', (word, files) => {
  expect(folders(files).devops('init').stdout).toContain(word);
});

test('init warns about a tracked settings file, and about subfolders outside git', () => {
  const { devops, git, path } = folders({ [LOCAL]: '{}' });
  git('add', '-f', LOCAL);
  expect(devops('init').stderr).toContain('git tracks');
  rmSync(path('.git'), { recursive: true });
  expect(devops('init').stderr).toContain('devops init --user');
});

test.each([
  ['.clinerules', 'cline', '.clinerules/rules.md'],
  ['.codex', 'codex', '.codex is a file'],
  ['.github', 'copilot', '.github is a file'],
])('a file named %s, where a folder is needed, is refused and nothing is touched', (name, agent, words) => {
  const { devops, snapshot } = folders({ [name]: '' });
  const before = snapshot();
  expect(devops(`init --agent claude ${agent}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  expect(snapshot()).toEqual(before);
});

test.each(['../tree', 'inner/tree'])("the worktree %s's own hooks stay out of git, and go with the rest", (tree) => {
  const { devops, git, snapshot } = folders();
  git('worktree', 'add', '-q', tree);
  const files = () => Object.entries(snapshot()).filter(([name]) => !name.endsWith('/index'));
  const before = files();
  devops('init --agent codex opencode', tree);
  expect(git('-C', tree, 'status', '--porcelain')).toBe('?? AGENTS.md\n');
  devops('uninstall');
  expect(files()).toEqual(before);
});

test("uninstall takes Codex's terminal setting out of a project that has moved", () => {
  const { devops, path, read } = folders({ '.codex/config.toml': 'model = "x"\r\n' });
  expect(devops('init --agent codex').stdout).toContain("config.toml (switches off Codex's terminals");
  renameSync(path('.'), path('../moved'));
  devops('uninstall', '../moved');
  expect(read('../moved/.codex/config.toml')).toBe('model = "x"\r\n');
});

test('uninstall --agent leaves the others wired, and the last one takes the policy with it', () => {
  const { devops, git, path, snapshot } = folders();
  const before = snapshot();
  devops('init --agent claude, Gemini-CLI');
  expect(devops('uninstall --agent gemini').stdout).toContain('The hooks for Gemini CLI are removed');
  expect([LOCAL, 'AGENTS.md', '.gemini'].map((name) => existsSync(path(name)))).toEqual([true, true, false]);
  expect(git('check-ignore', LOCAL)).toContain(LOCAL);
  devops('uninstall --agent claude');
  expect(snapshot()).toEqual(before);
});

test('uninstall names the places that still have hooks', () => {
  const { devops, path } = folders({ '../.other/.git/x': '' });
  devops('init --agent opencode', '../.other');
  devops('init --agent opencode --user');
  expect(devops('uninstall').stderr).toContain(`user settings (\`devops uninstall --user\`), ${path('../.other')}. `);
  expect(devops('uninstall --user').stderr).toContain(`Hooks remain in ${path('../.other')}. `);
  expect(devops('uninstall', '../.other').stderr).toBe('');
});

test('an unknown agent is refused with the list of known ones', () => {
  const { status, stderr } = folders().devops('init --agent nobody');
  expect(status).toBe(2);
  expect(stderr).toContain('claude-code');
});

test.each(['', '{}', '\uFEFF{ }\r\n'])("Cursor's empty file %j gets its version, and is given back", (text) => {
  const { devops, read } = folders({ '.cursor/hooks.json': text });
  expect(devops('init --agent cursor').stdout).toContain('Cursor: protected');
  devops('init --agent cursor');
  devops('uninstall');
  expect(read('.cursor/hooks.json')).toBe(text);
});
