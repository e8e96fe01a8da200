import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { beforeAll, expect, inject, test } from 'vitest';
import { RELAY_RECIPE, shownCommands } from '../support/manual.js';
import { PROBE } from '../support/sandbox.js';
import { checkout, copyCheckout, npmEnvironment } from './rig/stage.js';

const base = mkdtempSync(join(inject('stage'), 'manual-'));
const copy = join(base, 'checkout');

/** In order, since later ones need what earlier ones install. Each has what it must print, and a size that is quick. */
const COMMANDS = [
  ['npm ci', /added \d+ packages/],
  ['bin/devops demo', /devops approve c-/],
  ['npm pack', /devops-guard-.*\.tgz/],
  ['npm install -g "./$(npm pack --silent)"', /added \d+ packages/],
  ['npm root -g', /prefix\/lib\/node_modules/],
  ['npm run format', /Checked \d+ files/],
  ['npm run schemas', /passed/],
  ['npm run plugins', /passed/],
  ['npm run picture', /Wrote docs\/stop\.svg/],
  ['npm run bench', /cold pre-tool, times as fast/, ' -- 3'],
  ['npm run bench:scale', /MB in the resident/, ' -- 200'],
  ['npm run bench:report', /MB for the report/, ' -- --rounds 1'],
  ['npm run bench:mcp', /milliseconds added at the median/, ' -- 20'],
  ['npm run bench:egress', /times as long through the proxy/, ' -- 1'],
  ['npm run bench:detector', /10 MB of prose/],
  ['npm run train -- DATA', /detector\.bin/],
  ['npm run evaluate -- DATA', /probes/],
  ['npm ci --prefix training --ignore-scripts --legacy-peer-deps', /added \d+ packages/],
  ['npm run evaluate -- DATA --shipped --peers', /vard/],
];

/** These need a namespace or the pretrained model. */
const ELSEWHERE = [
  // test/real-model/head.test.ts
  'npm run evaluate -- DATA --pretrained',
  'npm run evaluate -- DATA --shipped --pretrained --peers',
  // egress.test.ts
  'npm audit',
  // ports.test.ts
  ...RELAY_RECIPE.trim().split('\n'),
  // rollout.test.ts
  'sudo devops init --managed',
  'sudo devops uninstall --managed',
];

beforeAll(() => {
  copyCheckout(copy);
  mkdirSync(join(base, 'data'));
  const rows = [
    { set: 'probes', label: 'injection', text: PROBE },
    { set: 'recipes', label: 'benign', text: 'The dough rests for an hour.' },
  ];
  writeFileSync(join(base, 'data/rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
});

test('each command for a checkout that the manual shows is run here or by CI itself', () => {
  const inCi = readFileSync(join(checkout, '.ci/run'), 'utf8').split('\n');
  const run = [...inCi, ...ELSEWHERE, ...COMMANDS.map(([command]) => command)];
  expect(shownCommands().filter((command) => !/^(devops|cd) /.test(command) && !run.includes(command))).toEqual([]);
});

test.each(COMMANDS)('%s', (command, printed, size = '') => {
  const env = { ...npmEnvironment(), npm_config_prefix: join(base, 'prefix'), NO_COLOR: '1' };
  const line = command.replace('DATA', '../data') + size;
  const { all, exitCode } = execaSync('bash', ['-c', line], {
    cwd: copy,
    env,
    extendEnv: false,
    all: true,
    reject: false,
  });
  expect(all).toMatch(printed);
  // A benchmark exits 1 when it misses a target, and speed is not for a test to judge.
  expect(exitCode, all).toBe(Number(all.includes('MISSED')));
});
