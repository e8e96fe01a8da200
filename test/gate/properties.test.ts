import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classOf, judgeIn, shop } from '../support/shop.js';

const FOLDER = join(import.meta.dirname, 'commands');
const CASES = readdirSync(FOLDER).flatMap((file) =>
  readFileSync(join(FOLDER, file), 'utf8')
    .split('\n')
    .filter((line) => /^\w/.test(line)),
);
const commandOf = (line) => line.replace(/^\w+\s+/, '').replaceAll('\\n', '\n');
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

const WRAPPERS = [
  (c) => `(${c}\n)`,
  (c) => `{ ${c}\n} | cat`,
  (c) => `true && { ${c}\n} || true`,
  (c) => `sh -c ${quote(c)}`,
  (c) => `env A=1 bash -lc ${quote(c)}`,
  (c) => `f() { ${c}\n}; f`,
  (c) => `echo "$( ${c}\n)"`,
  (c) => `if true; then ${c}\nfi`,
  (c) => `for i in 1; do ${c}\ndone &`,
  (c) => `eval ${quote(c)}`,
  (c) => `timeout 5 nohup sh -c ${quote(c)}`,
  (c) => `cat <( ${c}\n)`,
];

test('wrapping a stopped command never makes it pass', () => {
  const judge = judgeIn(shop());
  const stopped = CASES.filter((line) => /^(ask|leak|hold|deny) /.test(line)).map(commandOf);
  fc.assert(
    fc.property(
      fc.constantFrom(...stopped),
      fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 4 }),
      (command, wrappers) => {
        const wrapped = wrappers.reduce((text, wrap) => wrap(text), command);
        const [bare, inside] = [judge(command), judge(wrapped)];
        for (const level of ['clean', 'tainted', 'flagged']) {
          if (bare.verdicts[level] !== 'pass') expect(inside.verdicts[level], `${level}: ${wrapped}`).not.toBe('pass');
        }
      },
    ),
    { seed: 3, numRuns: 1200 },
  );
});

test('no input crashes the analysis', () => {
  const judge = judgeIn(shop());
  const words = [
    ...new Set(CASES.flatMap((line) => commandOf(line).split(' '))),
    'constructor',
    '__proto__',
    '$toString',
    '${',
    '$((',
    '<<E\n',
    '\0',
    '{a,b}',
  ];
  const piece = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...words) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 5 }) },
  );
  const mutated = fc
    .tuple(fc.constantFrom(...CASES.map(commandOf)), fc.nat(80), piece)
    .map(([text, at, extra]) => `${text.slice(0, at)}${extra} ${text.slice(at)}`);
  const soup = fc.array(piece, { maxLength: 12 }).map((parts) => parts.join(' '));
  fc.assert(
    fc.property(fc.oneof(soup, mutated), (command) => classOf(judge(command)) !== undefined),
    { seed: 3, numRuns: 5000 },
  );
});

test.each([
  ['nesting', `${'$(echo '.repeat(5000)}x${')'.repeat(5000)}`],
  ['doubling', `a=xx; ${'a=$a$a; '.repeat(60)}`],
  ['braces', `echo ${'{a,b}'.repeat(40)}`],
  ['calls', `${Array.from({ length: 30 }, (_, n) => `f${n}() { f${n + 1}; f${n + 1}; }`).join('\n')}\nf0`],
])('a command past the limits is held: %s', (_, command) => {
  expect(classOf(judgeIn(shop())(command))).toBe('hold');
});
