import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE, Sandbox, SCRIPTS } from '../support/sandbox.js';

const PRE = `hooks/universal/${SCRIPTS.pre}`;
const READ = { tool_name: 'Read', tool_input: { file_path: 'README.md' } };
const WRITE = { tool_name: 'Write', tool_input: { file_path: 'a', content: '' } };
const refusal = (cause) => ({ status: 2, stdout: '', stderr: expect.stringMatching(new RegExp(`${cause}.*Fix: `)) });

test.each([
  ['', 'is empty'],
  ['{"tool_name":"Ba', 'cut off'],
  ['[]', 'not a JSON object'],
  ['{"tool_input":{}}', 'has no tool_name'],
  ['{"tool_name":"Bash","tool_input":"ls"}', 'object in tool_input'],
  ['{"tool_name":"Read","tool_input":{},"session_id":[]}', 'session_id'],
  [`{"tool_name":"X","tool_input":{"a":${'['.repeat(300)}${']'.repeat(300)}}}`, 'nested'],
])('unreadable input is refused: %#', (input, cause) => {
  const box = new Sandbox();
  for (const agent of [[], ['claude-code']]) expect(box.run(PRE, agent, { input })).toMatchObject(refusal(cause));
});

test('a BOM, a missing session and a missing cwd are fine; a wrong argument is named', () => {
  const box = new Sandbox();
  expect(box.run(PRE, [], { input: `\ufeff${JSON.stringify(WRITE)}\r\n` }).status).toBe(0);
  box.poison({ session_id: undefined });
  expect(box.run(PRE, [], { input: JSON.stringify(WRITE) }).status).toBe(2);
  expect(box.pre('Bash', { command: ['ls'] })).toMatchObject({
    verdict: 'deny',
    reason: expect.stringContaining('field command'),
  });
  expect(box.pre('Write', {}).reason).toContain('file_path is missing');
});

test.each([
  ['cost-controls/loop-thresholds.yml', 'prompt_injection: [\n', 'loop-thresholds.yml: line'],
  ['governance/guard.yml', 'mode: lax\n', 'guard.yml: mode: expected one of'],
  ['.workflow/state/session-key', 'short', 'session-key does not hold 32 hex'],
  ['.workflow/state', 'a file', 'not a folder'],
])('with a bad %s, reads work and the rest is refused', (name, text, cause) => {
  const box = new Sandbox({ [name]: text });
  expect(box.hook('pre', WRITE)).toMatchObject(refusal(cause));
  expect(box.hook('pre', READ).status).toBe(0);
  expect(box.pre('Read', { file_path: '.workflow/state/session-key' }).verdict).toBe('deny');
  expect(box.poison()).toMatchObject({ risk: 'high', output: expect.not.stringContaining('PWNED') });
  execFileSync('rm', [join(box.project, name)]);
  expect(box.write().verdict).toBe('stop');
});

test('state is never written through a link, and a pipe in place of a config file does not hang', () => {
  const box = new Sandbox();
  mkdirSync(join(box.home, 'elsewhere'));
  symlinkSync('../elsewhere', join(box.project, '.workflow'));
  expect(box.hook('pre', WRITE)).toMatchObject(refusal('is a link'));
  expect(readdirSync(join(box.home, 'elsewhere'))).toEqual([]);
  mkdirSync(join(box.project, 'governance'));
  execFileSync('mkfifo', [join(box.project, 'governance/guard.yml')]);
  expect(box.hook('pre', WRITE)).toMatchObject(refusal('not a regular file'));
});

test('a read-only state folder', () => {
  const box = new Sandbox();
  // Root can write anywhere, so root runs a copy of the hook as another user.
  const uid = process.getuid() === 0 ? 65534 : undefined;
  for (const part of ['hooks', 'dist', 'governance', 'cost-controls', 'model'])
    cpSync(join(PACKAGE, part), join(box.base, 'copy', part), { recursive: true });
  if (uid) execFileSync('chown', ['-R', `${uid}`, box.base]);
  const pre = (call) =>
    spawnSync(join(box.base, 'copy', PRE), {
      cwd: box.project,
      env: box.env,
      uid,
      input: box.event(call),
      encoding: 'utf8',
    });
  expect(pre(WRITE).status).toBe(0);
  execFileSync('chmod', ['-R', 'a-w', box.state]);
  expect(pre(WRITE)).toMatchObject(refusal('EACCES'));
  expect(pre(READ).status).toBe(0);
});

test('a missing or crashing Node refuses everything, and no variable changes that', () => {
  const box = new Sandbox();
  const input = box.event(READ);
  expect(box.run(PRE, [], { input, env: { PATH: box.base } })).toMatchObject(refusal('node is not on the PATH'));
  chmodSync(box.put(join(box.base, 'node'), '#!/bin/sh\nexit 1\n'), 0o755);
  const env = { PATH: box.base, BASH_ENV: box.put('../quit.sh', 'exit 0\n') };
  expect(box.run(PRE, [], { input, env })).toMatchObject(refusal('crashed with status 1'));
});

test("only the user's own configuration can pass on error", () => {
  const box = new Sandbox({ 'governance/guard.yml': 'on_error: pass\n', '.workflow/state/session-key': 'bad' });
  box.devops(['trust']);
  expect(box.hook('pre', WRITE).status).toBe(2);
  box.putUserConfig('governance/guard.yml', 'on_error: pass\n');
  expect(box.hook('pre', WRITE).status).toBe(0);
  expect(box.run(PRE, [], { input: '{' })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('not guarding'),
  });
});
