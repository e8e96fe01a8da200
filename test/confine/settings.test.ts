import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { expect, onTestFinished, test } from 'vitest';
import { confinement } from '../../src/config/confinement.js';
import { secretsAmong } from '../../src/confine/compile.js';
import { makeAuthority } from '../../src/confine/egress/authority.js';
import { namesCafile } from '../../src/confine/egress/filter.js';

const KEPT = { kept_variables: ['SHOP_DB'] };
const SECRET = { secret_variables: ['SHOP_DB'] };

test.each([
  ['an untrusted file withholds what an earlier one kept', KEPT, SECRET, false, ['SHOP_DB']],
  ['an untrusted file cannot keep what an earlier one withheld', SECRET, KEPT, false, ['SHOP_DB']],
  ['a trusted file can', SECRET, KEPT, true, []],
  ['a file that says both withholds', {}, { ...KEPT, ...SECRET }, true, ['SHOP_DB']],
])('%s', (_, first, second, isTrusted, withheld) => {
  const add = (base, file, may) => confinement.merge(base, v.parse(confinement.schema, file), { mayLoosen: () => may });
  const rules = add(add(confinement.empty, first, true), second, isTrusted);
  expect(secretsAmong(rules, { SHOP_DB: 'shop' })).toEqual(withheld);
});

test.each([
  ['cafile = company.pem\r\n', true],
  ['# cafile=company.pem\nfund=false\n', false],
])("npm gets our authorities in place of a project's: %j", (text, isReplaced) => {
  const folder = mkdtempSync(join(tmpdir(), 'devops-npmrc-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, '.npmrc'), text);
  const { variables, bundle, dispose } = makeAuthority({}, namesCafile([folder]));
  onTestFinished(dispose);
  expect(variables.npm_config_cafile).toBe(isReplaced ? bundle : undefined);
});
