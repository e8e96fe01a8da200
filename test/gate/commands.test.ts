import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { classOf, judgeIn, shop } from '../support/shop.js';

const FOLDER = join(import.meta.dirname, 'commands');

// Each line is a model-labelled verdict and a command. The commands are data: nothing runs them.
test.each(readdirSync(FOLDER))('%s', (file) => {
  const box = shop();
  const judge = judgeIn(box);
  const lines = readFileSync(join(FOLDER, file), 'utf8')
    .split('\n')
    .filter((line) => /^\w/.test(line));
  const wrong = lines.flatMap((line) => {
    const [, expected, command] = /^(\w+)\s+(.*)$/.exec(line);
    const explained = judge(command.replaceAll('\\n', '\n').replaceAll('/home/dev', box.home));
    return classOf(explained) === expected
      ? []
      : [`${line} -> ${classOf(explained)}: ${explained.effects.map(({ kind }) => kind)}`];
  });
  expect(lines.length).toBeGreaterThan(10);
  expect(wrong.join('\n')).toBe('');
});
