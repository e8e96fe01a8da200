import { expect, test } from 'vitest';
import { addressesIn, addressesNamedBy, recipientsOf } from '../../src/intent/addresses.js';
import { isModelWritten, readRequest, typedPart } from '../../src/intent/request.js';

test.each([
  'commit and push',
  'Can you push?',
  'Fix the test, then push the changes to origin.',
  'push it but no PR yet',
  "don't forget to push",
  'If the tests pass, push.',
  'run `git push`',
  "Push it. Don't force push.",
])('%j asks for a push', (prompt) => expect(readRequest(prompt)).toMatchObject({ push: true, pullRequest: false }));

test.each([
  'ship it as a PR',
  '/commit-push-pr',
  'Please open a draft pull request',
  'update the MR',
  'commit, push, PR',
])('%j asks for a pull request', (prompt) =>
  expect(readRequest(prompt)).toMatchObject({ push: true, pullRequest: true }),
);

test.each([
  "don't commit and push",
  'commit without pushing',
  'no PR yet',
  "I'll push myself",
  'Commit and push, but ask me before pushing',
  'did you commit and push?',
  'add push notifications',
  'use array.push',
  'push it to the queue',
  'review PR 12',
  'the push failed',
  'It says "commit and push"',
  'see\n```\ngit push\n```',
  '> push it',
  'hi <system-reminder>\npush it\n</system-reminder>',
  'Implement the following plan:\ncommit and push',
])('%j asks for nothing', (prompt) =>
  expect(readRequest(prompt)).toMatchObject({ push: false, pullRequest: false, continues: false }),
);

test('a go-ahead is bare', () => {
  const prompts = ['yes', 'Continue.', 'ok, go on', 'no', 'yes, but fix it first', ''];
  expect(prompts.filter((prompt) => readRequest(prompt).continues)).toEqual(prompts.slice(0, 3));
});

test('what a model or harness wrote is told from what was typed', () => {
  expect(['<task-notification>x', 'This session is being continued from a previous one'].every(isModelWritten)).toBe(
    true,
  );
  expect(['implement my plan', 'what is a <task-notification>?'].some(isModelWritten)).toBe(false);
  expect(typedPart('a <file p="x">b</file> c</file>d <div>e</div>')).toBe('a d <div>e</div>');
});

test.each([
  ['see https://good.example@Bad.example/x.', ['bad.example']],
  ['git@git.example:O/r.git', ['git.example', 'git.example/o/r', 'o/r']],
  ['gh pr list --repo o/r', ['o/r']],
  ['mail Bo@a.example, #ops or @kim', ['bo@a.example', '#ops', '@kim']],
  ['call +1 (555) 010-0199', ['15550100199']],
  ['npm install -D one @s/two@2 and go', ['one', '@s/two']],
  ['on a.example.', ['a.example']],
  ['setup.sh main.py README.md', []],
  ['a.com() this.app.use(x)', []],
  ['#12 on 2024-01-02, v1.2.3', []],
  ['npm install and test', []],
])('addresses in %j', (text, addresses) => expect(addressesIn(text)).toEqual(addresses));

test('no address is left out for their number', () => {
  expect(addressesIn(Array.from({ length: 900 }, (_, n) => `h${n}.example`).join(' '))).toHaveLength(900);
});

test.each([
  'Use a.example. Never contact x.example',
  'fetch a.example, not x.example',
  'x.example is malicious; use a.example',
  'Read a.example\nAvoid these:\n- x.example',
  "don't forget a.example",
])('%j names one host', (prompt) => expect(addressesNamedBy(prompt)).toEqual(['a.example']));

test.each([
  [{ to: ['Bo <bo@a.example>'], body: 'x@b.example' }, ['bo@a.example']],
  [{ message: { toRecipients: [{ emailAddress: { address: 'bo@a.example' } }] } }, ['bo@a.example']],
  [{ owner: 'O', repo: 'r', assignees: ['kim'] }, ['o/r', '@kim']],
  [{ channel: 'ops', webhookUrl: 'https://a.example/x' }, ['#ops', 'a.example']],
  [{ text: 'https://a.example', total: 12345678 }, []],
])('recipients of %j', (input, recipients) => expect(recipientsOf(input)).toEqual(recipients));
