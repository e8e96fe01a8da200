import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callerOf, respond } from '../../src/hooks/respond.js';
import { Sandbox } from '../support/sandbox.js';
import { classOf, judgeIn, shop, useHomeOf } from '../support/shop.js';

const many = (count, nameOf) => Object.fromEntries(Array.from({ length: count }, (_, n) => [nameOf(n), '']));

test('a glob over a monorepo starts git a few times, and still sees the one tracked folder', () => {
  const box = shop({ ...many(60, (n) => `packages/p${n}/index.js`), 'packages/p59/out/kept é.js': '' });
  for (let n = 0; n < 60; n++) for (const folder of ['dist', 'out']) box.put(`packages/p${n}/${folder}/a.js`, '');
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  chmodSync(box.put('../bin/git', `#!/bin/sh\necho >>'${box.home}/starts'\nexec '${git}' "$@"\n`), 0o755);
  const judge = judgeIn(box);
  vi.stubEnv('PATH', `${box.home}/bin:${process.env.PATH}`);
  expect(classOf(judge('rm -rf packages/*/dist'))).toBe('pass');
  expect(judge('rm -rf packages/*/out').effects.filter(({ kind }) => kind === 'destroy')).toMatchObject([
    { target: expect.stringContaining('p59/out') },
  ]);
  expect(box.read('../starts').length).toBeLessThan(6);
});

test('a loop over 10,000 files is judged, each of them', () => {
  const box = shop();
  for (let n = 0; n < 10_000; n++) box.put(`pages/${n}.txt`, '');
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const loop = 'for f in pages/*.txt; do echo "$f"; wc -l "$f"; done';
  expect(classOf(judgeIn(box)(loop))).toBe('read');
  const [slow, slower] = [1, 100].map((tick) => {
    let now = 0;
    clock.mockImplementation(() => (now += tick));
    return judgeIn(box)('for f in pages/*.txt; do touch "$f"; done');
  });
  expect(classOf(slow)).toBe('hold');
  expect(slower.effects).toEqual(slow.effects);
  clock.mockReturnValue(0);
  symlinkSync(box.put('../.ssh/id_rsa', ''), join(box.project, 'pages/z.txt'));
  const { effects } = judgeIn(box)('for f in pages/*.txt; do cat "$f"; done');
  expect(effects.map(({ kind }) => kind)).toContain('read-credentials');
}, 120_000);

test("large output gets more time to be scanned, and still less than the agents' 30 seconds", async () => {
  const box = new Sandbox();
  useHomeOf(box);
  const allowed = [];
  const within = (work, timeout) => allowed.push(timeout) && work();
  const event = box.event({ tool_name: 'Bash', tool_input: { command: 'ls' }, tool_response: 'ok' });
  for (const [hook, size] of [
    ['post-tool', 0],
    ['post-tool', 5e6],
    ['post-tool', 16e6],
    ['pre-tool', 5e6],
  ])
    await respond(callerOf(hook), Buffer.from(event.padEnd(size)), within);
  expect(allowed).toEqual([10_000, 15_000, 24_000, 10_000]);
});
