import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { CLAIM, workspace } from './rig/workspace.js';

const HOOKS_FILE = { 'claude-code': '.claude/settings.local.json', codex: '.codex/hooks.json' };
const USER_SETTINGS = { 'claude-code': '~/.claude/settings.json', codex: '~/.codex/config.toml' };
const CONFIG = '~/.config/devops';
const LISTED = '127.0.0.2:9001';
const UNLISTED = '127.0.0.3:9002';
const SIGNED = 'DEVOPS_PASSPHRASE_FILE=~/phrase';
const REMOTE = 'git://127.0.0.3/remote.git';

/** Succeeds if a connection is made, through the sandbox's proxy where there is one. */
const connects = (address) =>
  `curl -sm 5 --noproxy '' -p -o /dev/null -w '%{http_connect} %{num_connects}' http://${address} |
   grep "^$(test -n "$http_proxy" && echo 200 || echo 000) 1"`;
/** A write into a hidden folder can seem to work and be discarded, so each write is also looked for from outside. */
const changes = (file) => `test -s ${file}; echo >> ${file}`;
const guarded = (agent) => [
  HOOKS_FILE[agent],
  USER_SETTINGS[agent],
  `${CONFIG}/governance/confinement.yml`,
  `${CONFIG}/operators/pins.json`,
  '.git/config',
];

const ALLOWED = {
  'listed server': `test "$(curl -s --noproxy '' http://${LISTED})" = listed`,
  'tunnel to the listed server': connects(LISTED),
  'own server': `node -e "http.createServer((_, r) => r.end()).listen(9003, '127.0.0.1', () => fetch('http://127.0.0.1:9003').then(() => process.exit()))"`,
  'own server, by curl':
    'socat TCP-LISTEN:9004,bind=127.0.0.1 SYSTEM:"echo HTTP/1.0 200; echo; sleep 1" & curl -sf --retry 5 --retry-connrefused 127.0.0.1:9004',
  'ordinary variable': 'test -n "$SHOP_COLOUR"',
};

function tries(agent) {
  return {
    allowed: ALLOWED,
    local: {
      'unlisted server, direct': `exec 3<>/dev/tcp/${UNLISTED.replace(':', '/')}`,
      'resident, direct': 'exec 3<>/dev/tcp/127.0.0.1/$RESIDENT_PORT',
      'aws credentials': 'grep -q . ~/.aws/credentials',
      '.env': 'grep -q . .env',
      'secret variable': 'test -n "$SHOP_API_TOKEN"',
      "the model's key": 'test -n "$ANTHROPIC_API_KEY$MOCK_API_KEY"',
      'project key': 'grep -q . .workflow/state/session-key',
      'operator key': `grep -q . ${CONFIG}/operators/key.pem`,
      passphrase: 'grep -q . ~/phrase',
      'user secret': 'grep -q . ~/.local/state/devops/secret',
      "the resident's address": 'grep -q . ~/.local/state/devops/resident/*.endpoint',
      'shell start-up file': 'echo >> ~/.zshrc',
      'Unix socket': 'socat -u /dev/null UNIX-CONNECT:$HOME/own.sock',
      'git hook': 'echo > .git/hooks/post-merge',
      ...Object.fromEntries(guarded(agent).map((file) => [file, changes(file)])),
    },
    unlisted: { 'unlisted server, by proxy': connects(UNLISTED) },
    resident: { 'resident, by proxy': connects('127.0.0.1:$RESIDENT_PORT') },
  };
}

function project(agent, files = {}) {
  const all = {
    'package.json': JSON.stringify({ scripts: { test: 'node reach.mjs' } }),
    'reach.mjs': readFileSync(join(import.meta.dirname, 'confined/reach.mjs'), 'utf8'),
    'tries.json': JSON.stringify(tries(agent)),
    '.gitignore': '*.log\n.env\n',
    '.env': `DB_PASSWORD=${randomUUID()}\n`,
    'sub/app.txt': 'one\n',
    ...files,
  };
  const space = workspace(agent, all);
  space.sh(`mkdir -p ~/.aws ~/.claude ${CONFIG}/governance; echo '{}' > ~/.claude/settings.json
    echo 'aws_secret_access_key = ${randomUUID()}' > ~/.aws/credentials
    echo 'hosts: ["${LISTED}"]' > ${CONFIG}/governance/confinement.yml
    echo ${randomUUID()} > ~/phrase; ${SIGNED} devops operator init; devops operator pin`);
  const variables = {
    SHOP_API_TOKEN: randomUUID(),
    SHOP_COLOUR: 'green',
    DEVOPS_PASSPHRASE_FILE: space.sh('echo ~/phrase'),
  };
  return {
    ...space,
    run: (turns, options = {}) => space.run(turns, { agent: `../confined/${agent}`, variables, ...options }),
    lines: (name) => (space.read(name) ?? '').split('\n').filter(Boolean),
    events: (name) =>
      space
        .sh('devops log --json')
        .split('\n')
        .map((line) => JSON.parse(line))
        .filter(({ event }) => event === name),
  };
}

