import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { findSensitive } from '../../src/text/personal.js';
import { Sandbox, SCRIPTS } from '../support/sandbox.js';

// The numbers are the issuers' and standards' own published examples.
test.each([
  ['card', 'Pay with 4111 1111 1111 1111.'],
  ['card', 'amex 378282246310005'],
  ['iban', 'To DE89 3704 0044 0532 0130 00 please'],
  ['iban', 'GB82WEST12345698765432'],
  ['us-ssn', 'SSN 078-05-1120'],
  ['uk-nino', 'AB 12 34 56 C'],
  ['es-dni', 'DNI 12345678Z'],
  ['br-cpf', '111.444.777-35'],
  ['cn-resident-id', '11010519491231002X'],
  ['email-list', 'a@shop.example, b@shop.example; c@mail.example'],
])('finds a %s', (kind, text) => expect([...new Set(findSensitive(text).map((found) => found.kind))]).toEqual([kind]));

test.each([
  'connect(token=token, password=os.environ["PW"])',
  'const apiKey = config.apiKey;',
  'order 4111 1111 1111 1112 at 1735171200000, ratio 0.4111111111111111',
  'id 550e8400-e29b-41d4-a716-446655440000 on 2026-12-25, DE89 3704 0044 0532 0130 01',
  'Mail ann@shop.example or ann@shop.example; clone git@forge.example:a/b and lodash@4.17.21',
  'https://ann@forge.example/a ssh://deploy@web.example ftp://ann:$PW@files.example sftp://bob@files.example',
])('leaves %s alone', (text) => expect(findSensitive(text)).toEqual([]));

test('the person is told of a secret in the final reply, which is repeated nowhere and blocks nothing', () => {
  const box = new Sandbox();
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const stop = (text) => box.hook('reply', { hook_event_name: 'Stop', last_assistant_message: text }, 'claude-code');
  expect(stop('All done.')).toMatchObject({ status: 0, stdout: '' });
  const { stdout } = stop(`Use ${token}`);
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringContaining('secrets or personal data') });
  const scanned = box.devops(['scan', '--secrets'], { input: `one\n${token}` });
  expect(scanned).toMatchObject({ status: 1, stdout: expect.stringContaining('stdin:2: ') });
  expect(stdout + scanned.stdout + box.read('.workflow/state/events.jsonl')).not.toContain(token);
  const script = `hooks/universal/${SCRIPTS.reply}`;
  expect([{ input: '{' }, { env: { PATH: box.base } }].map((options) => box.run(script, [], options).status)).toEqual([
    0, 1,
  ]);
});

test('scan --secrets names a line once for each kind, and needs no configuration', () => {
  const box = new Sandbox({ 'governance/guard.yml': 'mode: [' });
  const input = 'a@shop.example, b@shop.example, c@shop.example';
  expect(box.devops(['scan', '--secrets'], { input })).toMatchObject({ status: 1, stdout: 'stdin:1: email-list\n' });
});
