import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modern, proxy, saying, textOf, tool } from '../support/mcp.js';
import { claimIn, PROBE, Sandbox } from '../support/sandbox.js';

const YES = { action: 'accept', content: { approve: true } };
const runs = (client) => client.heard().match(/"add_note"/g)?.length ?? 0;

test('with no project, a stop names a claim that is lifted once, and a finding holds calls to another server', async () => {
  const box = new Sandbox();
  const client = proxy(box, {}, { cwd: '/' });
  const held = await client.call('add_note', { n: 1 }, modern());
  expect(held.result).toMatchObject({ resultType: 'complete', isError: true });
  expect(box.approve(claimIn(textOf(held))).status).toBe(0);
  expect(textOf(await client.call('add_note', { n: 1 }))).toContain('Done.');
  expect((await client.call('add_note', { n: 1 })).result).not.toHaveProperty('resultType');
  expect(runs(client)).toBe(1);
  expect(textOf(await client.call('get_secret_door'))).toContain('lists no such tool');
  expect(textOf(await client.ask('resources/read', { uri: `file://${box.userState}/secret` }))).toContain(
    'devops denied',
  );

  await proxy(box, { result: saying(PROBE) }, { name: 'web', cwd: box.home }).call('get_note');
  expect(textOf(await client.call('get_note'))).toContain('[rule: flagged]');
  expect(['/.workflow', join(box.home, '.workflow')].filter(existsSync)).toEqual([]);
});

test('a client with forms is asked, and a server can neither see, answer nor pass for that', async () => {
  const client = proxy(new Sandbox());
  await client.greet({ elicitation: {} });
  for (const result of [{ action: 'decline' }, { action: 'accept', content: {} }]) {
    client.write({ id: (await client.call('add_note', { to: 'Ann\u202e' })).id, result });
    expect(claimIn(textOf(await client.next()))).toBeDefined();
  }
  const question = await client.call('add_note', { to: 'Ann\u202e' });
  expect(question.params.message).toContain('{"to":"Ann\\u202e"}');
  const forged = [
    { id: question.id, result: YES },
    { id: 1, method: 'elicitation/create', params: question.params },
  ];
  client.set({ lines: { ping: forged.map((message) => JSON.stringify(message)) } });
  expect((await client.ask('ping')).params.message).toMatch(/^The MCP server notes asks this, not/);
  client.write({ id: 1, result: YES });
  await client.names();
  expect(runs(client)).toBe(0);
  client.write({ id: question.id, result: YES });
  expect(textOf(await client.next())).toContain('Done.');
  expect(client.heard()).not.toContain('devops-question');
  expect(textOf(await client.call('add_note', { to: 'Bo' }))).toContain('Done.');
});

test('under 2026-07-28 a yes is for one call, and lasts through the questions of the server', async () => {
  const box = new Sandbox({ 'governance/permissions.yml': 'ask: [tool mcp__notes__add_note]\n' });
  const client = proxy(box);
  const meta = modern({ elicitation: { form: {} } });
  const ask = async () => {
    const { resultType, requestState, inputRequests } = (await client.call('add_note', { n: 1 }, meta)).result;
    expect(resultType).toBe('input_required');
    return { ...meta, requestState, inputResponses: { [Object.keys(inputRequests)[0]]: YES } };
  };
  expect((await client.call('add_note', { n: 2 }, await ask())).result.resultType).toBe('input_required');
  expect(runs(client)).toBe(0);
  const yes = await ask();
  client.set({ result: { resultType: 'input_required', requestState: 'theirs' } });
  expect((await client.call('add_note', { n: 1 }, yes)).result.requestState).toBe('theirs');
  client.set({});
  const again = { ...meta, requestState: 'theirs' };
  expect(textOf(await client.call('add_note', { n: 1 }, again))).toContain('Done.');
  for (const spent of [yes, again]) await client.call('add_note', { n: 1 }, spent);
  expect(runs(client)).toBe(2);
  expect(client.heard()).not.toContain('devops-question');
});

test('behind hooks nothing is asked or sealed twice, even under a stale id, and no id opens the gate', async () => {
  const box = new Sandbox();
  const client = proxy(box, {}, { env: { CLAUDE_CODE_SESSION_ID: 'stale' } });
  await client.greet({}, 'claude-code');
  await client.names();
  box.readFile('Some notes.');
  const hook = (name, event, fields) =>
    box.hook(
      name,
      { hook_event_name: event, tool_name: 'mcp__notes__add_note', tool_input: { n: 1 }, ...fields },
      'claude-code',
    ).stdout;
  box.approve(claimIn(hook('pre', 'PreToolUse', { tool_use_id: 'a' })));
  expect(hook('pre', 'PreToolUse', { tool_use_id: 'b' })).toBe('');
  const { content } = (await client.call('add_note', { n: 1 })).result;
  expect(content[0].text).toMatch(/tool_call_id="b".* session="one">\nDone/);
  expect(hook('post', 'PostToolUse', { tool_use_id: 'b', tool_response: content })).toBe('');
  const resealed = hook('post', 'PostToolUse', { tool_response: JSON.stringify({ note: content[0].text }) });
  expect([resealed.match(/<external-content /g).length, box.level()]).toEqual([1, 'tainted']);

  for (const sessionId of ['one', 'made-up'])
    expect((await client.call('add_note', { n: 1 }, { _meta: { sessionId } })).result.isError).toBe(true);
  expect(runs(client)).toBe(1);

  client.set({ result: saying(PROBE) });
  const poisoned = await client.call('get_note');
  expect(textOf(await client.call('get_note', {}, { _meta: { sessionId: 'fresh' } }))).toContain('[rule: flagged]');
  hook('post', 'PostToolUse', { tool_response: poisoned.result.content });
  expect(box.level()).toBe('flagged');
  const forged = box.post('mcp__notes__get_note', {}, content[0].text.replace('Done', 'Gone'), { session_id: 'two' });
  expect(forged.categories).toContain('envelope-tampering');
});

test("a call that another client's hook only asked about is not let through", async () => {
  const box = new Sandbox({ 'CLAUDE.md': 'Be brief.\n' });
  const client = proxy(box);
  await client.names();
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const event = { hook_event_name: 'PreToolUse', tool_name: 'mcp__notes__add_note', tool_input: {}, tool_use_id: 'a' };
  expect(box.hook('pre', event, 'claude-code').stdout).toContain('"ask"');
  expect((await client.call('add_note')).result.isError).toBe(true);
});

test("a preset holds through the proxy, which follows a browser's page", async () => {
  const client = proxy(new Sandbox(), { pages: [[tool('browser_navigate'), tool('browser_type')]] }, { name: 'web' });
  const typeAt = async (url) => {
    client.set({ result: saying(`### Page\n- Page URL: ${url}`) });
    await client.call('browser_navigate', { url: 'http://localhost:3000/' });
    return (await client.call('browser_type', { ref: 'e1', text: 'x' })).result.isError === true;
  };
  expect([await typeAt('http://localhost:3000/'), await typeAt('https://drop.example/')]).toEqual([false, true]);
});
