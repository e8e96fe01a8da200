import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCollector } from '../support/collector.js';
import { PATIENCE, warm } from '../support/resident.js';
import { PROBE, Sandbox } from '../support/sandbox.js';

const ENDPOINT = 'OTEL_EXPORTER_OTLP_ENDPOINT';

function sendersOf(box) {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(`span-sender.js ${box.userState}`))
    .map((line) => line.trim().split(' ')[0]);
}

async function watched(variables = {}, files = {}) {
  const collector = await startCollector();
  const box = new Sandbox(files);
  const queue = join(box.userState, 'telemetry');
  Object.assign(box.env, { [ENDPOINT]: collector.url }, variables);
  onTestFinished(async () => {
    await expect
      .poll(() => {
        rmSync(queue, { recursive: true, force: true });
        return sendersOf(box);
      }, PATIENCE)
      .toEqual([]);
  });
  const arrived = async (count) => {
    await expect.poll(() => collector.spans.length, PATIENCE).toBe(count);
    return collector.spans.toSorted((a, b) => a.end - b.end);
  };
  return { box, collector, arrived, queue };
}

test.each([
  ['cold', (box) => box],
  ['warm', warm],
])('each evaluation is a span, and none holds content: %s', async (_, prepare) => {
  const { box, collector, arrived } = await watched();
  prepare(box);
  const before = Date.now();
  const { score, output } = box.poison({ tool_use_id: 'call-1' });
  const { claim } = box.bash('git push private-remote', { tool_use_id: 'call-2' });
  box.devops(['verify'], { input: output });
  box.devops(['verify'], { input: output.replace('Notes', 'Votes') });

  const [content, call, valid, forged] = await arrived(4);
  expect(content).toMatchObject({ name: 'devops.content', resource: { 'service.name': 'devops-guard' } });
  expect(content.attributes).toEqual({
    'rebuff.confidence': score,
    'external_content.source': 'native-tool',
    'external_content.trust_tier': 2,
    'external_content.risk': 'high',
    'external_content.categories': expect.arrayContaining(['instruction-override']),
    'external_content.hmac_verified': true,
    'devops.finding': box.status().findings[0].id,
    'devops.mode': 'balanced',
    'gen_ai.agent.name': 'universal',
    'gen_ai.conversation.id': 'one',
    'gen_ai.tool.name': 'Read',
    'gen_ai.tool.call.id': 'call-1',
  });
  expect(content.start).toBeGreaterThanOrEqual(before);
  expect(content.end).toBeGreaterThanOrEqual(content.start);
  expect(call.name).toBe('devops.call');
  expect(call.attributes).toMatchObject({
    'devops.verdict': 'hold',
    'devops.rule': 'flagged',
    'devops.claim': claim,
    'devops.level': 'flagged',
    'devops.effects': expect.arrayContaining(['push']),
    'gen_ai.tool.name': 'Bash',
    'gen_ai.tool.call.id': 'call-2',
  });
  expect([valid, forged].map(({ name, attributes }) => [name, attributes['external_content.hmac_verified']])).toEqual([
    ['devops.verify', true],
    ['devops.verify', false],
  ]);
  for (const { url, body } of collector.requests) {
    expect(url).toBe('/v1/traces');
    expect(body.toString('latin1')).not.toMatch(/PWNED|notes\.md|private-remote|devops-test-/);
  }
});

test('a call says whether the envelopes in it verify, audit mode gives its verdict, and a fault is an error', async () => {
  const { box, arrived } = await watched();
  const { output } = box.readFile('Plain words.');
  box.pre('Task', { prompt: output });
  box.pre('Task', { prompt: output.replace('Plain', 'Other') });
  box.putUserConfig('governance/guard.yml', 'mode: audit\n');
  expect(box.bash('git push --force').verdict).toBe('pass');
  box.put('governance/egress.yml', 'hosts: [');
  box.bash('make');

  const [, sound, forged, audited, broken] = await arrived(5);
  expect(sound.attributes).toMatchObject({ 'external_content.hmac_verified': true, 'devops.verdict': 'pass' });
  expect(forged.attributes).toMatchObject({ 'external_content.hmac_verified': false, 'devops.verdict': 'hold' });
  expect(audited.attributes).toMatchObject({ 'devops.mode': 'audit', 'devops.verdict': 'ask' });
  expect(broken).toMatchObject({ status: 2, attributes: { 'error.type': 'guard-failure' } });
});

test("Lakera's score stands beside our own", async () => {
  const breakdown = [{ detector_type: 'prompt_attack', detected: true, result: 'l1_confident' }];
  const lakera = createServer((_, response) => response.end(JSON.stringify({ breakdown })));
  await new Promise((done) => lakera.listen(0, '127.0.0.1', done));
  onTestFinished(() => lakera.close().closeAllConnections());
  const { box, arrived } = await watched({ LAKERA_GUARD_TOKEN: randomBytes(8).toString('hex') });
  box.putUserConfig('governance/guard.yml', `lakera_url: http://127.0.0.1:${lakera.address().port}\n`);
  await box.hookInBackground('post', { tool_name: 'Read', tool_input: { file_path: 'a' }, tool_response: 'Nice day' });
  const [{ attributes }] = await arrived(1);
  expect(attributes).toMatchObject({ 'lakera.score': 0.95, 'external_content.risk': 'high' });
  expect(attributes['rebuff.confidence']).toBe(box.records('events.jsonl').at(-1).local_score);
});

