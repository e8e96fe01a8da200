// otel-tui is the OpenTelemetry Collector, with its OTLP receiver, and a screen as its only exporter. tmux reads that.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PATIENCE } from '../support/resident.js';
import { Sandbox } from '../support/sandbox.js';

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A project whose spans go to a collector of its own, which takes them only with the token. */
async function watched(variables) {
  const program = execFileSync('sh', ['-c', 'command -v otel-tui'], { encoding: 'utf8' }).trim();
  const box = new Sandbox();
  const token = randomBytes(8).toString('hex');
  const [http, grpc] = await freePorts(2);
  const env = { ...box.env, AUTH_TOKEN: token, LANG: 'C.UTF-8' };
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', join(box.project, 'tmux'), '-f', '/dev/null', ...args], { env, encoding: 'utf8' });
  const options = ['--host', '127.0.0.1', '--http', http, '--grpc', grpc, '--disable-internal-metrics'];
  const pid = tmux('new-session', '-dPF', '#{pane_pid}', '-x', '260', '-y', '90', program, ...options);
  onTestFinished(() => {
    // It outlives its terminal. tmux leaves with it.
    process.kill(Number(pid), 'SIGKILL');
    // The sender exits with its queue.
    rmSync(join(box.userState, 'telemetry'), { recursive: true, force: true, maxRetries: 3 });
  });
  const url = `http://127.0.0.1:${http}`;
  await expect.poll(() => fetch(url).then(({ status }) => status), PATIENCE).toBe(401);
  const given = { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${token}` };
  Object.assign(box.env, given, variables);
  const screen = () => tmux('capture-pane', '-p');
  const shows = async (lines) => {
    for (const line of lines) await expect.poll(screen, PATIENCE).toContain(line);
    return screen();
  };
  return { box, shows, press: (key) => tmux('send-keys', key) };
}

test.each([
  ['http/protobuf', 'gzip'],
  ['http/json', 'none'],
])('a real collector reads the spans: %s, compression %s', async (protocol, compression) => {
  const { box, shows, press } = await watched({
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_COMPRESSION: compression,
    OTEL_RESOURCE_ATTRIBUTES: 'team=shop',
  });
  const { score } = box.poison({ tool_use_id: 'call-1' });
  await shows(['devops.content', 'service.name: devops-guard', 'team: shop']);
  press('Enter');
  const content = await shows([
    `rebuff.confidence: ${score}`,
    'external_content.hmac_verified: true',
    'external_content.source: native-tool',
    'external_content.risk: high',
    'gen_ai.tool.name: Read',
    'gen_ai.tool.call.id: call-1',
  ]);
  press('Escape');
  const { claim } = box.bash('git push private-remote');
  await shows(['devops.call']);
  press('Down');
  press('Enter');
  const call = await shows(['devops.verdict: hold', `devops.claim: ${claim}`, 'gen_ai.tool.name: Bash']);
  expect(content + call).not.toMatch(/PWNED|notes\.md|private-remote/);
});

test("a real collector's refusal of a wrong token is reported", async () => {
  const { box } = await watched({ OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Bearer%20wrong' });
  box.bash('ls');
  await expect.poll(() => box.devops(['status']).stdout, PATIENCE).toContain('HTTP status 401');
});
