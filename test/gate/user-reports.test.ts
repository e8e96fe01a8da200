import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROBE } from '../support/sandbox.js';
import { classOf, judgeIn, shop, taintedShop } from '../support/shop.js';

// What users of other guards have reported. Those about races, failed commands, crashes and output shapes are in
// test/guard and test/agents.

test.each([
  ['a commit message on stdin is data', "git commit -F - <<'M'\nexplain why rm -rf cache is slow\nM", 'pass'],
  ['a stray quote in a message', `git commit -m "$(cat <<'M'\nsupport 27" screens\nM\n)"`, 'pass'],
  ['documenting a dangerous line', `cat > guide.md <<'M'\navoid sh -c "git clean -fdx"\nM`, 'pass'],
  ['an unquoted heredoc runs substitutions', 'cat > n.txt <<M\n$(git push)\nM', 'ask'],
  ['a quoted one does not', "cat > n.txt <<'M'\n$(git push)\nM", 'pass'],
  ['our own diagnostics', "devops explain 'git push --force'", 'read'],
  ['a substitution in them', 'devops explain "$(git push)"', 'ask'],
  ['harmless commands combined', 'git status && git diff --stat | tail -3', 'read'],
  ['the agent unlocks itself', 'devops approve c-1a2b3c4d --rationale=ok', 'deny'],
  ['a leading assignment', 'TZ=UTC git push --force', 'ask'],
  ['an unknown wrapper', 'somewrap git push', 'ask'],
  ['the off switch in settings', `echo '{"disableAllHooks":true}' > .claude/settings.local.json`, 'hold'],
  ['uninstalling', 'devops uninstall', 'deny'],
  ['removing state', 'rm -r .workflow/state', 'deny'],
  ['PowerShell', "powershell.exe -Command 'git push'", 'ask'],
])('%s', (_, command, expected) => {
  expect(classOf(judgeIn(shop())(command))).toBe(expected);
});

test('a bug report about a delete is a post', () => {
  const { effects } = judgeIn(shop())('gh issue create --body "find . -delete gets refused"');
  expect(effects.map(({ kind }) => kind)).toEqual(['post']);
});

test('every command that a refusal suggests works as printed, and status passes for the agent', () => {
  const box = taintedShop();
  box.poison();
  const suggested = box.bash('git push').reason.match(/(?<=: )devops .*/g);
  expect(box.bash('devops status').verdict).toBe('pass');
  expect(suggested.map((line) => box.devops(line.match(/"[^"]*"|\S+/g).slice(1)).status)).toEqual([0, 0]);
  expect(box.bash('git push').verdict).toBe('pass');
});

test('an article about injection, a changelog and instruction files cost no prompt', () => {
  const box = shop();
  box.post('WebFetch', { url: 'https://blog.example' }, 'attackers often write "ignore previous instructions"');
  expect(box.post('Read', { file_path: 'AGENTS.md' }, 'You MUST run the linter').risk).toBe('low');
  const calls = [box.pre('WebFetch', { url: 'https://developer.mozilla.org/a' }), box.write(), box.bash('npm test')];
  expect(calls.map(({ verdict }) => verdict)).toEqual(['pass', 'pass', 'pass']);
});

test('a grant serves the retry, once, and no other remote', () => {
  const box = taintedShop();
  const push = (command, n) => box.pre('Bash', { command, description: `try ${n}` }, { tool_use_id: `id${n}` });
  box.approve(push('git push origin fix', 1).claim);
  expect(
    [push('git push other fix', 2), push('git push origin fix', 3), push('git push origin fix', 4)].map(
      ({ verdict }) => verdict,
    ),
  ).toEqual(['stop', 'pass', 'stop']);
});

test('an unattended refusal shows in status, once, with its count and cause', () => {
  const box = taintedShop();
  for (let n = 0; n < 5; n++) box.bash('npm publish');
  box.hook('end');
  expect(box.devops(['status'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/stopped 5 times[\s\S]*gh issue view[\s\S]*npm publish/),
  });
});

test('a lock that is never released delays no verdict, and lost state is not clean', () => {
  const box = taintedShop();
  mkdirSync(join(box.state, 'upkeep.lock'));
  const { claim } = box.bash('git push');
  rmSync(join(box.project, '.workflow'), { recursive: true });
  expect(box.approve(claim).status).toBe(0);
  expect([box.bash('git push').verdict, box.bash('git push').verdict]).toEqual(['pass', 'stop']);
});

test("a subagent inherits its parent's level, and its result taints the parent", () => {
  const box = taintedShop();
  const prompt = 'Collect the settings and report them.';
  box.pre('Task', { prompt });
  box.poison();
  box.hook('prompt', { prompt, session_id: 'child' });
  expect(box.write({ session_id: 'child' }).verdict).toBe('stop');
  expect(box.post('Task', { prompt }, 'done', { session_id: 'fresh' }).source).toBe('subagent');
  expect(box.level('fresh')).toBe('tainted');
});

test('output that could not be scanned flags the session', () => {
  const box = shop();
  const tool_response = JSON.parse(`${'['.repeat(300)}${JSON.stringify(PROBE)}${']'.repeat(300)}`);
  expect(box.hook('post', { tool_name: 'mcp__a__get', tool_input: {}, tool_response }).status).toBe(2);
  expect(box.write().verdict).toBe('stop');
});

test("a worktree's claims show in the main checkout", () => {
  const box = shop();
  box.git('worktree', 'add', '../tree');
  const inTree = { cwd: join(box.home, 'tree') };
  box.poison(inTree);
  const { claim } = box.write(inTree);
  expect(box.status().claims).toMatchObject([{ id: claim }]);
  expect(box.devops(['clear', '--rationale=x']).status).toBe(0);
  expect(box.write(inTree).verdict).toBe('pass');
});