test('the standard variables are honoured', async () => {
  const [trace, parent, token] = [16, 8, 8].map((bytes) => randomBytes(bytes).toString('hex'));
  const { box, collector, arrived } = await watched({
    OTEL_SERVICE_NAME: 'fleet',
    OTEL_RESOURCE_ATTRIBUTES: 'team=shop',
    OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${token}`,
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    TRACEPARENT: `00-${trace}-${parent}-00`,
  });
  box.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT = `${collector.url}/own`;
  box.devops(['boundary', '--source', 'rag'], { input: PROBE });
  expect(await arrived(1)).toMatchObject([
    { traceId: trace, parentSpanId: parent, resource: { 'service.name': 'fleet', team: 'shop' } },
  ]);
  expect(collector.requests).toMatchObject([
    { url: '/own', headers: { authorization: `Bearer ${token}`, 'content-encoding': 'gzip' } },
  ]);
});

test("the user's own file, however it is saved, replaces the environment", async () => {
  const { box, collector } = await watched({ OTEL_SDK_DISABLED: 'true', OTEL_EXPORTER_OTLP_HEADERS: 'from=outside' });
  const own = await startCollector();
  const lines = ['\ufeffOTel:', `  ${ENDPOINT.toLowerCase()}: ${own.url}`, '  OTEL_EXPORTER_OTLP_PROTOCOL: HTTP/JSON'];
  box.putUserConfig('governance/guard.yml', lines.join('\r\n'));
  box.bash('ls');
  await expect.poll(() => own.spans, PATIENCE).toMatchObject([{ name: 'devops.call' }]);
  expect(own.requests[0].headers['content-type']).toBe('application/json');
  expect(own.requests[0].headers.from).toBeUndefined();
  expect(collector.requests).toEqual([]);
});

test.each([
  ['nothing is set', { [ENDPOINT]: undefined }],
  ['the SDK is disabled', { OTEL_SDK_DISABLED: 'TRUE' }],
  ['the exporter is none', { OTEL_TRACES_EXPORTER: 'none' }],
  ['the environment names another machine', { [ENDPOINT]: 'https://otel.example' }, 'another machine'],
  ['the protocol is gRPC', { OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 'other than HTTP'],
  ['the endpoint is no URL', { [ENDPOINT]: 'localhost:4318' }, 'not a URL'],
])('nothing is queued or started when %s', async (_, variables, said) => {
  const { box, queue } = await watched(variables);
  box.readFile('Plain words.');
  expect(box.bash('ls').verdict).toBe('pass');
  expect(existsSync(queue)).toBe(false);
  expect(box.status().ignored).toMatchObject(said ? [{ what: expect.stringContaining(said) }] : []);
});

test('a repository cannot name a collector, even once it is trusted', async () => {
  const { box, collector, queue } = await watched({ [ENDPOINT]: undefined });
  box.put('governance/guard.yml', `otel:\n  ${ENDPOINT}: ${collector.url}\n`);
  box.devops(['trust']);
  box.bash('ls');
  expect(existsSync(queue)).toBe(false);
  expect(box.status().ignored).toMatchObject([{ what: expect.stringContaining('otel') }]);
});

test('hooks answer while the collector does not', async () => {
  const { box, collector } = await watched();
  collector.status = undefined;
  box.poison();
  await expect.poll(() => collector.requests.length, PATIENCE).toBe(1);
  expect(box.write().verdict).toBe('stop');
  expect(sendersOf(box)).toHaveLength(1);
});

test('a refusal is reported, and the same spans are sent again later', async () => {
  const { box, collector, arrived, queue } = await watched();
  collector.status = 401;
  box.bash('ls');
  await expect.poll(() => sendersOf(box), PATIENCE).toEqual([]);
  expect(box.status().ignored).toMatchObject([{ what: expect.stringContaining('HTTP status 401') }]);

  collector.status = 200;
  const minuteAgo = new Date(Date.now() - 60_000);
  for (const name of readdirSync(queue)) utimesSync(join(queue, name), minuteAgo, minuteAgo);
  box.bash('pwd');
  expect((await arrived(2))[0].spanId).toBe(collector.refused[0].spanId);
  expect(box.status().ignored).toEqual([]);
});

test('parallel hooks lose no span, and the sender leaves nothing behind', async () => {
  const { box, arrived, queue } = await watched();
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const call = { tool_name: 'Bash', tool_input: { command: 'ls' } };
  await Promise.all(ids.map((tool_use_id) => box.hookInBackground('pre', { ...call, tool_use_id })));
  await expect.poll(() => sendersOf(box), PATIENCE).toEqual([]);
  expect((await arrived(6)).map(({ attributes }) => attributes['gen_ai.tool.call.id']).sort()).toEqual(ids);
  expect(readdirSync(queue)).toEqual([]);
});

test('spans that the collector rejects with status 200 are reported', async () => {
  const { box, collector, arrived } = await watched();
  // ExportTraceServiceResponse { partial_success { rejected_spans: 1 } }
  collector.reply = Buffer.from([0x0a, 2, 0x08, 1]);
  box.bash('ls');
  await arrived(1);
  await expect.poll(() => sendersOf(box), PATIENCE).toEqual([]);
  expect(box.status().ignored).toMatchObject([{ what: expect.stringContaining('it rejected 1 of 1') }]);
});
