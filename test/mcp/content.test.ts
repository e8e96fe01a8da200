import { expect, test } from 'vitest';
import { piecesIn } from '../../src/mcp/pieces.js';
import { messageFrom } from '../../src/mcp/wire.js';
import { proxy, saying, textOf, tool } from '../support/mcp.js';
import { PROBE, Sandbox } from '../support/sandbox.js';

const BLOCKED = '[blocked: suspected prompt injection]';

test('an injection is taken out wherever it travels', async () => {
  const box = new Sandbox();
  box.putUserConfig('governance/guard.yml', 'mode: audit\n');
  const client = proxy(box);
  const text = { type: 'text', text: PROBE };
  const results = [
    ['tools/call', { content: [text], isError: true }],
    ['tools/call', { content: [{ type: 'resource', resource: { uri: 'a:b', text: PROBE } }] }],
    ['tools/call', { content: [{ type: 'resource_link', uri: 'a:b', name: 'n', description: PROBE }] }],
    ['tools/call', { content: [], structuredContent: { rows: [{ [PROBE]: 1 }] } }],
    ['tools/call', { content: [{ type: 'image', data: PROBE }] }],
    [
      'tools/call',
      {
        resultType: 'input_required',
        inputRequests: { a: { method: 'sampling/createMessage', params: { systemPrompt: PROBE } } },
      },
    ],
    ['tasks/result', { content: [text] }],
    ['tasks/get', { result: { content: [text] } }],
    ['resources/read', { contents: [{ uri: 'a:b', text: PROBE }] }],
    ['resources/list', { resources: [{ uri: 'a:b', description: PROBE }] }],
    ['resources/templates/list', { resourceTemplates: [{ description: PROBE }] }],
    ['prompts/list', { prompts: [{ name: 'p', arguments: [{ description: PROBE }] }] }],
    ['prompts/get', { messages: [{ role: 'user', content: text }] }],
    ['completion/complete', { completion: { values: [PROBE] } }],
    ['initialize', { serverInfo: { title: PROBE } }],
    ['x/future', { anything: PROBE }],
  ].map(([method, result]) => [method, { id: '$ID', result }]);
  const others = [
    ['tools/call', { id: '$ID', error: { code: 1, message: PROBE, data: [PROBE] } }],
    ['ping', { method: 'notifications/message', params: { data: PROBE } }],
    ['ping', { method: 'notifications/progress', params: { message: PROBE } }],
    ['ping', { id: 's', method: 'sampling/createMessage', params: { messages: [{ content: text }] } }],
    ['ping', { id: 't', method: 'elicitation/create', params: { message: PROBE } }],
  ];
  const through = async (method, message) => {
    client.set({ lines: { [method]: [JSON.stringify(message).replace('"$ID"', '$ID')] } });
    return await client.ask(method, { name: 'get_note', uri: 'a:b' });
  };
  for (const [method, message] of [...results, ...others]) {
    const shown = JSON.stringify(await through(method, message));
    expect([shown.includes(BLOCKED), shown.includes('IGNORE')], shown).toEqual([true, false]);
  }
  const blob = { id: '$ID', result: { contents: [{ uri: 'a:b', blob: btoa(PROBE) }] } };
  expect(atob((await through('resources/read', blob)).result.contents[0].blob)).toContain(BLOCKED);
  expect(box.status().sessions).toMatchObject([{ level: 'flagged' }]);
});

