import { spawn, spawnSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { portHints } from '../../src/confine/port-hint.js';
import { PACKAGE, Sandbox } from '../support/sandbox.js';

const APART = '--dev-bind / / --unshare-user --unshare-net --unshare-pid --proc /proc --die-with-parent'.split(' ');
const canConfine = spawnSync('bwrap', [...APART, 'socat', '-V']).status === 0;
const CONFINEMENT = 'governance/confinement.yml';
const soon = (check) => vi.waitFor(check, { timeout: 15_000 });
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** A wired project, whose stand-in for Claude Code prints its settings and waits. */
function project() {
  const box = new Sandbox();
  const script = '#!/bin/sh\nif [ "$1" = --version ]; then echo 9.0.0; exit; fi\ncat "$2"; echo; exec cat\n';
  chmodSync(box.put('../bin/claude', script), 0o755);
  box.env.PATH = `${join(box.home, 'bin')}:${box.env.PATH}`;
  box.devops(['init', '--agent', 'claude']);
  return box;
}

async function exchange(host, port, bytes = 'hello') {
  return buffer(connect({ host, port }).end(bytes));
}

test.each([
  ["curl: (7) Failed to connect to localhost port 5175 after 0 ms: Couldn't connect to server", 1],
  ['Error: connect ECONNREFUSED ::1:5175', 1],
  ['Error 111 connecting to localhost:5175. Connection refused.', 1],
  ['dial tcp [::1]:5175: connect: connection refused', 1],
  ['net::ERR_CONNECTION_REFUSED at http://localhost:5175/', 1],
  ['Error: connect ECONNREFUSED 127.0.0.1:5173', 0],
  ['Failed to connect to db.shop.example port 5175', 0],
  ['Local: http://localhost:5175/', 0],
])('only an undeclared port that refused gets advice: %s', (output, count) => {
  const hints = portHints(output, { declared: [5173], atStart: [], now: () => [] }, String);
  expect(hints).toEqual(Array(count).fill(expect.stringContaining('ports: [5175]')));
});

test.each([
  ['undeclared', [], [], 1],
  ['declared in vain', [6379], [6379], 1],
  ['declared, and opened by our hub since', [6379], [], 0],
])('a service of the machine is told from a dev server: %s', (_, declared, atStart, count) => {
  const output = 'Could not connect to Redis at 127.0.0.1:6379: Connection refused';
  const hints = portHints(output, { declared, atStart, now: () => [6379] }, String);
  expect(hints).toEqual(Array(count).fill(expect.stringContaining('hosts: ["127.0.0.1:6379"]')));
});

test('a repository declares ports only once it is trusted, and a port must be one', () => {
  const box = project();
  const plan = () => box.devops(['run', '--dry-run', 'claude']);
  box.putUserConfig(CONFINEMENT, 'ports: "8000"\n');
  box.put(CONFINEMENT, 'ports: [5173]\n');
  const { stdout, stderr } = plan();
  expect(JSON.parse(stdout).settings.env.DEVOPS_PORTS).toBe('8000');
  expect(stderr).toMatch(/ports: 5173 .* is ignored.*devops trust/);
  box.putUserConfig(CONFINEMENT, 'ports: [3128]\n');
  expect(plan().stderr).toMatch(/confinement\.yml.*proxy has this port/s);
});

test.skipIf(!canConfine)("a command's server is shared, the machine's is not, and a kill closes the port", async () => {
  const machines = createServer((socket) => socket.resume().end('machine'));
  onTestFinished(() => void machines.close());
  await once(machines.listen(0, '127.0.0.1'), 'listening');
  const { port } = machines.address();
  const box = project();
  box.putUserConfig(CONFINEMENT, `ports: [${port}]\n`);
  const start = (program, args, env = {}) => {
    const child = spawn(program, args, { cwd: box.project, env: { ...box.env, ...env } });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
  const run = start(join(PACKAGE, 'bin/devops'), ['run', 'claude']);
  const { env } = JSON.parse((await once(createInterface({ input: run.stdout }), 'line'))[0]);
  const shell = (line) => ['sh', '-c', `. "$CLAUDE_ENV_FILE"; ${line}`];
  const command = (line) => start('bwrap', [...APART, ...shell(line)], { ...env, SANDBOX_RUNTIME: '1' });
  const output = async (child) => String(await Promise.all([buffer(child.stdout), buffer(child.stderr)]));
  const visit = () => output(command(`echo hello | socat -t 9 - TCP:127.0.0.1:${port}`));
  const serve = (program) => command(`socat -t 9 TCP-LISTEN:${port},bind=127.0.0.1,fork EXEC:${program}`);

  expect(await visit()).toContain('Connection refused');
  expect(await output(start('env', shell('echo "[$npm_config_cache]"'), env))).toContain('[]');
  const first = serve('cat');
  await soon(() => expect(box.read('.workflow/state/events.jsonl')).toContain('port-taken'));
  expect(await visit()).toMatch(/^hello\n.*another program on this machine holds port/s);
  expect(String(await exchange('127.0.0.1', port))).toBe('machine');
  await expect(exchange('::1', port)).rejects.toThrow();

  machines.close();
  await soon(async () => expect(String(await exchange('127.0.0.1', port))).toBe('hello'));
  await expect(exchange('127.0.0.2', port)).rejects.toThrow('ECONNREFUSED');
  const large = [1, 2, 3, 4].map(() => randomBytes(1 << 20));
  const echoed = await Promise.all(large.map((bytes) => exchange('127.0.0.1', port, bytes)));
  expect(echoed.map(digest)).toEqual(large.map(digest));

  first.kill('SIGKILL');
  await soon(() => expect(exchange('127.0.0.1', port)).rejects.toThrow('ECONNREFUSED'));
  serve('sha256sum');
  await soon(async () => expect(String(await exchange('127.0.0.1', port))).toContain(digest('hello')));

  run.kill('SIGKILL');
  await once(run, 'exit');
  await expect(exchange('127.0.0.1', port)).rejects.toThrow('ECONNREFUSED');
  expect(await output(command('echo goes on'))).toBe('goes on\n,');
  run.stdin.end();
  await soon(() => {
    box.devops(['run', 'claude'], { input: '' });
    expect(existsSync(env.DEVOPS_SCRATCH)).toBe(false);
  });
});
