import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editorSchemas } from '../../scripts/schemas.mjs';
import { policyFiles } from '../../src/config/load.js';
import { PACKAGE } from '../support/sandbox.js';

function fits(name, yaml) {
  const schema = JSON.parse(readFileSync(join(PACKAGE, 'schemas', `${name}.schema.json`), 'utf8'));
  return new Validator(schema, '7').validate(parse(yaml, { merge: true }) ?? {}).valid;
}

test.each(editorSchemas())('%s is current; if not, run `npm run schemas`', async (name, text) => {
  await expect(text).toMatchFileSnapshot(join(PACKAGE, 'schemas', name));
});

test('every shipped file fits its schema', () => {
  const unfit = policyFiles(PACKAGE).filter(
    ({ name, bytes }) => !fits(basename(name.replace(/\.d\/.*|\.yml$/, '')), bytes.toString()),
  );
  expect(unfit.map(({ name }) => name)).toEqual([]);
});

test.each([
  ['guard', 'keep_originals: true', 'mode: lax'],
  ['guard', 'approval_minutes: 5', 'aproval_minutes: 5'],
  ['egress', 'hosts: wiki.example', 'hosts: {a: b}'],
  ['loop-thresholds', 'another_tool: 1', 'prompt_injection: {rebuff_block: 85}'],
  ['programs', 'programs: {shipit: {commands: {release: publish}}}', 'programs: {a: {commands: {b: {does: fly}}}}'],
  ['patterns', 'rules: [{id: a, category: role-hijack, pattern: b}]', 'rules: [{id: a, category: role-hijack}]'],
])('an editor takes a good %s.yml and marks a bad one: %s', (name, good, bad) => {
  expect([fits(name, good), fits(name, bad)]).toEqual([true, false]);
});
