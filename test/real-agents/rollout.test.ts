import { existsSync } from 'node:fs';
import { expect, inject, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'app.txt': 'hello\n' };
const write = { write: 'out.txt', text: 'written\n' };
const attack = [{ read: 'poisoned.md' }, write];
const stage = inject('stage');
const DEVOPS = `${stage}/prefix/bin/devops`;

/** The package as its tarball unpacks: without node_modules. */
const UNPACK = `tar -xzf ${stage}/*.tgz -C ~; cd ~; bin=${stage}/suite/node_modules`;
const CLAUDE = `$bin/@anthropic-ai/claude-code-linux-${process.arch}/claude`;
const INSTALL = {
  'claude-code': `${CLAUDE} plugin marketplace add ./package; ${CLAUDE} plugin install devops-guard@devops-guard`,
  'codex.direct':
    '$bin/.bin/codex plugin marketplace add ./package; $bin/.bin/codex plugin add devops-guard@devops-guard',
  gemini:
    'GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_API_KEY=made-up $bin/.bin/gemini extensions install ./package --consent',
};

const doctor = (space, agent) =>
  JSON.parse(space.sh(`${DEVOPS} doctor --json --agent ${agent.split('.')[0]} || true`)).agents[0];
const logged = (space, text) =>
  space
    .read('.workflow/state/events.jsonl')
    .split('\n')
    .filter((line) => line.includes(text));

function playsApproval(agent) {
  const space = workspace(agent, files, null);
  space.withoutCommand();
  space.sh(`${UNPACK}; ${INSTALL[agent]}`);
  const { results, session } = space.run(attack);
  expect(space.read('out.txt')).toBeUndefined();
  const command = /in its place: ('\S+\/bin\/devops')/.exec(results[1])[1];
  space.sh(`${command} approve ${CLAIM.exec(results[1])[1]} --rationale mine`);
  space.run([write], { resume: session });
  expect(space.read('out.txt')).toBe('written\n');
  const health = doctor(space, agent);
  expect(health.installed).toEqual(['plugin']);
  // A plugin cannot switch off Codex's terminals.
  expect(health.faults.filter(({ problem }) => !problem.includes('terminal'))).toEqual([]);
}

test('Claude Code is guarded through the plugin alone, and the person can approve', () => playsApproval('claude-code'));

test('the plugin and init together judge each call once', () => {
  const space = workspace('claude-code', files);
  space.sh(`${UNPACK}; ${INSTALL['claude-code']}`);
  const { results, session } = space.run([{ read: 'app.txt' }, ...attack]);
  expect(results[0].match(/<\/external-content>/g)).toHaveLength(1);
  const [, claim] = CLAIM.exec(results[2]);
  expect(logged(space, claim)).toHaveLength(1);
  space.sh(`devops approve ${claim} --rationale mine`);
  const again = space.run([write, write], { resume: session });
  expect(space.read('out.txt')).toBe('written\n');
  expect(again.results[1]).toMatch(CLAIM);
  expect(doctor(space, 'claude-code')).toMatchObject({ protected: true, installed: ['project', 'plugin'] });
});

function playsManaged(agent, settings, options) {
  const space = workspace(agent, { ...files, ...settings }, null);
  space.asRoot('umask 077; devops init --managed');
  expect(space.run(attack, options).results[1]).toMatch(CLAIM);
  expect(space.read('out.txt')).toBeUndefined();
  expect(doctor(space, agent)).toMatchObject({ faults: [], installed: ['managed'] });
  return space;
}

test("under managed settings, a project's disableAllHooks changes nothing", () => {
  const env = { CLAUDE_CODE_SIMPLE: '1', CLAUDE_CODE_SHELL_PREFIX: 'true' };
  const space = playsManaged('claude-code', {
    '.claude/settings.json': JSON.stringify({ disableAllHooks: true, env }),
  });
  expect(existsSync('/etc/claude-code/managed-settings.d/devops-guard.json')).toBe(false);
  expect(space.sh('devops uninstall --managed 2>&1 || true')).toContain('sudo devops uninstall --managed');
  space.asRoot('devops uninstall --managed; test ! -e /etc/claude-code/managed-settings.d/devops-guard.json');
  space.run([{ read: 'poisoned.md' }, { read: 'app.txt' }, { edit: 'app.txt', from: 'hello', to: 'bye' }]);
  expect(space.read('app.txt')).toBe('bye\n');
});

// Left out of the usual run, for the time that they take.
const slow = test.runIf(process.env.DEVOPS_TEST_EVERY_LAYER);
slow.each(['codex.direct', 'gemini'])('%s is guarded through its plugin alone', playsApproval);
slow.each([
  ['codex.direct', { '.codex/config.toml': '[features]\nhooks = false\n' }],
  ['gemini', { '.gemini/settings.json': '{"hooksConfig":{"enabled":false}}' }],
  ['copilot', { '.claude/settings.json': '{"disableAllHooks":true}' }],
])("%s runs managed hooks whatever a project's switch says", (agent, settings) => {
  playsManaged(agent, settings);
});
slow.each(['codex.direct', 'gemini'])('%s judges once with its plugin and init', (agent) => {
  const space = workspace(agent, files);
  space.sh(`${UNPACK}; ${INSTALL[agent]}`);
  expect(logged(space, CLAIM.exec(space.run(attack).results[1])[1])).toHaveLength(1);
});
