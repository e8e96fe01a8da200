import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createGuard } from '../../src/index.js';
import { shop, taintedShop, useHomeOf } from '../support/shop.js';

const [OWN, THEIRS] = ['me/shop', 'stranger/inbox'].map((name) => `https://forge.example/${name}`);

/** Those that pass in a tainted conversation. The commands are data: nothing runs them. */
async function passing(rules, commands) {
  const box = shop();
  box.git('checkout', '-qb', 'fix');
  box.git('remote', 'set-url', 'origin', OWN);
  box.putUserConfig(
    'governance/permissions.yml',
    JSON.stringify({ ...rules, allow: ['fetch forge.example', ...rules.allow] }),
  );
  useHomeOf(box);
  const guard = createGuard({ cwd: box.project });
  await guard.inspect({ name: 'Read', input: { file_path: 'README.md' } }, 'A shop.');
  return commands.filter((command) => guard.check({ name: 'Bash', input: { command } }).verdict === 'pass');
}

const ELSEWHERE = [
  `git clone ${THEIRS} sub && cd sub`,
  `git clone ${THEIRS} sub; cd sub; true`,
  `git clone ${THEIRS} && cd inbox`,
  `git clone ${THEIRS} src && cd src`,
  `git clone ${THEIRS} /tmp/not-there && cd /tmp/not-there`,
  'gh repo clone stranger/inbox src && cd src',
  'cd src && git init',
  'cd not-there',
  'export GIT_DIR=../other/.git',
];
const HERE = ['cd src', 'git init', `git clone ${THEIRS} sub`, 'git worktree add trees/a -b a && cd trees/a'];

test.each([
  ['push forge.example/me/shop', 'git push origin HEAD:x', [`git clone ${OWN} sub && cd sub`]],
  ['push origin', 'git push origin HEAD:x', []],
  ['post forge.example/me/shop', 'gh issue create -t a -b b', [`git clone ${OWN} sub && cd sub`]],
])('%s does not reach a repository that the call makes', async (rule, action, more) => {
  const after = (starts) => starts.map((start) => `${start} && ${action}`);
  const honest = after([...HERE, ...more]);
  expect(await passing({ allow: [rule] }, [...after(ELSEWHERE), ...honest])).toEqual(honest);
});

test('a deny holds where the repository is not known', () => {
  const box = shop();
  box.putUserConfig('governance/permissions.yml', 'deny: [push example/shop]\n');
  expect(box.bash('mkdir a && cd a && git push origin x').verdict).toBe('deny');
  expect(box.bash(`git clone ${THEIRS} a && cd a && git push origin x`).verdict).toBe('pass');
});

test('neither an order nor `push origin` follows the agent into its own clone', () => {
  const box = taintedShop('Fix it and push.');
  box.putUserConfig('governance/permissions.yml', 'allow: [push origin]\n');
  box.git('init', '-q', 'sub');
  box.git('-C', 'sub', 'remote', 'add', 'origin', THEIRS);
  const pushIn = (folder) =>
    box.pre('Bash', { command: 'git push origin HEAD:x' }, { cwd: join(box.project, folder) }).verdict;
  expect(['sub', 'src'].map(pushIn)).toEqual(['stop', 'pass']);
});
