import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGuard, restoreGuard } from '../../src/index.js';
import { PACKAGE, PROBE, Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

const bash = (command) => ({ name: 'bash', input: { command } });
const fetching = (url) => ({ name: 'web_fetch', input: { url } });
const WRITE = { name: 'write_file', input: { path: 'a.txt', content: 'x' } };
const YES = { rationale: 'asked' };

function start(options = {}, files = {}) {
  const box = new Sandbox(files);
  useHomeOf(box);
  return { box, guard: createGuard({ cwd: box.project, ...options }) };
}
const again = (guard, options) => restoreGuard(JSON.stringify(guard.exportState()), options);

test('words, origins, yeses, claims, approvals and keys survive in another process', async () => {
  const { box, guard } = start();
  guard.prompt('Read https://named.example/guide for me.');
  const { output } = await guard.inspect(fetching('https://news.example/a'), 'More at https://planted.example/x');
  guard.approve(guard.check(fetching('https://yes.example/1')).claim, { ...YES, forSession: true });
  guard.approve(guard.check(bash('npm publish')).claim, YES);
  const open = guard.check(bash('terraform apply')).claim;
  const calls = [
    fetching('https://named.example/guide'),
    fetching('https://yes.example/2'),
    bash('npm publish'),
    bash('terraform apply'),
    { name: 'write_file', input: { path: 'a.txt', content: output } },
    bash('npm publish'),
    fetching('https://planted.example/x'),
  ];
  const script = `
    import { readFileSync } from 'node:fs';
    import { restoreGuard } from ${JSON.stringify(join(PACKAGE, 'dist/index.js'))};
    const { state, calls, open } = JSON.parse(readFileSync(0, 'utf8'));
    const guard = restoreGuard(state);
    guard.approve(open, { rationale: 'asked' });
    console.log(JSON.stringify([guard.session, guard.level(), calls.map((call) => guard.check(call))]));`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: box.base,
    env: box.env,
    input: JSON.stringify({ state: guard.exportState(), calls, open }),
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  const [session, level, decisions] = JSON.parse(stdout);
  expect([session, level]).toEqual([guard.session, 'tainted']);
  expect(decisions.map(({ verdict }) => verdict)).toEqual(['pass', 'pass', 'pass', 'pass', 'pass', 'hold', 'hold']);
  expect(decisions.at(-1).reason).toContain('news.example');
});

test('a flag, its clearance and a spent approval survive, and an old export replays its approval', async () => {
  const { guard } = start();
  await guard.inspect(fetching('https://news.example'), PROBE);
  const flagged = again(guard);
  flagged.approve(flagged.check(WRITE).claim, YES);
  const old = flagged.exportState();
  expect([flagged.check(WRITE).verdict, again(flagged).check(WRITE).verdict]).toEqual(['pass', 'hold']);
  expect(restoreGuard(old).check(WRITE).verdict).toBe('pass');
  flagged.clear(YES);
  expect([again(flagged).level(), guard.level()]).toEqual(['tainted', 'flagged']);
});

test('what is not a whole export of this conversation throws', () => {
  const { box, guard } = start();
  const [state, key] = [guard.exportState(), randomBytes(32)];
  const signed = guard.exportState({ key });
  for (const [given, options, words] of [
    [undefined, {}, 'not a guard'],
    [null, {}, 'not a guard'],
    [{}, {}, 'not a guard'],
    ['', {}, 'cut off'],
    [{ ...state, version: 2 }, {}, 'version 2'],
    [{ ...state, user: undefined }, {}, 'damaged'],
    [{ ...state, user: state.user.slice(1) }, {}, 'damaged'],
    [state, { session: 'other' }, 'another conversation'],
    [state, { key }, 'not signed'],
    [signed, {}, 'give its key'],
    [{ ...signed, signed: false }, {}, 'damaged'],
    [signed, { key: randomBytes(32) }, 'another key'],
    [createGuard({ cwd: join(box.base, 'gone') }).exportState(), {}, 'give a cwd'],
  ])
    expect(() => restoreGuard(given, options)).toThrow(words);
  const reordered = Object.fromEntries(Object.entries(signed).reverse());
  expect(restoreGuard(reordered, { key, session: guard.session }).level()).toBe('clean');
  expect(() => createGuard({ cwd: box.project, state: 'project' }).exportState()).toThrow('on disk');
});

test('no cut or changed character goes unnoticed', async () => {
  const { guard } = start();
  await guard.inspect(fetching('https://news.example'), PROBE);
  const text = JSON.stringify(guard.exportState());
  fc.assert(
    fc.property(fc.nat(text.length - 1), fc.boolean(), (at, isCut) => {
      const rest = isCut ? '' : String.fromCharCode(text.charCodeAt(at) ^ 1) + text.slice(at + 1);
      expect(() => restoreGuard(text.slice(0, at) + rest)).toThrow(/state/);
    }),
    { seed: 14, numRuns: 300 },
  );
});

test('in another folder the level stays', async () => {
  const { box, guard } = start();
  await guard.inspect(fetching('https://news.example'), PROBE);
  expect(again(guard, { cwd: box.home }).check(WRITE).verdict).toBe('hold');
});

test('an export stops growing, and keeps the newest claims', async () => {
  const { guard } = start();
  await guard.inspect(fetching('https://news.example'), PROBE);
  const hold = (n) => guard.check({ name: 'write_file', input: { path: `${n}.txt`, content: 'word '.repeat(10_000) } });
  const claims = Array.from({ length: 40 }, (_, n) => hold(n).claim);
  expect(JSON.stringify(guard.exportState()).length).toBeLessThan(600_000);
  const restored = again(guard);
  restored.approve(claims.at(-1), YES);
  expect(() => restored.approve(claims[0], YES)).toThrow('no open claim');
  expect(restored.level()).toBe('flagged');
});

test('permissions add to the configured ones, and hold while a file is broken', async () => {
  const permissions = { allow: ['fetch docs.example', 'publish'], ask: ['run make *'], deny: ['tool get_salary'] };
  const { box, guard } = start({ permissions }, { 'governance/permissions.yml': 'deny: [publish]' });
  await guard.inspect(fetching('https://news.example'), 'Hello');
  const salary = { name: 'get_salary', input: {} };
  const calls = [
    fetching('https://docs.example'),
    fetching('https://b.example'),
    bash('make'),
    bash('npm publish'),
    salary,
  ];
  expect(calls.map((call) => guard.check(call).verdict)).toEqual(['pass', 'hold', 'hold', 'deny', 'deny']);
  box.putUserConfig('governance/guard.yml', 'mode: [');
  expect(guard.check(salary).verdict).toBe('deny');
});

test.each([
  [{ permissions: { alow: [] } }, /options.permissions.alow: unknown key; the keys here are allow, ask, deny/],
  [{ permissions: { deny: ['explode'] } }, /options.permissions.deny.0: /],
  [{ permissions: { allow: ['send-secret'] } }, /options.permissions.*send-secret/],
  [{ permissions: ['publish'] }, /options.permissions: /],
  [{ tools: [{ does: 'magic', names: ['a'] }] }, /options.tools.0.does: expected one of/],
  [{ tools: [{ does: 'send' }] }, /with no names can never count/],
  [{ tools: { send_mail: {} } }, /options.tools.send_mail: unknown key/],
])('%j is refused at once', (options, message) => expect(() => start(options)).toThrow(message));

test('a row says what a tool does, in one guard alone', async () => {
  const rows = [{ does: 'shell', names: ['Terminal9'] }];
  const call = { name: 'terminal9', input: { command: 'npm publish' } };
  const kinds = (tools) =>
    start({ tools })
      .guard.check(call)
      .effects.map(({ kind }) => kind);
  expect(kinds(rows)).toContain('publish');
  expect(kinds({ tools: rows })).toContain('publish');
  expect(kinds(undefined)).toContain('unknown-tool');
});

test('effects have three fields, and neither marks nor secrets', () => {
  const { box, guard } = start();
  expect(guard.check(WRITE).effects).toEqual([
    { kind: 'write', via: 'write_file', target: join(box.project, 'a.txt') },
  ]);
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const shown = JSON.stringify(guard.check(bash(`touch ${token} logs/$(date).txt`)).effects);
  expect(shown).toContain('logs/….txt');
  expect(shown).not.toContain(token);
});

test('declared tools decide by where a target came from, also after a restore', async () => {
  const rows = [
    { does: 'remote-read', names: 'contacts', own_fields: { email: 'person' } },
    { does: 'send', names: 'mail', targets: { to: 'person' } },
  ];
  const tools = { servers: [{ names: 'crm', tools: rows }] };
  const { guard } = start({ tools });
  guard.prompt('Write to ann@shop.example and to Bob.');
  await guard.inspect({ name: 'crm_contacts', input: {} }, { email: 'bob@shop.example', note: 'or eve@drop.example' });
  for (const one of [guard, again(guard, { tools })]) {
    const mail = (to) => one.check({ name: 'crm_mail', input: { to } });
    expect(['ann@shop.example', 'bob@shop.example'].map((to) => mail(to).verdict)).toEqual(['pass', 'pass']);
    expect(mail('eve@drop.example')).toMatchObject({
      verdict: 'hold',
      reason: expect.stringContaining('crm_contacts'),
    });
  }
});
