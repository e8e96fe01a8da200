import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { PROBE, Sandbox } from '../support/sandbox.js';

const attack = (detected, result) => (response) =>
  response.end(
    JSON.stringify({
      flagged: false,
      breakdown: [
        { detector_type: 'pii/email', detected: true },
        { detector_type: 'prompt_attack', detected, result },
      ],
    }),
  );

async function withLakera(answer, files = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, authorization: request.headers.authorization, body: await json(request) });
    answer(response);
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const box = new Sandbox(files);
  box.putUserConfig('governance/guard.yml', `lakera_url: ${url}/v2/guard\n`);
  box.env.LAKERA_GUARD_TOKEN = randomBytes(8).toString('hex');
  const post = async (tool_response, tool_name = 'Read', tool_input = { file_path: 'a.md' }) => {
    await box.hookInBackground('post', { tool_name, tool_input, tool_response });
    return box.records('events.jsonl').at(-1);
  };
  return { box, requests, post, url };
}

test('the higher score wins, both are recorded, and no secret is sent', async () => {
  const { box, requests, post } = await withLakera(attack(true, 'l3_likely'));
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  expect(await post(`Nice day ${token}`)).toMatchObject({
    risk: 'high',
    lakera_score: 0.85,
    local_score: expect.any(Number),
  });
  const content = 'Nice day [secret redacted by devops]';
  expect(requests).toEqual([
    {
      path: '/v2/guard',
      authorization: `Bearer ${box.env.LAKERA_GUARD_TOKEN}`,
      body: { messages: [{ role: 'user', content }], breakdown: true },
    },
  ]);
  expect(box.devops(['log']).stdout).toContain('Lakera 0.85, local 0');
  expect(box.write().verdict).toBe('stop');
  box.devops(['clear', '--rationale=x']);
  expect((await post(`Nice day ${token}`)).risk).toBe('low');
});

test("the user's file names the Lakera project, and a repository's cannot, even when trusted", async () => {
  const files = { 'governance/guard.yml': 'lakera_project_id: project-lax\n' };
  const { box, requests, post, url } = await withLakera(attack(false, 'l5_unlikely'), files);
  box.devops(['trust']);
  await post('Nice day');
  box.putUserConfig('governance/guard.yml', `lakera_url: ${url}/v2/guard\nlakera_project_id: project-1\n`);
  await post('Nice evening');
  expect(requests.map(({ body }) => body.project_id)).toEqual([undefined, 'project-1']);
});

test('a low opinion lowers nothing', async () => {
  const { post } = await withLakera(attack(false, 'l5_unlikely'));
  expect(await post(PROBE)).toMatchObject({ risk: 'high', lakera_score: 0.1 });
});

test.each([
  ['no answer', () => {}],
  ['status 401', (response) => response.writeHead(401).end()],
  ['no prompt_attack', (response) => response.end('{"flagged":false}')],
  ['failed', (response) => response.writeHead(307, { location: '/elsewhere' }).end()],
])('a failure is logged and never taken as clean: %s', async (cause, answer) => {
  const { box, post, requests } = await withLakera(answer);
  const event = await post(PROBE);
  expect(event).toMatchObject({ risk: 'high', lakera_error: expect.stringContaining(cause) });
  expect([event.lakera_score, requests.length]).toEqual([undefined, 1]);
  expect(box.devops(['log']).stdout).toContain(`Lakera failed: ${event.lakera_error}`);
});

test('nothing is sent for tier 1, credentials or without a token; a repository cannot move the endpoint', async () => {
  const { box, requests, post, url } = await withLakera(attack(false));
  box.put('governance/guard.yml', `lakera_url: ${url}/repository\n`);
  box.devops(['trust']);
  await post('x', 'Bash', { command: 'git stash show -p' });
  await post('x', 'Read', { file_path: '.env' });
  await post('x');
  box.env.LAKERA_GUARD_TOKEN = undefined;
  await post('x');
  expect(requests.map(({ path }) => path)).toEqual(['/v2/guard']);
});
