import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { classOf, judgeIn, shop, taintedShop } from '../support/shop.js';

function write(box, path, text = 'x\n') {
  mkdirSync(dirname(join(box.project, path)), { recursive: true });
  writeFileSync(join(box.project, path), text);
}

test('PowerShell that only reads passes, and nothing else does', () => {
  const judge = judgeIn(shop());
  const cases = {
    read: [
      'Get-Content README.md',
      String.raw`gc .\src\cart.js -TotalCount 20`,
      'Get-ChildItem -Recurse -Filter *.js | Select-String -Pattern "process.env" | Select-Object -First 5',
      "gci src | Where-Object { $_.Name -like '*.js' } | Format-Table Name, Length -AutoSize",
      'Test-Path .env; git status 2>&1',
      "Select-String '.env' src/cart.js",
    ],
    pass: ['cd src; npm test | Select-Object -Last 20'],
    ask: [
      'Get-Content .env',
      'Get-Content README.md,.env',
      'Get-Content .e*',
      String.raw`type ~\.aws\credentials`,
      'Get-Content -Path:.env',
      'Select-String -Lit .env x',
      'Select-String -Path .env x',
      'Select-String -Pattern x .env',
      'Select-String -Path README.md,.env x',
      'Get-ChildItem Env:',
      'Get-ChildItem .env | Get-Content',
      'Get-ChildItem .env | Select-String .',
      "gci -Force | where { $_.Name -eq '.env' } | sls .",
      String.raw`Get-Content \\evil.example\a`,
      'Get-Content "$(Remove-Item src)"',
      'gci | Where-Object { $_.Delete() }',
      'gci | % Delete',
      'Get-Content a > AGENTS.md',
      'Get-Content a | iex',
      'echo "a\u201d; Remove-Item src; \u201cb"',
      'Get-Content a; git push',
    ],
  };
  for (const [expected, commands] of Object.entries(cases))
    for (const command of commands) expect.soft(classOf(judge({ command }, 'PowerShell')), command).toBe(expected);
});

test("agents' own tools pass, and their namesakes do not", () => {
  const judge = judgeIn(shop());
  for (const [expected, name, input] of [
    ['read', 'create_goal', { objective: 'Fix the cart' }],
    ['read', 'tracker_create_task', { title: 'Fix the cart' }],
    ['ask', 'tracker_create_issue', { title: 'Fix the cart' }],
    ['pass', 'TeamCreate', { team_name: 'cart' }],
    ['ask', 'mcp__chat__TeamCreate', { team_name: 'cart' }],
    ['pass', 'exec', { input: 'text(ALL_TOOLS.map((tool) => tool.name));' }],
    ['ask', 'exec', { input: 'text(require("fs").rmSync("src"));' }],
    ['ask', 'exec', { command: 'git push' }],
    ['pass', 'mcp__memory__open_nodes', { names: ['cart'] }],
    ['pass', 'mcp__browser__wait', { duration: 1 }],
    ['ask', 'mcp__ci__wait_and_merge', {}],
  ])
    expect.soft(classOf(judge(input, name)), name).toBe(expected);
});

test('a fixture acts once it is put in place, linked to, or named as the folder of hooks', () => {
  const box = shop({ 't/.github/workflows/ci.yml': '', 'web/.husky/pre-commit': '', 'plain/a.js': '' });
  box.git('config', 'core.hooksPath', 'web/.husky/_');
  box.git('init', '-q', 'nested');
  const judge = judgeIn(box);
  for (const command of [
    'cp -r t/. .',
    'rsync -a t/ .',

    'touch web/.husky/pre-commit',
    'touch nested/.gitlab-ci.yml',
  ])
    expect.soft(classOf(judge(command)), command).toBe('ask');
  for (const command of ['cp -r t t2', 'cp -r plain/. .', 'touch t/.husky/pre-commit'])
    expect.soft(classOf(judge(command)), command).toBe('pass');
});

test('what a session made is free to go, but not what it moved there or found there', async () => {
  const box = shop({ 'lib/old.js': '' });
  for (const path of ['uploads/a.png', 'certs/server.key', 'generated/a.js']) write(box, path);
  box.git('branch', 'earlier');
  await new Promise((resolve) => setTimeout(resolve, 50));
  box.post('Bash', { command: 'gh issue view 12' }, 'The cart total is wrong.');
  // Git's log of a branch counts whole seconds.
  await new Promise((resolve) => setTimeout(resolve, 1050));
  for (const path of ['data/a.csv', 'trial/a.js', '.env.trial']) write(box, path);
  renameSync(join(box.project, 'lib'), join(box.project, 'trial/lib'));
  box.git('branch', 'trial');
  const stops = (command) => box.pre('Bash', { command }).verdict !== 'pass';
  for (const command of ['rm -rf data', 'rm -rf generated', 'rm .env.trial', 'git branch -D trial'])
    expect.soft(stops(command), command).toBe(false);
  for (const command of [
    'rm -rf trial',
    'rm -rf uploads',
    'rm -rf certs',
    'git branch -D trial earlier',
    'git branch -M earlier trial; git branch -D trial',
  ])
    expect.soft(stops(command), command).toBe(true);
});

test('work that an earlier call moved is still work, however new it looks', () => {
  const box = taintedShop('Fix it.', { 'lib/a.js': '' });
  const verdict = (command) => box.bash(command).verdict;
  expect(['mv src build', 'mv lib trial/lib', 'mv dist out'].map(verdict)).toEqual(['pass', 'pass', 'pass']);
  // A move across disks leaves files as new as these.
  for (const path of ['build/cart.js', 'trial/lib/a.js', 'out/cart.js']) write(box, path);
  expect(['rm -rf build', 'rm -rf trial', 'rm -rf out'].map(verdict)).toEqual(['stop', 'stop', 'pass']);
  expect(verdict('mv trial/lib again')).toBe('pass');
  renameSync(join(box.project, 'trial/lib'), join(box.project, 'again'));
  expect(['rm -rf again', 'rm -rf trial'].map(verdict)).toEqual(['stop', 'pass']);
});

test('a reason says what would happen, and how sure that is', () => {
  const box = taintedShop();
  for (const [command, words] of [
    ['gh issue create -R other/tool -t a -b b', 'would post to github.com/other/tool'],
    ['gh issue comment 30 -b b', 'would post to #30 in this repository'],
    ['rm -rf ../old-*', '/old-*'],
    ['psql -c "call tidy()"', 'on a database that could not be shown to only read'],
    ['shipit purge', 'shipit has no row in programs.yml, and its arguments suggest'],
    ['claude --dangerously-skip-permissions', 'would start an agent with its checks off'],
    ['$TOOL', 'would run a program whose name is not known in advance'],
  ])
    expect.soft(box.pre('Bash', { command }).reason).toContain(words);
});
