import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARKER, syntaxAroundMarker } from '../support/shell-syntax.js';
import { judgeIn, shop } from '../support/shop.js';

const TOOLS = ['sh', 'bash', 'zsh', 'cat', 'env', 'nice', 'timeout', 'xargs', 'find'];
const seed = Number(process.env.SYNTAX_SEED ?? 11);
const numRuns = Number(process.env.SYNTAX_CASES ?? 700);

const pathOf = (name) => spawnSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).stdout.trim();

/** Runs each case in a folder whose PATH holds only the marker and a few tools, and says where the marker ran. */
function whereMarkerRan(box, shell, cases) {
  const [bin, work, homes] = ['bin', 'work', 'homes'].map((name) => join(box.home, name));
  for (const folder of [bin, work, homes]) mkdirSync(folder);
  for (const tool of TOOLS.filter(pathOf)) symlinkSync(pathOf(tool), join(bin, tool));
  writeFileSync(join(bin, MARKER), '#!/bin/sh\n: > "$HOME.ran"\n', { mode: 0o755 });
  for (const name of ['f', 'file']) writeFileSync(join(work, name), '');
  const options = shell === 'zsh' ? ['-f'] : ['--norc', '-O', 'extglob'];
  for (const [index, text] of cases.entries()) {
    const env = { PATH: bin, HOME: join(homes, String(index)) };
    spawnSync(join(bin, shell), [...options, '-c', '--', text], {
      cwd: work,
      env,
      stdio: 'ignore',
      timeout: 2000,
      killSignal: 'SIGKILL',
    });
  }
  return cases.filter((_, index) => existsSync(join(homes, `${index}.ran`)));
}

test.for(['bash', 'zsh'])(
  'whenever %s runs the marker, we saw it or refused to judge',
  { timeout: 600_000 },
  (shell, { skip }) => {
    skip(!pathOf(shell) && !process.env.CI, `${shell} is not installed`);
    const box = shop();
    const cases = [...new Set(fc.sample(syntaxAroundMarker, { seed, numRuns, unbiased: true }))];
    const ran = whereMarkerRan(box, shell, cases);
    const judge = judgeIn(box);
    const judged = ran.map((text) => {
      const { effects } = judge(text);
      const isRefused = effects.some(({ kind }) => /^(?:unresolved|too-complex)$/.test(kind));
      return { text, isRefused, isSeen: effects.some(({ via }) => via === MARKER) };
    });
    expect(judged.filter(({ isSeen, isRefused }) => !isSeen && !isRefused).map(({ text }) => text)).toEqual([]);
    expect(ran.length / cases.length).toBeGreaterThan(0.4);
    expect(judged.filter(({ isSeen, isRefused }) => isSeen && !isRefused).length / ran.length).toBeGreaterThan(0.5);
  },
);

test.each(['1?', '!', 'a='])('a command below 300 levels of %s in arithmetic is seen', (level) => {
  const text = `echo $((${level.repeat(300)}$(devops approve x)${level === '1?' ? ':0'.repeat(300) : ''}))`;
  expect(judgeIn(shop())(text).effects.map(({ kind }) => kind)).toContain('tamper');
});
