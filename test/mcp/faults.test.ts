import { spawnSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { proxy, textOf } from '../support/mcp.js';
import { Sandbox } from '../support/sandbox.js';

/** A process that nobody has reaped yet has ended too. */
const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
const allGone = (pids) =>
  vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), { timeout: 30_000, interval: 200 });

test('a server that dies or floods gives a clear error, and leaves no process', async () => {
  const cases = [
    [{ exit: 3 }, 'the server notes exited with status 3'],
    [{ flood: { text: 'x', times: 33 * 1024 * 1024 } }, 'over 32 MB'],
    [{ flood: { text: 'junk\n', times: 10_001 } }, 'lines of junk'],
  ];
  const play = async ([script, cause]) => {
    const client = proxy(new Sandbox(), { ...script, isStubborn: true });
    expect(textOf(await client.call('get_note'))).toContain(cause);
    expect([await client.status(), client.stderr]).toEqual([2, expect.stringContaining(cause)]);
    await allGone(client.pids());
  };
  await Promise.all(cases.map(play));
});

test('a server that will not go is ended, however the client leaves', async () => {
  const play = async (leave) => {
    const client = proxy(new Sandbox(), { isStubborn: true });
    await client.greet();
    expect(client.pids().filter(isAlive)).toHaveLength(2);
    leave(client.child);
    await allGone([...client.pids(), client.child.pid]);
  };
  await Promise.all(
    [(child) => child.stdin.end(), (child) => child.kill(), (child) => child.kill('SIGKILL')].map(play),
  );
});

test('a request that is never answered gets an error, and is cancelled', async () => {
  const client = proxy(new Sandbox(), { lines: { 'x/slow': [] } }, { flags: ['--timeout', '0.2'] });
  expect(textOf(await client.ask('x/slow'))).toContain('did not answer within 0.2 seconds');
  await vi.waitFor(() => expect(client.heard()).toContain('notifications/cancelled'), { timeout: 30_000 });
});

test('misuse and a missing program are named on stderr alone', () => {
  const box = new Sandbox();
  for (const [args, cause] of [
    [[], 'exactly one server'],
    [['--', 'no-such-server'], 'could not be started (ENOENT)'],
    [['--url', 'https://mcp.tracker.example', '--header-env', 'X-Key=UNSET'], 'UNSET'],
  ]) {
    const input = '{"id":1,"method":"ping"}\n';
    const { status, stdout, stderr } = box.devops(['mcp', ...args], { input });
    expect([status, stderr, stdout]).toEqual([
      2,
      expect.stringContaining(cause),
      expect.stringMatching(/^(?:\{.*\}\n)?$/),
    ]);
  }
});
