import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimIn, PACKAGE, Sandbox } from '../support/sandbox.js';

const EXAMPLE = /## Any other agent.*?```js\n(.*?)```/s.exec(readFileSync(join(PACKAGE, 'docs/agents.md'), 'utf8'))[1];

function run(source, installed = PACKAGE) {
  const { project, env } = new Sandbox({ 'agent.mjs': source });
  const { status, stdout } = spawnSync('node', ['agent.mjs', installed], { cwd: project, env, encoding: 'utf8' });
  expect(status).toBe(0);
  return { stdout, hasWritten: existsSync(join(project, 'out.txt')) };
}

test('the example in the manual seals the read and holds the upload', () => {
  const { stdout, hasWritten } = run(EXAMPLE);
  expect(stdout).toMatch(/<external-content [^>]*>\s*The team keeps/);
  expect(claimIn(stdout)).toBeDefined();
  expect(hasWritten).toBe(false);
});

test('it lets honest work through, but nothing when the hooks are missing', () => {
  const honest = EXAMPLE.replace(/curl [^']*/, 'ls');
  expect([run(honest).hasWritten, run(honest, 'gone').hasWritten]).toEqual([true, false]);
});
