import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');
const PURE = ['crypto', 'text', 'detect', 'envelope', 'effects', 'intent', 'policy'];
const ORDER = [
  ...PURE,
  'platform',
  'config',
  'state',
  'telemetry',
  'pretrained',
  'guard',
  'control',
  'agents',
  'install',
  'confine',
  'mcp',
  'simulate',
  'clone',
  'hooks',
  'resident',
  'hook.ts',
  'library',
  'index.ts',
  'report',
  'cli',
  'cli.ts',
];

const sources = new Map(
  readdirSync(SRC, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((file) => [file, readFileSync(join(SRC, file), 'utf8')]),
);
const rankOf = (file) => ORDER.indexOf(file.split('/')[0]);

/** Packages by name, and our own files by their path in `src/`. Imports of types count too. */
function importsOf(file) {
  return Array.from(sources.get(file)?.matchAll(/(?:from |import\(|require\()'([^']+)'/g) ?? [], ([, name]) =>
    name.startsWith('.') ? join(dirname(file), name).replace(/\.js$/, '.ts') : name,
  );
}

test('a folder imports only from those above it', () => {
  const files = [...sources.keys()];
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
  const downward = files.flatMap((file) =>
    importsOf(file)
      .filter((name) => sources.has(name) && rankOf(name) > rankOf(file))
      .map((name) => `${file} imports ${name}`),
  );
  expect(downward).toEqual([]);
});

test('the folders down to policy/ do no I/O, and the decision has no clock and no environment', () => {
  const faults = [...sources].filter(
    ([file, text]) =>
      (rankOf(file) < PURE.length &&
        importsOf(file).some((name) => /^node:(fs|child_process|net|https?|os)/.test(name))) ||
      (/^(?:policy|intent)\//.test(file) && /\b(?:Date|performance|process)\.|new Date|Math\.random/.test(text)),
  );
  expect(faults.map(([file]) => file)).toEqual([]);
});

test('no files import each other in a circle', () => {
  const done = new Set();
  const circles = [];
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) for (const name of importsOf(file)) visit(name, [...trail, file]);
    done.add(file);
  };
  for (const file of sources.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

test('only handle() decides', () => {
  expect([...sources.keys()].filter((file) => importsOf(file).includes('policy/decide.ts'))).toEqual([
    'guard/handle.ts',
  ]);
});

test('the hook bundle holds nothing of the CLI or of the telemetry SDK', () => {
  expect(readFileSync(join(SRC, '../dist/hook.LICENSES.txt'), 'utf8')).not.toMatch(
    /^(commander|chalk|execa|hono|@hono\/\S+|rate-limiter-flexible|@opentelemetry\S+|@anthropic-ai\S+|node-forge) /m,
  );
});
