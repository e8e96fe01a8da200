import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pinnedIn } from '../support/operator.js';
import { shop, taintedShop } from '../support/shop.js';
import { inTerminal } from '../support/terminal.js';

const PUSH = 'git push origin fix';
const RULE = 'push github.com/example/shop';
const listed = (box) => JSON.parse(box.devops(['allow', '--json']).stdout).permissions;
const inNewSession = (box, command, session_id = crypto.randomUUID()) => {
  box.readFile('x', { session_id });
  return box.bash(command, { session_id });
};

function edit(box, name, change) {
  const folder = join(box.userState, 'permissions');
  const file = join(
    folder,
    readdirSync(folder, { recursive: true }).find((path) => path.endsWith(name)),
  );
  writeFileSync(file, change(readFileSync(file, 'utf8')));
}

/** Runs what follows on a clock that is ahead. */
function later(box, hours) {
  box.env.NODE_OPTIONS = `--require ${box.put(`../ahead-${hours}.cjs`, `const now = Date.now; Date.now = () => now() + ${hours} * 36e5;`)}`;
}

test('"always" says what it covers, outlives the session and the key, and can be taken back', () => {
  const box = taintedShop();
  const { claim, reason } = box.bash(PUSH);
  expect(reason).toContain('--always');
  const { stdout } = box.approve(claim, '--always');
  expect(stdout).toMatch(/pushes to branches of github.com\/example\/shop, but not.*Approved/s);
  expect(stdout.match(/ covers[:,]/g)).toHaveLength(1);
  box.hook('end');
  box.devops(['rotate-key']);
  expect(listed(box)).toMatchObject([{ answer: 'allow', rule: RULE, last_used: null }]);
  expect(inNewSession(box, 'git push origin other').verdict).toBe('pass');
  expect(listed(box)[0].last_used).toMatch(/^\d{4}-/);
  expect(box.records('events.jsonl').at(-1)).toMatchObject({ rule: 'permission', permissions: [`allow: ${RULE}`] });
  expect(box.devops(['explain', PUSH]).stdout).toContain(`runs (allow: ${RULE}, in your rules for this project)`);
  expect(box.devops(['allow', '--remove', RULE]).status).toBe(0);
  expect(box.devops(['allow', '--remove', RULE]).status).toBe(1);
  expect(inNewSession(box, PUSH).verdict).toBe('stop');
});

test('taking "always" back by the name of the remote stops the next push, in the same session too', () => {
  const box = taintedShop();
  box.approve(box.bash(PUSH).claim, '--always');
  expect([PUSH, PUSH].map((command) => box.bash(command).verdict)).toEqual(['pass', 'pass']);
  expect(box.devops(['allow', '--remove', 'push upstream']).stderr).toContain(`Did you mean '${RULE}'?`);
  box.devops(['allow', 'push origin']);
  expect(box.devops(['allow', '--remove', 'push origin']).stdout).toContain(`allow: push origin, ${RULE}`);
  expect(listed(box)).toEqual([]);
  expect(box.bash(PUSH).verdict).toBe('stop');
});

test('that also takes back "always" for the default branch, and no rule for another repository or action', () => {
  const box = taintedShop();
  const others = [`merge github.com/example/shop`, `${RULE}-site main`];
  for (const rule of others) box.devops(['allow', rule]);
  box.approve(box.bash('git push origin main').claim, '--always');
  expect([1, 2].map(() => box.bash('git push origin main').verdict)).toEqual(['pass', 'pass']);
  expect(box.devops(['allow', '--remove', 'push origin']).stdout).toMatch(/^Removed .*shop, .*shop main\n$/);
  expect(box.bash('git push origin main').verdict).toBe('stop');
  expect(
    listed(box)
      .map(({ rule }) => rule)
      .sort(),
  ).toEqual(others);
});

test('removing the rule for a remote names one that stays for its branch, and lifts no restriction', () => {
  const box = taintedShop();
  for (const rule of ['push origin', 'push origin main']) box.devops(['allow', rule]);
  expect(box.devops(['allow', '--remove', 'push origin']).stdout).toContain("devops allow 'push origin main' --remove");
  expect(box.devops(['allow', '--remove', 'push origin main']).status).toBe(0);
  box.devops(['deny', RULE]);
  expect(box.devops(['deny', '--remove', 'push origin']).status).toBe(1);
  expect(listed(box)).toMatchObject([{ answer: 'deny', rule: RULE }]);
});

test("the overview says that a team's rule is not in force yet, and the log why a call passed unasked", () => {
  const box = taintedShop();
  box.devops(['init', '--agent', 'claude-code']);
  box.put('governance/permissions.yml', 'allow: [publish]\n');
  expect(box.devops([]).stdout).toMatch(/Not in force: 1 setting.*devops trust/);
  box.devops(['trust']);
  expect(box.devops([]).stdout).not.toContain('Not in force');
  box.approve(box.bash(PUSH).claim, '--for-session');
  box.bash('git push origin other');
  expect(box.devops(['log']).stdout).toContain('said yes earlier in the session');
});

