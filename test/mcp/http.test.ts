import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { survey } from '../../src/mcp/survey.js';
import { modern, proxy, saying, TOOLS, textOf, tool } from '../support/mcp.js';
import { Sandbox } from '../support/sandbox.js';

const STREAM = { 'content-type': 'text/event-stream' };

async function serving(answer) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const message = JSON.parse((await text(request)) || '{}');
    seen.push({ verb: request.method, method: message.method, ...request.headers });
    const json = (fields, status = 200, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...fields }, null, 2));
    answer({ ...message, request, response, json });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: `http://127.0.0.1:${server.address().port}/mcp` };
}

test('a session is kept, renewed and ended, and a broken stream is taken up again', async () => {
  let [session, broken] = [0, undefined];
  const { url, seen } = await serving(({ id, method, request, response, json }) => {
    if (method === 'initialize')
      return json({ result: { protocolVersion: '2025-06-18' } }, 200, { 'mcp-session-id': ++session });
    if (request.headers['mcp-session-id'] !== String(session)) return response.writeHead(404).end();
    if (method === 'tools/list') return json({ result: { tools: TOOLS } });
    if (request.headers['last-event-id'] === 'e1')
      return response
        .writeHead(200, STREAM)
        .write(`data: {"id":${broken},\r\ndata: "result":${JSON.stringify(saying('Late.'))}}\r\n\r\n`);
    if (method !== 'tools/call') return response.writeHead(request.method === 'GET' ? 405 : 202).end();
    broken = id;
    response.writeHead(200, STREAM).end('id: e1\nretry: 1\ndata:\n\n');
  });
  const token = randomUUID();
  const client = proxy(
    new Sandbox(),
    {},
    { url, flags: ['--bearer-env', 'TOKEN', '--header', 'X-Team: shop'], env: { TOKEN: token } },
  );
  await client.greet();
  client.write({ method: 'notifications/initialized' });
  await client.names();
  session++;
  expect(textOf(await client.call('get_note'))).toMatch(/^<external-content .*\nLate\./);
  expect(await client.end()).toBe(0);
  expect(seen.at(-1)).toMatchObject({ verb: 'DELETE', 'mcp-session-id': '3', 'mcp-protocol-version': '2025-06-18' });
  expect(new Set(seen.map((one) => `${one.authorization} ${one['x-team']}`))).toEqual(
    new Set([`Bearer ${token} shop`]),
  );
});

test('under 2026-07-28 headers repeat the request, and failures are explained', async () => {
  const elsewhere = await serving(({ json }) => json({ result: {} }));
  const inputSchema = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
  const tools = [tool('get_note', { inputSchema })];
  const { url, seen } = await serving(({ method, response, json }) => {
    if (method === 'initialize') return json({ id: null, error: { code: -32022, message: 'Too old' } }, 400);
    if (method === 'x/login') return response.writeHead(401).end('Words of the server');
    if (method === 'x/moved') return response.writeHead(307, { location: elsewhere.url }).end();
    if (method === 'x/page') return response.writeHead(200).end('<html>');
    json({ result: method === 'tools/call' ? saying('Done.') : { tools } });
  });
  expect((await survey({ url: new URL(url), headers: {} })).tools).toEqual(tools);
  const client = proxy(new Sandbox(), {}, { url });
  expect(await client.greet()).toMatchObject({ id: 1, error: { code: -32022 } });
  await client.call('get_note', { region: 'Zürich' }, modern());
  expect(seen.slice(-2)).toMatchObject([
    { 'mcp-method': 'tools/list', 'mcp-protocol-version': '2026-07-28' },
    { 'mcp-method': 'tools/call', 'mcp-name': 'get_note', 'mcp-param-region': '=?base64?WsO8cmljaA==?=' },
  ]);
  expect(textOf(await client.ask('x/login'))).toMatch(/status 401.*OAuth/);
  expect(textOf(await client.ask('x/moved'))).toContain('redirects');
  expect(textOf(await client.ask('x/page'))).toContain('gave no answer');
  expect(elsewhere.seen).toEqual([]);
});
