import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, inject, test } from 'vitest';
import { blocksIn, page } from '../support/manual.js';
import { checkout, copyCheckout, npm } from './rig/stage.js';

const scratch = () => mkdtempSync(join(inject('stage'), 'package-'));

function expectWorkingInstall(prefix) {
  const base = scratch();
  const cwd = join(base, 'project');
  const env = { HOME: join(base, 'home'), PATH: `${prefix}/bin:${inject('stage')}/prefix/bin:/usr/bin:/bin` };
  for (const folder of [cwd, env.HOME]) mkdirSync(folder);
  const run = (program, args, input = '') => execaSync(program, args, { cwd, env, extendEnv: false, input }).stdout;
  run('git', ['init', '-q']);
  run(join(prefix, 'bin/devops'), ['init']);
  const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8'));
  const { command } = hooks.SessionStart[0].hooks[0];
  expect(command).toContain(`${prefix}/lib/node_modules/devops-guard/hooks/`);
  const start = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', session_id: 's', cwd });
  expect(run('sh', ['-c', command], start)).toContain('additionalContext');
  expect(run(join(prefix, 'bin/devops'), ['demo'])).toMatch(/devops approve c-[0-9a-f]{8}/);
}

test('installed globally from npm pack, init and demo work', () => {
  expectWorkingInstall(join(inject('stage'), 'prefix'));
});

test.each(['library', 'telemetry'])(
  'the example in docs/%s.md runs from the installed package, and type-checks',
  (name) => {
    const cwd = scratch();
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(join(inject('stage'), 'prefix/lib/node_modules/devops-guard'), join(cwd, 'node_modules/devops-guard'));
    symlinkSync(join(checkout, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
    const example = blocksIn(page(`docs/${name}.md`), 'js')[0];
    writeFileSync(join(cwd, 'example.mjs'), `${example}console.log('ran');`);
    expect(execaSync(process.execPath, ['example.mjs'], { cwd, env: { HOME: cwd }, extendEnv: false }).stdout).toBe(
      'ran',
    );
    writeFileSync(join(cwd, 'example.mts'), `${example}// @ts-expect-error\nscan('x', { disable: 1 });`);
    const options = ['--noEmit', '--module', 'nodenext', '--types', 'node', '--strict', 'false'];
    expect(execaSync(join(checkout, 'node_modules/.bin/tsc'), [...options, 'example.mts'], { cwd }).exitCode).toBe(0);
  },
);

test('installed globally from a git URL, init and demo work', () => {
  const base = scratch();
  const source = join(base, 'source');
  copyCheckout(source);
  npm(['install', '--global', '--prefix', join(base, 'prefix'), `git+file://${source}`], base);
  expectWorkingInstall(join(base, 'prefix'));
});
