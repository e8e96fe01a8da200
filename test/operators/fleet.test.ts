import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Mailbox } from '../../src/control/mailbox.js';
import { newCommand } from '../../src/control/owner.js';
import { startRelay } from '../../src/control/relay.js';
import { MemoryFolder } from '../../src/platform/memory-folder.js';

const signer = { id: 'k-1', key: generateKeyPairSync('ed25519').privateKey };
const REPORT = { ts: new Date().toISOString(), sessions: [], claims: [], problems: [] };

async function relay(rate) {
  const mailbox = new Mailbox(new MemoryFolder());
  const errors = [];
  const server = await startRelay(mailbox, { host: '127.0.0.1', port: 0, rate, onError: (e) => errors.push(e) });
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const ask = async (path, body, token = mailbox.token) => {
    const response = await fetch(`http://127.0.0.1:${port}/workstation/${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, ...(await response.json()) };
  };
  return { server, port, mailbox, errors, ask };
}

test('with 500 workstations behind one address, a stop comes with the very next poll', async () => {
  const { ask, server } = await relay(2);
  const statuses = new Set();
  for (let index = 0; index < 500; index++) {
    statuses.add((await ask(`commands?persona_id=w${index}`)).status);
    statuses.add((await ask(`reports/w${index}`, REPORT)).status);
  }
  expect([...statuses]).toEqual([200]);
  const stop = newCommand(signer, 'w499', { kind: 'stop', payload: {} }, 60);
  expect((await ask('commands', stop)).status).toBe(201);
  expect((await ask('commands?persona_id=w499')).commands).toEqual([stop]);
  expect((await ask(`commands/${stop.id}/ack`, { status: 'applied', detail: '', command_digest: '' })).status).toBe(
    200,
  );
  expect(server.maxConnections).toBeGreaterThan(1000);
});

test("neither its own reports, a neighbour nor a stranger in its name uses up a workstation's polls", async () => {
  const { ask } = await relay(1);
  const twice = async (...request) => [(await ask(...request)).status, (await ask(...request)).status];
  expect(await twice('reports/a', REPORT)).toEqual([200, 429]);
  expect(await twice('commands?persona_id=b')).toEqual([200, 429]);
  expect(await twice('commands?persona_id=a', undefined, 'wrong')).toEqual([401, 429]);
  expect((await ask('commands?persona_id=c', undefined, 'wrong')).status).toBe(429);
  expect(await twice('commands?persona_id=a')).toEqual([200, 429]);
});

test.each(['content-length: 99', 'transfer-encoding: chunked'])(
  'a body that is cut off is no fault: %s',
  async (size) => {
    const { server, port, mailbox, errors, ask } = await relay(9);
    const socket = connect(port, '127.0.0.1');
    socket.write(
      `POST /workstation/commands HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${mailbox.token}\r\n${size}\r\n\r\n5\r\n{`,
    );
    const [request] = await once(server, 'request');
    await ask('commands');
    socket.destroy();
    await new Promise((closed) => request.on('close', closed));
    expect((await ask('commands')).status).toBe(200);
    expect(errors).toEqual([]);
    // Node applies its time limits only this often.
    expect(server.connectionsCheckingInterval).toBeLessThanOrEqual(1000);
  },
);
