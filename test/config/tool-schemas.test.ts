import { expect, test } from 'vitest';
import { createGuard } from '../../src/library/guard.js';
import { Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

function checker(schema) {
  const box = new Sandbox({ 'governance/tool-schemas.yml': `schemas: {mcp__wiki__get: ${schema}}` });
  useHomeOf(box);
  const guard = createGuard({ cwd: box.project });
  return (input, name = 'mcp__wiki__get') => guard.check({ name, input });
}

test.each([
  ['{properties: {env: {enum: prod}}}', 'env.enum: expected a list'],
  ['{properties: {a: {$ref: "#/$defs/gone"}}}', 'leads to no schema'],
  ['{$ref: "#/own", own: {enum: prod}}', 'leads to no schema'],
  ['{$defs: {a: {pattern: "("}}}', 'valid regular expression'],
  ['{patternProperties: {"(": true}}', 'valid regular expression'],
  ['{if: {required: a}}', 'if.required: expected a list'],
  ['{$defs: {a: {$id: one}, b: {$id: one}}}', 'Duplicate schema URI'],
])('%s is an error that names the file', (schema, cause) => {
  const { verdict, reason } = checker(schema)({ file_path: 'a', content: '' }, 'Write');
  expect(verdict).toBe('deny');
  for (const words of ['tool-schemas.yml', cause]) expect(reason).toContain(words);
});

test.each([
  ['{properties: {prototype: {type: string}}}', { prototype: 'a' }, { prototype: 1 }],
  ['{properties: {constructor: true}, additionalProperties: false}', { constructor: 1 }, { other: 1 }],
  ['{properties: {a: {$ref: "#/$defs/n"}}, $defs: {n: {type: Number}}}', { a: 1 }, { a: 'x' }],
  ['{properties: {a: &n {type: number}, b: *n, c: {$ref: "#"}}}', { c: { b: 1 } }, { c: { b: 'x' } }],
  ['{properties: {url: {format: url}}}', { url: 'http://localhost:3000/' }, { url: 'no address' }],
  ['{properties: {url: {format: url}}}', { url: `http://${'a'.repeat(50)}:8080/` }, { url: 'http://[' }],
  ['{properties: {a: {pattern: "^(?!x)([a-z]+/?)+$"}}}', { a: 'a'.repeat(60) }, { a: `${'a'.repeat(60)}!` }],
])('%s passes %j and denies %j', (schema, good, bad) => {
  const check = checker(schema);
  expect([check(good).verdict, check(bad).verdict]).toEqual(['pass', 'deny']);
});

test('references that never end, or that multiply, deny only their own tool', () => {
  const twice = (n) => `d${n}: {allOf: [{$ref: "#/$defs/d${n + 1}"}, {$ref: "#/$defs/d${n + 1}"}]}`;
  const doubling = `{$ref: "#/$defs/d0", $defs: {${Array.from({ length: 60 }, (_, n) => twice(n))}, d60: true}}`;
  for (const schema of ['{$ref: "#"}', doubling]) {
    const check = checker(schema);
    expect(check({}).reason).toContain('too slow or too deep');
    expect(check({ command: 'ls' }, 'Bash').verdict).toBe('pass');
  }
});

test('an undefined argument is an absent one', () => {
  const check = checker('{}');
  expect(check({ pattern: 'x', path: undefined }, 'Grep').verdict).toBe('pass');
  expect(check({ file_path: 'a.txt', content: undefined }, 'Write').verdict).toBe('pass');
  expect(check({ command: undefined }, 'Bash').reason).toContain('command is missing');
});
