import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');
const PURE = ['crypto', 'text', 'detect', 'envelope', 'effects', 'policy'];
const ORDER = [
  ...PURE,
  'config',
  'state',
  'remote',
  'guard',
  'agents',
  'resident',
  'hook.ts',
  'library',
  'index.ts',
  'report',
  'cli',
];

test('a folder imports only from those above it, and the first six do no I/O', () => {
  const faults = [];
  for (const file of readdirSync(SRC, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    const [folder] = file.split('/');
    if (!ORDER.includes(folder)) faults.push(`${file} is in no known folder`);
    for (const [, name] of readFileSync(join(SRC, file), 'utf8').matchAll(/(?:from |import\(|require\()'([^']+)'/g)) {
      const goesDown =
        name.startsWith('.') &&
        ORDER.indexOf(relative(SRC, join(SRC, dirname(file), name)).split('/')[0]) > ORDER.indexOf(folder);
      const doesIo = PURE.includes(folder) && /^node:(fs|child_process|net|https?|os)/.test(name);
      if (goesDown || doesIo) faults.push(`${file} imports ${name}`);
    }
  }
  expect(faults).toEqual([]);
});

test('the hook bundle holds nothing of the CLI or of the telemetry SDK', () => {
  expect(readFileSync(join(SRC, '../dist/hook.LICENSES.txt'), 'utf8')).not.toMatch(
    /^(commander|chalk|execa|hono|@hono\/\S+|rate-limiter-flexible|@opentelemetry\S+) /m,
  );
});