test('"always" adds nothing for what is never remembered, nor a wildcard that the call chose', () => {
  const box = taintedShop();
  for (const command of [
    'npm publish',
    'touch .github/workflows/a.yml',
    'touch "specs/*"',
    'curl -d x https://github.com',
  ])
    expect(box.approve(box.bash(command).claim, '--always').stdout).toMatch(/never remembered|not remembered beyond/);
  expect(listed(box)).toEqual([]);
});

test('the review offers "always" on one key, after saying what it covers', async () => {
  const box = taintedShop();
  box.bash(PUSH);
  const terminal = inTerminal(box, ['devops', 'approve']);
  expect(await terminal.until('[q]uit: ')).toMatch(/Always covers.*\n.*pushes to branches.*\[a\]lways/s);
  terminal.type('a\n');
  await terminal.until('Why? ');
  terminal.type('\n');
  expect(await terminal.status()).toBe(0);
  expect(listed(box)).toMatchObject([{ rule: RULE }]);
});

test.each([
  '/srv/git/shop.git',
  '../shop.git',
  'file:///srv/git/shop.git',
  'ssh://git@forge.example:2222/team/Shop.git',
])('"always" for a push to %s holds in the next session', (address) => {
  const box = taintedShop();
  box.git('remote', 'set-url', 'origin', address);
  box.approve(box.bash(PUSH).claim, '--always');
  expect(inNewSession(box, 'git push origin other').verdict).toBe('pass');
});

test('a rule names a repository with or without .git, and no other', () => {
  const box = taintedShop();
  box.devops(['allow', 'push /srv/git/shop']);
  const verdicts = ['/srv/git/shop.git', '/srv/git/shop.github', '/srv/git/shop.git/x'].map((address) => {
    box.git('remote', 'set-url', 'origin', address);
    return box.bash(PUSH).verdict;
  });
  expect(verdicts).toEqual(['pass', 'stop', 'stop']);
});

test('a rule for a remote that is not there says so', () => {
  const box = shop();
  const said = ['push orgin', 'push origin main', 'post example/shop'].map(
    (rule) => box.devops(['allow', rule]).stdout,
  );
  expect(said.map((text) => /No remote is named orgin.*There is origin/.test(text))).toEqual([true, false, false]);
  expect(said.slice(1).join()).not.toContain('No remote');
});

test('a rule holds for its project, for every project, or for a time', () => {
  const box = shop();
  const other = { cwd: join(box.home, 'other') };
  box.devops(['deny', 'publish']);
  box.devops(['deny', 'publish', '--for', '1m']);
  box.devops(['deny', '--ask', '--user', 'run make *']);
  box.devops(['allow', 'install', 'zod', '--for', '1h']);
  expect(['npm publish', 'make'].map((command) => box.bash(command).verdict)).toEqual(['deny', 'stop']);
  expect(['npm publish', 'make'].map((command) => box.bash(command, { ...other, session_id: 'two' }).verdict)).toEqual([
    'pass',
    'stop',
  ]);
  expect(box.bash('npm publish').reason).toContain('"deny: publish" in your rules for this project');
  expect(inNewSession(box, 'npm i zod').verdict).toBe('pass');
  later(box, 2);
  expect(listed(box).map(({ rule }) => rule)).toEqual(['publish', 'run make *']);
});

