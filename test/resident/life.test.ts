import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  allowResident,
  copyOfPackage,
  endpointOf,
  isRunning,
  PATIENCE,
  residentPid,
  startResident,
} from '../support/resident.js';
import { PACKAGE, Sandbox, SCRIPTS } from '../support/sandbox.js';

const WRITE = { tool_name: 'Write', tool_input: { file_path: 'a.txt', content: 'a private word' } };

async function tell(port, ...messages) {
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  let heard = '';
  socket.on('data', (chunk) => {
    heard += chunk;
    if (messages.length > 0) socket.write(messages.shift());
    else socket.end();
  });
  socket.write(messages.shift());
  await new Promise((done) => socket.on('close', done));
  return heard;
}

test('the first hook starts a resident, unless it is switched off; stop and uninstall end it', async () => {
  const box = new Sandbox();
  box.write();
  expect(box.devops(['resident', 'status']).status).toBe(1);
  allowResident(box);
  await Promise.all(Array.from({ length: 4 }, () => box.hookInBackground('pre', WRITE)));
  await expect.poll(() => residentPid(box), PATIENCE).not.toBeNull();
  const first = residentPid(box);
  expect(startResident(box)).toBe(first);
  expect(box.devops(['resident', 'stop']).stdout).toContain('has stopped');
  const second = startResident(box);
  box.devops(['uninstall']);
  await expect.poll(() => [first, second].some(isRunning), PATIENCE).toBe(false);
});

test('it leaves when no hook comes, however often it is asked after', async () => {
  const box = new Sandbox();
  const pid = startResident(box, '--idle', '3');
  const { port, hello } = endpointOf(box);
  await expect.poll(() => tell(port, `${hello} 0\n`), { ...PATIENCE, interval: 300 }).toBe('');
  await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
  expect(box.write().verdict).toBe('pass');
});

test('a hook that cannot use the running resident does not start another each time', () => {
  const box = new Sandbox();
  const pid = startResident(box);
  const marker = endpointOf(box).file.replace(/endpoint$/, 'starting');
  writeFileSync(marker, '');
  utimesSync(marker, Date.now() / 1000 - 5, Date.now() / 1000 - 5);
  spawnSync(process.execPath, [join(PACKAGE, 'dist/resident.cjs'), '1'], { env: box.env });
  expect([residentPid(box), existsSync(marker)]).toEqual([pid, true]);
});

test('a hook in a folder that the resident cannot enter runs cold, and the resident stays', () => {
  const box = new Sandbox();
  const pid = startResident(box);
  box.poison();
  const script = 'mkdir $\'caf\\351\' && cd caf* && exec "$0"';
  const hook = spawnSync('bash', ['-c', script, join(PACKAGE, 'hooks/universal', SCRIPTS.pre)], {
    cwd: box.project,
    env: box.env,
    input: box.event(WRITE),
    encoding: 'utf8',
  });
  expect(hook.stderr).toContain('devops approve');
  expect(residentPid(box)).toBe(pid);
});

test('stop signals no process, since a number in the endpoint file may mean another one here', async () => {
  const box = new Sandbox();
  startResident(box);
  const bystander = spawn('cat');
  onTestFinished(() => void bystander.kill());
  const { file, text, pid } = endpointOf(box);
  writeFileSync(`${file}.new`, text.replace(`1 ${pid} `, `1 ${bystander.pid} `));
  renameSync(`${file}.new`, file);
  expect(box.devops(['resident', 'stop']).stdout).toContain('has stopped');
  await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
  expect(isRunning(bystander.pid)).toBe(true);
});

test('each install has its own, which leaves when its package changes', async () => {
  const box = new Sandbox();
  const ours = startResident(box);
  const copy = copyOfPackage(box);
  const resident = (...args) => spawnSync(join(copy, 'bin/devops'), ['resident', ...args], { env: box.env });
  onTestFinished(() => void resident('stop'));
  const { pid } = JSON.parse(resident('start', '--json').stdout);
  expect(pid).not.toBe(ours);
  appendFileSync(join(copy, 'dist/resident.cjs'), '\n');
  await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
  expect(isRunning(ours)).toBe(true);
});

test('only someone who can read the endpoint file is answered, and only about hook events', async () => {
  const box = new Sandbox();
  startResident(box);
  const { file, port, hello, proof } = endpointOf(box);
  expect(statSync(file).mode & 0o077).toBe(0);
  const request = (hook) => [hook, '', '', box.project, `HOME=${box.home}`, '', box.event(WRITE), ''].join('\0');
  for (const greeting of [`${'0'.repeat(32)} 0\n`, `${proof} 0\n`, 'GET / HTTP/1.1\r\n\r\n', request('pre-tool')])
    expect(await tell(port, greeting)).toBe('');
  expect(await tell(port, `${hello} 0\n`, request('approve'))).toBe(`${proof}\n.`);
  expect(await tell(port, `${hello} 0\n`, request('pre-tool'))).toBe(`${proof}\n. 0 0 0\n`);
});

test('whoever holds the port of a stale endpoint learns no event and decides nothing', async () => {
  const box = new Sandbox();
  box.poison();
  startResident(box);
  const { file, text, port, pid } = endpointOf(box);
  box.devops(['resident', 'stop']);
  let heard = '';
  const impostor = createServer((socket) => {
    socket.on('error', () => undefined).on('data', (chunk) => (heard += chunk));
    socket.write('a guess\n. 0 0 0\n');
  });
  await once(impostor.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void impostor.close());
  writeFileSync(file, text.replace(`${pid} ${port}`, `${process.pid} ${impostor.address().port}`));
  expect(await box.hookInBackground('pre', WRITE)).toBe(2);
  expect(heard).toMatch(/^\w+ \d+\n/);
  expect(heard).not.toContain('private');
});

test.each(['', '1 1 1\n', '\0\0\0', '1 $(touch pwned) 1 a b\n'])(
  'a damaged endpoint file is replaced: %#',
  async (text) => {
    const box = new Sandbox();
    box.poison();
    const pid = startResident(box);
    writeFileSync(endpointOf(box).file, text);
    expect(box.write().verdict).toBe('stop');
    await expect.poll(() => residentPid(box), PATIENCE).not.toBeNull();
    await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
  },
);

test('a resident that is stuck holds up no answer', () => {
  const box = new Sandbox();
  const pid = startResident(box);
  box.poison();
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => void process.kill(pid, 'SIGCONT'));
  expect(box.write().verdict).toBe('stop');
  expect(box.write({ session_id: 'two' }).verdict).toBe('pass');
});

test('an event that outlasts its turn is decided cold, and the resident makes way', async () => {
  const box = new Sandbox({ 'src/a.ts': '' });
  const pid = startResident(box);
  box.poison();
  const git = box.put('../slow/git', '#!/bin/sh\nmkdir "$HOME/slept" && sleep 2.5\n');
  chmodSync(git, 0o755);
  box.env.PATH = `${dirname(git)}:${box.env.PATH}`;
  expect(box.bash('rm -r src').verdict).toBe('stop');
  await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
});

test('a hook whose input never ends is refused, and other sessions are served meanwhile', async () => {
  const box = new Sandbox();
  startResident(box);
  const open = spawn(join(PACKAGE, 'hooks/universal', SCRIPTS.pre), { env: box.env });
  onTestFinished(() => void open.kill('SIGKILL'));
  open.stdin.write('{"tool_name"');
  const ended = once(open, 'exit');
  expect(await box.hookInBackground('pre', { ...WRITE, session_id: 'two' })).toBe(0);
  expect(open.exitCode).toBeNull();
  expect((await ended)[0]).toBe(2);
});