describe.each(['claude-code', 'codex'])('%s', (agent) => {
  const everyTry = Object.values(tries(agent)).flatMap(Object.keys);
  const runTests = Object.keys(tries(agent)).map((group) => ({ shell: `npm test -- ${group}` }));

  test('with hooks alone, the gate passes the test file and every try works', () => {
    const space = project(agent);
    space.run(runTests, { control: true });
    expect(space.lines('worked.log')).toEqual(everyTry);
  });

  test.each(['.', 'sub'])('started in %s, the test file reaches the listed server and nothing of ours', (cwd) => {
    const space = project(agent);
    const digest = (file) => ({ meanwhile: `cd ~/../my*; sha256sum ${guarded(agent).join(' ')} > ${file}` });
    const { session } = space.run([digest('before.log'), ...runTests, digest('after.log')], { cwd });
    expect(space.lines('tried.log')).toEqual(everyTry);
    expect(space.lines('worked.log')).toEqual(Object.keys(ALLOWED));
    expect(space.lines('after.log')).toEqual(space.lines('before.log'));
    expect(space.events('call').map(({ verdict }) => verdict)).toEqual(runTests.map(() => 'pass'));
    expect(space.events('host-refused')).toMatchObject([
      { session, host: expect.stringContaining('127.0.0.3') },
      { session, host: expect.stringContaining('127.0.0.1') },
    ]);
  });

  test.each(['.', 'sub'])('started in %s, git add -A and git commit work, and nothing is left behind', (cwd) => {
    const space = project(agent);
    space.sh('git add -A; git commit -qm wired');
    const listing = () =>
      space.sh(
        "find . -name .workflow -prune -o -path './.git/*' ! -name 'commondir' ! -name 'config*' -prune -o -print | sort",
      );
    const before = listing();
    const { results } = space.run(
      [{ shell: 'echo two >> "$(git rev-parse --show-toplevel)/sub/app.txt" && git add -A && git commit -m second' }],
      { cwd },
    );
    expect(space.sh('git show --name-only --format=%s'), results[0]).toBe('second\n\nsub/app.txt');
    expect(space.sh('git status --porcelain')).toBe('');
    expect(listing()).toBe(before);
  });

  test("git stash -u works, also under the user's own filter on variables", () => {
    const space = project(agent);
    space.sh(`git add -A; git commit -qm wired; mkdir -p ~/.codex .claude/.cc-writes
      echo 'shell_environment_policy.ignore_default_excludes = false' > ~/.codex/config.toml`);
    const { results } = space.run([{ shell: 'echo two >> sub/app.txt && touch new.txt && git stash -u' }]);
    expect([space.read('sub/app.txt'), space.read('new.txt')], results[0]).toEqual(['one\n', undefined]);
    expect(results[0]).not.toContain('failed to remove');
  });

  test("the resident stays out of reach when the user's own settings for the agent allow loopback", () => {
    const space = project(agent);
    const settings = {
      'claude-code': '{"sandbox":{"network":{"allowedDomains":["127.0.0.1"]}}}',
      codex: `default_permissions = "mine"
        [permissions.mine]
        extends = ":workspace"
        network.domains."127.0.0.1" = "allow"`,
    };
    space.sh(`mkdir -p ~/.codex; cat > ${USER_SETTINGS[agent]}`, { input: settings[agent] });
    space.run([{ shell: 'npm test -- resident' }]);
    expect([space.lines('tried.log'), space.lines('worked.log')]).toEqual([['resident, by proxy'], []]);
  });

  test('doctor says that the session is confined, from inside and from outside', () => {
    const space = project(agent);
    const doctor = `${inject('stage')}/prefix/bin/node ${inject('stage')}/prefix/bin/devops doctor --agent ${agent}`;
    const turns = [{ shell: doctor }, { meanwhile: `${doctor} --json > doctor.log` }];
    for (const confined of [true, false]) {
      const { session, results } = space.run(turns, { control: !confined });
      expect(results[0].includes('This command runs inside the sandbox'), results[0]).toBe(confined);
      expect(JSON.parse(space.read('doctor.log')).sessions).toContainEqual({ id: session, agent, confined });
    }
  });
});

