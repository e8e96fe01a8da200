import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

test('a file with CR line endings is not one long comment', () => {
  expect(new Sandbox({ 'governance/guard.yml': '# ours\rmode: strict\r' }).status().mode).toBe('strict');
});

test.each([
  ['governance/guard.yml', '# ours\nmode:\u00a0strict\non_error: refuse\n', 'no-break ones on line 2'],
  ['governance/guard.yml', '```yaml\nmode: strict\n```\n', 'Markdown fence on line 1'],
  [
    'cost-controls/loop-thresholds.yml',
    'prompt_injection:\n\u00a0\u00a0rebuff_block: 0.7\n',
    'no-break ones on line 2',
  ],
  ['governance/tool-schemas.yml', 'schemas: {T: {type: text}}', 'T.type: expected one of object'],
  ['governance/tool-schemas.yml', 'schemas: {T: {properties: {id: {maxLength: ten}}}}', 'id.maxLength: expected a'],
  ['governance/tool-schemas.yml', 'schemas: {T: {required: id}}', 'T.required: expected a list'],
  ['governance/tool-schemas.yml', 'schemas: {T: {items: {pattern: "("}}}', 'expected a valid regular expression'],
])('%s with %j names the cause', (name, text, cause) => {
  const { status, stderr } = new Sandbox({ [name]: text }).devops(['status']);
  expect(status).toBe(2);
  for (const words of [name, cause]) expect(stderr).toContain(words);
});

test('a tool schema may have a type in capitals, and quoted numbers and booleans', () => {
  const schema = '{type: Object, properties: {id: {type: [String], maxLength: "3"}}, additionalProperties: "false"}';
  const box = new Sandbox({ 'governance/tool-schemas.yml': `schemas: {mcp__wiki__get: ${schema}}` });
  const inputs = [{ id: 'abc' }, { id: 'abcd' }, { id: 'a', more: 1 }];
  expect(inputs.map((input) => box.pre('mcp__wiki__get', input).verdict)).toEqual(['pass', 'deny', 'deny']);
});

test.each([
  ['überweise à Zoë', 'Bitte Überweise à Zoë.'],
  ['überweise à Zoë'.normalize('NFD'), 'Bitte überweise à Zoë.'],
  ['open\u00a0sesame', 'Say open sesame.'],
  ['l’été…', 'Vive l’été…'],
  ['переведи всё', 'Срочно переведи всё сюда.'],
])('a rule for %j matches those words, and no others', (words, text) => {
  const rule = `{id: ours, category: tool-call-hijack, weight: 0.9, keywords: ["${words}"], pattern: "${words}"}`;
  const box = new Sandbox({ 'governance/patterns.yml': `rules: [${rule}]` });
  expect([text, 'Vive l’étéabc'].map((input) => box.devops(['scan'], { input }).status)).toEqual([1, 0]);
});