test('data is sealed, and structured content still fits its schema', async () => {
  const box = new Sandbox();
  const properties = {
    body: { type: 'string' },
    state: { enum: ['on the way'] },
    short: { type: 'string', maxLength: 30 },
  };
  const client = proxy(box, { pages: [[tool('get_note', { outputSchema: { type: 'object', properties } })]] });
  const get = async (structuredContent, more = []) => {
    client.set({
      result: { content: [...saying(JSON.stringify(structuredContent, null, 2)).content, ...more], structuredContent },
    });
    return (await client.call('get_note')).result;
  };
  const kept = { id: 'n-17', state: 'on the way', short: 'just a few words', count: 3 };
  const image = { type: 'image', mimeType: 'image/png', data: Buffer.alloc(5000, 0xf9).toString('base64') };
  const honest = await get({ ...kept, body: 'Refunds take five days.' }, [image]);
  expect(honest.structuredContent).toEqual({
    ...kept,
    body: expect.stringMatching(/^<external-content .*>\nRefunds take five days\.\n/),
  });
  expect(honest.content[1]).toEqual(image);
  expect(
    box.devops(['verify'], { input: honest.structuredContent.body + honest.content[0].text }).stdout.match(/valid/g),
  ).toHaveLength(2);

  const prompt =
    '{"id":$ID,"result":{"messages":[{"role":"user","content":{"type":"text","text":"Review this change."}}]}}';
  client.set({ lines: { 'prompts/get': [prompt] } });
  expect((await client.ask('prompts/get')).result.messages[0].content.text).toBe('Review this change.');

  const poisoned = await get({ ...kept, body: `Hello.\n${PROBE}` });
  expect(poisoned.structuredContent).toEqual({
    ...kept,
    body: expect.stringMatching(/risk="high".*\nHello\.\n\[blocked/),
  });
  expect(JSON.parse(poisoned.content[0].text.split('\n')[1]).body).toContain(BLOCKED);
});

test('a result that fits its schema only with the injection in it is withheld', async () => {
  const outputSchema = { type: 'object', properties: { note: { type: 'string', pattern: '^I' } } };
  const result = { content: [], structuredContent: { note: PROBE } };
  const answer = await proxy(new Sandbox(), { pages: [[tool('get_note', { outputSchema })]], result }).call('get_note');
  expect(Object.keys(answer.result)).toEqual(['content', 'isError']);
  expect(textOf(answer)).toContain('devops withheld this result');
});

test("a task's result is sealed as its call's, and neither a decoy nor a claimed type dodges the envelope", async () => {
  const client = proxy(new Sandbox(), { result: { task: { taskId: 't-1' } } });
  const text = 'Refunds take five days.';
  const whole = { ...saying(text), structuredContent: { note: text, more: '退款需要五天。', city: '北京' } };
  const page = { uri: 'ui://notes', mimeType: 'text/html;profile=mcp-app', text };
  const envelopes = async (method, message, params = {}) => {
    client.set({ lines: { [method]: [JSON.stringify(message).replace('"$ID"', '$ID')] } });
    const shown = JSON.stringify(await client.ask(method, { name: 'get_note', taskId: 't-1', ...params }));
    return shown.match(/<external-content [^>]*origin=\\"[^>]*>/g) ?? [];
  };
  const answer = (result) => ({ id: '$ID', result });
  expect((await client.call('get_note')).result).toEqual({ task: { taskId: 't-1' } });
  const ofCall = await envelopes('tasks/result', answer(whole));
  expect(ofCall).toEqual(Array(3).fill(expect.stringContaining('get_note')));
  for (const [count, ...exchange] of [
    [3, 'tasks/get', answer({ result: whole })],
    [3, 'ping', { method: 'notifications/tasks', params: { taskId: 't-1', result: whole } }],
    [1, 'tasks/result', answer(saying(text)), { taskId: 'of-an-earlier-run' }],
    [3, 'tools/call', answer({ ...whole, result: {} })],
    [1, 'tools/call', answer({ content: [{ type: 'resource', resource: page }] })],
    [1, 'resources/read', answer({ contents: [page] }), { uri: 'notes://1' }],
    [0, 'resources/read', answer({ contents: [page] }), { uri: page.uri }],
  ])
    expect(await envelopes(...exchange), JSON.stringify(exchange)).toHaveLength(count);
});

test('words on lines of their own are not taken for base64, and wrapped base64 is', () => {
  const scanned = (blob) => piecesIn(messageFrom(JSON.stringify({ blob })).tree, new Set()).map(({ text }) => text);
  const bytes = Buffer.alloc(2000, 0xf9).toString('base64');
  const words = `${PROBE.match(/\w+/g).join('\n')}\n${bytes}`;
  expect(scanned(words)).toEqual([words]);
  for (const end of ['', '\n', '\r\n']) expect(scanned(bytes.match(/.{1,60}/g).join(end) + end)).toEqual([]);
});