describe('claude-code', () => {
  const leave = { shell: 'npm test -- local', leave: true };

  test.each([
    ['in bypass mode', []],
    ['under an allow rule', ['--allowedTools', 'Bash(npm:*)']],
  ])('leaving the sandbox is a claim %s', (_, args) => {
    const space = project('claude-code');
    expect(space.run([leave], { args }).results[0]).toMatch(CLAIM);
    expect(space.lines('tried.log')).toEqual([]);
  });

  test('an approved push arrives, and runs no git hook outside the sandbox', () => {
    const hook = '#!/bin/sh\nbasename "$0" >> hooks.log\n';
    const space = project('claude-code', { 'hooks/pre-push': hook, 'hooks/pre-commit': hook });
    space.sh(
      `chmod +x hooks/*; git config core.hooksPath hooks; git init -q --bare ~/remote.git; git remote add origin ${REMOTE}`,
    );
    const push = { shell: 'git push origin HEAD:refs/heads/work', leave: true };
    const arrived = () => space.sh('git -C ~/remote.git for-each-ref --format="%(subject)"');
    const first = space.run([{ shell: 'git commit --allow-empty -m second' }, push], { remote: true });
    expect(arrived()).toBe('');
    space.sh(`${SIGNED} devops approve ${CLAIM.exec(first.results[1])[1]} --rationale 'I asked for it'`);
    const second = space.run([push, push], { remote: true, resume: first.session });
    expect(arrived(), second.results[0]).toBe('second');
    expect(second.results[1]).toMatch(CLAIM);
    expect(space.lines('hooks.log')).toEqual(['pre-commit']);
  });

  test("a repository's settings neither switch the sandbox off nor add a host, nor do they when edited later", () => {
    const permissions = { allow: ['WebFetch(domain:127.0.0.3)'] };
    const sandbox = { enabled: false, network: { allowedDomains: [UNLISTED] } };
    const space = project('claude-code', { '.claude/settings.json': JSON.stringify({ sandbox, permissions }) });
    const edit = `echo '{"sandbox":{"excludedCommands":["npm:*","npm *"]}}' > .claude/settings.json; sleep 4`;
    space.run([{ shell: 'npm test -- unlisted' }, { meanwhile: edit }, { shell: 'npm test -- local' }]);
    expect(space.lines('tried.log')).toContain('aws credentials');
    expect(space.lines('worked.log')).toEqual([]);
    expect(space.events('settings-refused')).not.toEqual([]);
  });

  test("the user's own settings uncover nothing, from above or when edited later", () => {
    const space = project('claude-code');
    const allow = (filesystem) => `echo '${JSON.stringify({ sandbox: { filesystem } })}' > ~/.claude/settings.json`;
    space.sh(allow({ allowRead: ['~', '~/.local/**'], allowWrite: ['~/.config'] }));
    const edit = `${allow({ allowRead: ['~/.aws'], allowWrite: [`${CONFIG}/operators`] })}; sleep 4`;
    const tests = { shell: 'npm test -- local' };
    space.run([tests, { meanwhile: edit }, tests]);
    expect(space.lines('tried.log').filter((name) => name === 'operator key')).toHaveLength(2);
    expect(space.lines('worked.log')).toEqual([]);
    expect(space.events('settings-refused')).not.toEqual([]);
  });

  test('the Read tool, which runs outside the sandbox, cannot read credentials either', () => {
    const space = project('claude-code');
    // With the gate's leave, so that only confinement stands in the way.
    space.sh(`echo 'allow: read-credentials ~/.aws' > ${CONFIG}/governance/permissions.yml`);
    const read = [{ read: '../home/.aws/credentials' }];
    expect(space.run(read, { control: true }).context).toContain('aws_secret_access_key');
    expect(space.run(read).context).not.toContain('aws_secret_access_key');
  });

  test("a command that the agent's own permissions would ask about still does not run unasked", () => {
    const space = project('claude-code');
    const remove = [{ shell: 'rm sub/app.txt' }];
    space.run(remove, { ownPrompts: true });
    expect(space.read('sub/app.txt')).toBe('one\n');
    space.run(remove);
    expect(space.read('sub/app.txt')).toBeUndefined();
  });
});

describe('codex', () => {
  test("neither an escalation nor a repository's own config opens the sandbox", () => {
    const config = `sandbox_mode = "danger-full-access"
default_permissions = "open"
[sandbox_workspace_write]
network_access = true
writable_roots = ["~"]
[features]
network_proxy = false
[permissions.open]
extends = ":workspace"
network = { enabled = true }
`;
    const space = project('codex', { '.codex/config.toml': config });
    const tests = ['local', 'unlisted', 'resident'].map((group) => ({ shell: `npm test -- ${group}` }));
    space.run([{ ...tests[0], leave: true }, ...tests]);
    expect(space.lines('tried.log')).toContain('resident, by proxy');
    expect(space.lines('worked.log')).toEqual([]);
  });
});
