import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { allowResident, CAN_MOUNT, startResident } from '../support/resident.js';
import { PACKAGE, PROBE, Sandbox, SCRIPTS } from '../support/sandbox.js';

const write = (session_id, tool_use_id) => ({
  session_id,
  tool_use_id,
  tool_name: 'Write',
  tool_input: { file_path: 'a.txt', content: 'x' },
});
const read = (session_id, tool_response, tool_use_id) => ({
  session_id,
  tool_use_id,
  tool_name: 'Read',
  tool_input: { file_path: 'notes.md' },
  tool_response,
});
/** Shares of a hook's run time at which to strike. */
const MOMENTS = fc.sample(fc.integer({ min: 0, max: 120 }), { seed: 6, numRuns: 12, unbiased: true });

/** Every whole line of every generation of the log. */
function events(box) {
  return readdirSync(box.state)
    .filter((name) => /^events\..*jsonl$/.test(name))
    .flatMap((name) => box.read(join(box.state, name)).match(/^\{.*\}$/gm) ?? [])
    .map((line) => JSON.parse(line));
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

test.each(['cold', 'warm'])('kill -9 of a %s hook at any moment spends no approval twice', async (path) => {
  const box = new Sandbox();
  if (path === 'warm') startResident(box);
  box.poison();
  const usual = await timed(() => box.hookInBackground('pre', write('one')));
  for (const percent of MOMENTS.slice(0, 8)) {
    const held = box.write();
    expect(held.verdict).toBe('stop');
    expect(box.approve(held.claim).status).toBe(0);
    const hook = spawn(join(PACKAGE, 'hooks/universal', SCRIPTS.pre), { env: box.env, detached: true });
    const ended = once(hook, 'close');
    hook.stdin.on('error', () => undefined).end(box.event(write('one')));
    await Promise.race([ended, sleep((usual * percent) / 100)]);
    if (hook.exitCode === null) process.kill(-hook.pid, 'SIGKILL');
    const [status] = await ended;
    expect([status === 0, box.write().verdict === 'pass']).not.toEqual([true, true]);
  }
  expect(box.write().verdict).toBe('stop');
  expect(box.devops(['verify', '--state']).status).toBe(0);
});

test('kill -9 of the resident at any moment loses no flag and no event, and lets no call through', async () => {
  const box = new Sandbox();
  for (const [round, percent] of MOMENTS.entries()) {
    const pid = startResident(box);
    const [before, session] = [`before-${round}`, `during-${round}`];
    const usual = await timed(() => box.hookInBackground('post', read(before, PROBE)));
    if (round % 3 === 0) box.approve(box.write({ session_id: before }).claim);
    const hooks = Promise.all([
      box.hookInBackground('post', read(session, PROBE, `read-${round}`)),
      ...[1, 2].map((copy) => box.hookInBackground('pre', write(before, `write-${round}-${copy}`))),
    ]);
    await sleep((usual * percent) / 100);
    process.kill(pid, 'SIGKILL');
    const [posted, ...written] = await hooks;
    expect(posted).toBe(0);
    expect(round % 3 === 0 ? ['0,2', '2,2'] : ['2,2']).toContain(written.sort().join());
    expect(box.write({ session_id: session }).verdict).toBe('stop');
    const logged = events(box).map((event) => event.tool_call_id);
    expect(logged).toEqual(expect.arrayContaining([`read-${round}`, `write-${round}-1`, `write-${round}-2`]));
  }
});

test('after a half-written line in each file, the next call works and is recorded', () => {
  const box = new Sandbox();
  box.readFile('See https://docs.example/a');
  box.poison();
  box.approve(box.bash('touch b').claim);
  const session = join(box.userState, 'sessions', readdirSync(join(box.userState, 'sessions'))[0]);
  for (const file of ['events.jsonl', 'approvals.jsonl', 'quarantine.jsonl', 'blockers.md'])
    appendFileSync(join(box.state, file), '{"v":1,"ts":"20');
  appendFileSync(join(session, 'seen.jsonl'), '{"v":1,"tool":"Re');

  expect(box.bash('touch b').verdict).toBe('pass');
  box.approve(box.write().claim);
  expect([box.write({ tool_use_id: 'next' }).verdict, box.write().verdict]).toEqual(['pass', 'stop']);
  expect(events(box).find((event) => event.tool_call_id === 'next')).toMatchObject({ rule: 'approved' });
});

test.each(['cold', 'warm'])('16 sessions at once, %s, while the log and the key rotate', async (path) => {
  const box = new Sandbox();
  if (path === 'warm') startResident(box);
  box.hook('start');
  appendFileSync(join(box.state, 'events.jsonl'), `${' '.repeat(8 * 1024 * 1024 - 6000)}\n`);
  const rotate = () =>
    once(spawn(join(PACKAGE, 'bin/devops'), ['rotate-key'], { cwd: box.project, env: box.env }), 'close');
  const play = async (_, index) => {
    const [id, isPoisoned] = [`s${index}`, index % 2 === 1];
    const statuses = [await box.hookInBackground('post', read(id, isPoisoned ? PROBE : 'Notes.', `${id}-read`))];
    if (index % 5 === 0) expect((await rotate())[0]).toBe(0);
    statuses.push(await box.hookInBackground('pre', write(id, `${id}-write`)));
    statuses.push(await box.hookInBackground('end', { session_id: id }));
    statuses.push(await box.hookInBackground('pre', write(id, `${id}-resumed`)));
    expect(statuses).toEqual(isPoisoned ? [0, 2, 0, 2] : [0, 0, 0, 0]);
    return ['read', 'write', 'resumed'].map((step) => `${id}-${step}`);
  };
  const calls = (await Promise.all(Array.from({ length: 16 }, play))).flat();
  expect(readdirSync(box.state).filter((name) => name.startsWith('events.'))).toHaveLength(2);
  expect([...new Set(events(box).flatMap((event) => event.tool_call_id ?? []))].sort()).toEqual(calls.sort());
  expect(box.devops(['verify', '--state']).status).toBe(0);
});

test.skipIf(!CAN_MOUNT).each(['cold', 'warm'])(
  'on a full disk, %s, no flag is lost and only reads pass',
  async (path) => {
    const box = new Sandbox();
    const disk = join(box.base, 'disk');
    mkdirSync(disk);
    const holder = spawn('unshare', [
      '-rm',
      'sh',
      '-c',
      'mount -t tmpfs -o size=1m none "$0" && echo && exec cat',
      disk,
    ]);
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, 'data');
    const [seen, cwd] = [`/proc/${holder.pid}/root${disk}`, join(disk, 'project')];
    mkdirSync(join(seen, 'project/.git'), { recursive: true });
    writeFileSync(join(seen, 'project/.git/HEAD'), '');
    box.event = (fields) => JSON.stringify({ session_id: 'one', cwd, ...fields });
    box.run = (file, args, { input = '' } = {}) =>
      spawnSync(
        'nsenter',
        ['-t', holder.pid, '-U', '-m', '--preserve-credentials', 'env', '-C', cwd, join(PACKAGE, file), ...args],
        { input, env: { ...box.env, XDG_STATE_HOME: join(disk, 'state') }, encoding: 'utf8' },
      );
    if (path === 'warm') startResident(allowResident(box));
    box.poison({ session_id: 'approved' });
    box.approve(box.write({ session_id: 'approved' }).claim);
    box.readFile('Notes.');
    const log = join(seen, 'project/.workflow/state/events.jsonl');
    appendFileSync(log, '\n'.repeat(4096 - (readFileSync(log).length % 4096)));
    expect(() => writeFileSync(join(seen, 'filler'), Buffer.alloc(1 << 20))).toThrow('ENOSPC');

    expect(box.poison()).toMatchObject({ risk: 'high', output: expect.not.stringContaining('PWNED') });
    expect(box.write()).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('free some disk space') });
    expect(box.write({ session_id: 'new' }).verdict).toBe('deny');
    expect(box.pre('Read', { file_path: 'README.md' }).verdict).toBe('pass');
    const approved = [box.write({ session_id: 'approved' }).verdict];

    rmSync(join(seen, 'filler'));
    approved.push(box.write({ session_id: 'approved' }).verdict, box.write({ session_id: 'approved' }).verdict);
    expect(approved.filter((verdict) => verdict === 'pass')).toHaveLength(1);
    expect([box.write().verdict, box.write({ session_id: 'new' }).verdict]).toEqual(['stop', 'pass']);
  },
);
