import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, inject, test } from 'vitest';
import { checkout, npm } from './rig/stage.js';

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

test('the library example in the docs runs from the installed package, and type-checks', () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(join(inject('stage'), 'prefix/lib/node_modules/devops-guard'), join(cwd, 'node_modules/devops-guard'));
  symlinkSync(join(checkout, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
  const example = /```js\n([\s\S]*?)```/.exec(readFileSync(join(checkout, 'docs/library.md'), 'utf8'))[1];
  writeFileSync(join(cwd, 'example.mjs'), `${example}console.log('ran');`);
  expect(execaSync(process.execPath, ['example.mjs'], { cwd, env: { HOME: cwd }, extendEnv: false }).stdout).toBe(
    'ran',
  );
  writeFileSync(join(cwd, 'example.mts'), `${example}// @ts-expect-error\nsanitize('x', { kind: 'letter' });`);
  const options = ['--noEmit', '--module', 'nodenext', '--types', 'node', '--strict', 'false'];
  expect(execaSync(join(checkout, 'node_modules/.bin/tsc'), [...options, 'example.mts'], { cwd }).exitCode).toBe(0);
});

test('installed globally from a git URL, init and demo work', () => {
  const base = scratch();
  const source = join(base, 'source');
  const names = execaSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: checkout });
  for (const name of names.stdout.split('\0').filter((name) => name && existsSync(join(checkout, name)))) {
    cpSync(join(checkout, name), join(source, name));
  }
  const commit = 'git init -q; git add -A; git -c user.name=Test -c user.email=test@dev.example commit -qm source';
  execaSync('sh', ['-ec', commit], { cwd: source });
  npm(['install', '--global', '--prefix', join(base, 'prefix'), `git+file://${source}`], base);
  expectWorkingInstall(join(base, 'prefix'));
});