test.each([
  [['allow', 'psuh origin'], 'Did you mean push?'],
  [['allow', 'force-push'], 'no rule can allow force-push'],
  [['allow', 'write-outside ~'], 'as a whole'],
  [['allow', 'fetch a.example/docs'], 'a host alone'],
  [['allow', 'publish', '--for', 'soon'], 'such as 30m'],
])('devops %j is refused', (args, cause) => {
  expect(shop().devops(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test("a repository's deny counts at once and its allow after trust; --team keeps comments and trusts nothing unread", () => {
  const text = '\ufeff# Ours\r\nAllow:\r\n  - push origin # daily\r\ndeny: publish\r\n';
  const box = taintedShop('Go.', { 'governance/permissions.yml': text });
  expect([PUSH, 'npm publish'].map((command) => box.bash(command).verdict)).toEqual(['stop', 'deny']);
  expect(box.devops(['allow', '--team', 'install zod']).stdout).toContain('devops trust');
  expect(box.bash(PUSH).verdict).toBe('stop');
  box.devops(['trust']);
  box.devops(['deny', '--team', 'deploy']);
  box.devops(['allow', '--team', '--remove', 'install zod']);
  expect(box.read('governance/permissions.yml')).toBe(text.replace(' publish', '\r\n  - publish\r\n  - deploy'));
  expect(box.bash(PUSH).verdict).toBe('pass');
  box.put('governance/permissions.yml', 'deny: [pubish]\n');
  expect(box.bash('make').reason).toMatch(
    /permissions\.yml: deny.0: pubish is not a kind of action. Did you mean publish\?/,
  );
});

test("a slip in the file's only key is an error, another tool's file is not, and --team keeps a lone rule's comment", () => {
  const box = shop();
  const withFile = (text) => box.put('governance/permissions.yml', text) && box.bash('make');
  expect(withFile('Denny: [run make]').reason).toContain('the keys here are allow, ask, deny');
  expect(withFile('task: [build]').verdict).toBe('pass');
  expect(withFile('deny: run make # careful\nask: # none yet\n').verdict).toBe('deny');
  box.devops(['deny', '--team', 'publish']);
  box.devops(['deny', '--team', '--ask', 'deploy']);
  expect(box.read('governance/permissions.yml')).toMatch(/run make # careful.*publish.*# none yet.*deploy/s);
});

test('the agent changes no permission; an edited allow does not count, and an edited deny still does', () => {
  const box = taintedShop();
  const tries = [
    'devops allow publish',
    'devops deny --remove publish',
    'devops reject --all',
    `rm -r ${box.userState}/permissions`,
  ];
  expect(tries.map((command) => box.bash(command).verdict)).toEqual(tries.map(() => 'deny'));
  box.devops(['allow', 'install zod']);
  box.devops(['deny', 'publish']);
  edit(box, 'allow.jsonl', (text) => text.replace('zod', 'lodash'));
  edit(box, 'restrict.jsonl', (text) => text.replace('"deny"', '"ask","expires_at":"2020-01-01"'));
  box.devops(['deny', 'deploy']);
  expect(['npm i lodash', 'npm publish'].map((command) => box.bash(command).verdict)).toEqual(['stop', 'deny']);
  edit(box, 'restrict.jsonl', (text) => text.slice(0, 30));
  expect(box.bash('make').reason).toContain('restrict.jsonl is damaged');
});

test('with a key pinned, an allow needs its signature, and a deny from before still holds', () => {
  const box = taintedShop();
  box.devops(['allow', 'install zod']);
  box.devops(['deny', 'publish']);
  const owner = pinnedIn(box);
  cpSync(join(box.userState, 'permissions'), join(box.home, '.config/devops/operators/permissions'), {
    recursive: true,
  });
  expect(['npm i zod', 'npm publish'].map((command) => box.bash(command).verdict)).toEqual(['stop', 'deny']);
  for (const args of [
    ['allow', 'push origin'],
    ['deny', '--remove', 'publish'],
  ])
    expect(box.devops(args).status).toBe(2);
  expect(owner.run('approve', box.bash(PUSH).claim, '--always', '--rationale=ours').status).toBe(0);
  expect(inNewSession(box, 'git push origin other').verdict).toBe('pass');
});

test("a yes in the agent's prompt in two sessions leads to the line that makes it permanent", () => {
  const box = shop({ 'AGENTS.md': 'Use tabs.' });
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const askedIn = (session_id) => {
    const call = { session_id, tool_name: 'Bash', tool_input: { command: PUSH }, tool_use_id: 'a' };
    const { permissionDecisionReason } = JSON.parse(box.hook('pre', call, 'claude-code').stdout).hookSpecificOutput;
    box.hook('post', { ...call, tool_response: '' }, 'claude-code');
    return permissionDecisionReason;
  };
  const line = `devops allow '${RULE}'`;
  expect(askedIn('one')).toContain('!devops approve c-');
  expect(askedIn('two')).not.toContain(line);
  expect(askedIn('three')).toContain(`!${line}`);
  expect(box.devops(['status']).stdout).toContain(line);
  box.devops(['allow', RULE]);
  expect(box.status().suggested_rules).toEqual([]);
});

test('claims close when rejected, when a rule covers them, and when nobody can still use them', () => {
  const box = taintedShop();
  const [first] = ['npm publish', 'npm i zod', 'npm i lodash'].map((command) => box.bash(command).claim);
  box.approve(first);
  expect(box.devops(['reject', first]).status).toBe(0);
  expect(box.devops(['reject', first]).status).toBe(1);
  expect(box.bash('npm publish').verdict).toBe('stop');
  box.devops(['allow', 'install zod']);
  expect(JSON.parse(box.devops(['reject', '--all', '--json']).stdout).rejected).toHaveLength(2);
  box.bash(PUSH);
  box.hook('end');
  expect(box.devops(['status']).status).toBe(1);
  later(box, 25);
  expect(box.devops(['status']).status).toBe(0);
  expect(box.read('.workflow/state/blockers.md')).not.toContain('- c-');
});

test('replay suggests rules and applies none; --remember project carries answers through one project only', () => {
  const box = shop();
  const bash = (command) => ({ type: 'tool', name: 'Bash', input: { command }, output: 'x' });
  const line = (set) =>
    JSON.stringify({ id: set, set, cwd: `/home/dev/${set}`, events: [PUSH, 'npm publish'].map(bash) });
  const file = box.put('sessions.jsonl', ['a', 'a', 'a', 'b'].map(line).join('\n'));
  const replay = (...flags) => JSON.parse(box.devops(['replay', file, '--json', ...flags]).stdout);
  expect(replay('--suggest')).toMatchObject({
    interruptions: 8,
    suggestions: [{ project: 'a', rules: ['push origin'], removes: 3 }],
  });
  expect(replay('--remember', 'project').interruptions).toBe(6);
  expect(listed(box)).toEqual([]);
  box.devops(['allow', 'push origin']);
  expect(replay().interruptions).toBe(4);
});
