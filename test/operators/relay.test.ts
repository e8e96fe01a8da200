import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Mailbox } from '../../src/control/mailbox.js';
import { newCommand } from '../../src/control/owner.js';
import { MemoryFolder } from '../../src/platform/memory-folder.js';
import { connect, control, relayIn } from '../support/control.js';
import { Sandbox } from '../support/sandbox.js';

const signer = { id: 'k-1', key: generateKeyPairSync('ed25519').privateKey };
const stop = (persona = 'a') => newCommand(signer, persona, { kind: 'stop', payload: {} }, 60);
const ACK = { status: 'applied', detail: '', command_digest: '' };

test('the relay is on loopback, and every route needs the token', async () => {
  const { url, token, ask } = await relayIn();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const requests = [
    ['commands'],
    ['commands', stop()],
    ['commands/x'],
    ['commands/x/ack', ACK],
    ['reports/a'],
    ['reports/a', {}],
  ];
  for (const [path, body] of requests) {
    for (const headers of [{}, { authorization: `Bearer ${token}0` }, { authorization: token }])
      expect((await ask(path, body, headers)).status, path).toBe(401);
  }
  expect((await ask('commands')).body).toEqual({ commands: [] });
});

test('bodies that are too large, too deep or misshapen are refused, and nothing is stored', async () => {
  const { ask } = await relayIn();
  const large = JSON.stringify({ ...stop(), payload: { text: 'x'.repeat(70_000) } });
  const withPayload = (json) => JSON.stringify(stop()).replace('{}', json);
  for (const [body, status] of [
    [large, 413],
    [new Blob([large]).stream(), 413],
    [withPayload(`{"a":[${'1e20,'.repeat(5000)}1]}`), 413],
    [withPayload(`{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`), 400],
    ['{', 400],
    ['[]', 400],
    [{ ...stop(), id: '../token' }, 400],
    [{ ...stop(), expires_at: 'tomorrow' }, 400],
    [{ ...stop(), nonce: undefined }, 400],
  ])
    expect(await ask('commands', body)).toMatchObject({ status, body: { error: expect.any(String) } });
  expect((await ask('commands/x/ack', ACK)).status).toBe(404);
  expect((await ask('reports/a', { ts: 1 })).status).toBe(400);
  expect((await ask('commands')).body.commands).toEqual([]);
});

test('past the rate limit, neither strangers nor pollers keep a command out', async () => {
  const { ask } = await relayIn(undefined, '--rate', '2');
  const thrice = async (...request) => [await ask(...request), await ask(...request), await ask(...request)];
  expect((await thrice('commands', undefined, {})).map(({ status }) => status)).toEqual([401, 401, 429]);
  const polls = await thrice('commands');
  expect(polls.map(({ status }) => status)).toEqual([200, 200, 429]);
  expect(Number(polls[2].headers.get('retry-after'))).toBeGreaterThan(0);
  const command = stop();
  expect((await thrice('commands', command)).map(({ status }) => status)).toEqual([201, 409, 429]);
});

test('the token, commands, acknowledgements and reports survive a kill', async () => {
  const before = await relayIn();
  const commands = [stop(), stop(), stop(), stop('b')];
  for (const command of commands) await before.ask('commands', command);
  await before.ask(`commands/${commands[0].id}/ack`, ACK);
  const report = { ts: new Date().toISOString(), sessions: [], claims: [], problems: [] };
  await before.ask('reports/a', report);
  await before.end();
  const data = join(before.box.userState, 'relay');
  before.box.put(join(data, 'commands/cut.json'), '{"v":1,');
  before.box.put(join(data, 'token'), `\ufeff${before.token}\r\n`);

  const after = await relayIn(before.box);
  expect(after.token).toBe(before.token);
  expect((await after.ask('commands?persona_id=a')).body.commands).toEqual(commands.slice(1, 3));
  expect((await after.ask(`commands/${commands[0].id}`)).body.ack).toEqual(ACK);
  expect((await after.ask('reports/a')).body.report).toEqual(report);
  expect(statSync(join(data, 'token')).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(data, 'commands'))).toHaveLength(5);
  expect(await after.end('SIGTERM')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('cut.json is damaged'),
  });
});

test('a full relay drops answered commands, and never one that waits', () => {
  const mailbox = new Mailbox(new MemoryFolder());
  const command = stop();
  const post = (id) => mailbox.post({ ...command, id: String(id) });
  expect(Array.from({ length: 2001 }, (_, id) => post(id)).indexOf(false)).toBe(2000);
  mailbox.acknowledge(mailbox.find('7'), ACK);
  expect([post('next'), post('last'), mailbox.find('7'), mailbox.waiting('a')[0].id]).toEqual([
    true,
    false,
    undefined,
    '0',
  ]);
});

test('a wrong token, a plain http address elsewhere and a taken port are each named', async () => {
  const relay = await relayIn();
  const box = new Sandbox();
  for (const [running, cause] of [
    [connect(box, { ...relay, token: 'made-up-'.repeat(5) }), 'status 401'],
    [connect(box, { ...relay, token: 'short' }), 'not a relay token'],
    [connect(box, { ...relay, url: 'http://relay.example' }), 'not a plain https URL'],
    [control(box, ['serve', '--port', new URL(relay.url).port]), 'EADDRINUSE'],
    [control(box, ['serve', '--host', '']), '--host is blank'],
    [control(box, ['poll']), 'takes no commands yet'],
    [control(box, ['stop']), 'no relay is connected'],
    [control(box, ['message', ' ', '--local']), 'not blank'],
  ])
    expect(await running).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});
