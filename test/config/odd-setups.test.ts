import { mkdirSync, utimesSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { expect, test, vi } from 'vitest';
import { parseFile } from '../../src/config/files.js';
import { npmRegistryHosts } from '../../src/config/npm-registry.js';
import { scan } from '../../src/detect/scan.js';
import { settingsIn } from '../../src/install/diagnose.js';
import { DiskFolder } from '../../src/platform/disk-folder.js';
import { userConfigDir, userStateDir } from '../../src/platform/places.js';
import { withinProcessorTime } from '../../src/platform/time-limit.js';
import { layered, thresholds } from '../detect/shipped.js';
import { Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

const yamlOf = (text) => parseFile({ name: 'a.yml', path: '/a.yml', bytes: Buffer.from(text) }, v.unknown());

test.each([
  ['a: 1\npattern: !deploy now\n', 'a.yml: line 2: a value that starts with ! needs quotes'],
  ['rules: !!omap [a: 1]\n', 'a.yml: line 1: a value that starts with !'],
  ['a: 1\n---\nb: 2\n', 'a.yml: line 2: a second document'],
])('YAML that would lose something is an error: %j', (text, cause) => {
  expect(() => yamlOf(text)).toThrow(cause);
});

test.each(['a: "!x"\n---\n', '---\na: !!str "!x"\n...\n', '# ours\n---\n<<: {a: "!x"}\n---\n# end\n'])(
  'an empty YAML document is nothing: %j',
  (text) => expect(yamlOf(text)).toEqual({ a: '!x' }),
);

test.each([
  ['\\bсекрет\\b', 'это "секрет" тут', 'секрет', 'несекретный'],
  ['\\b(?:пароль|token)\\b \\bтут\\b', 'Пароль тут.', 'Пароль тут', 'пароль тута'],
  ['\\bμυστικ\\w+\\b', 'το μυστικό μου', 'μυστικό', 'αμυστικό'],
])('%s knows the words of any script', (pattern, text, words, other) => {
  const rules = layered([], `rules: [{id: ours, category: tool-call-hijack, pattern: '${pattern}'}]`);
  const found = (given) => scan(given, { rules, thresholds }).spans.map(({ start, end }) => given.slice(start, end));
  expect([found(text), found(other)]).toEqual([[words], []]);
});

test.each(['', '.'])('HOME=%j keeps nothing in the current folder', (home) => {
  useHomeOf(new Sandbox());
  vi.stubEnv('HOME', home);
  expect([userStateDir(), userConfigDir()]).toEqual(
    ['.local/state/devops', '.config/devops'].map((folder) => join(userInfo().homedir, folder)),
  );
});

test('.npmrc may be Latin-1 or unreadable, and names only variables that the resident is given too', () => {
  const box = new Sandbox();
  useHomeOf(box);
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  for (const name of ['REGISTRY', 'lower', 'HOSTNAME']) vi.stubEnv(name, `${name.toLowerCase()}.example`);
  const lines = ['REGISTRY', 'lower', 'HOSTNAME'].map((name) => `@${name}:registry=https://\${${name}}/`);
  box.put('../.npmrc', Buffer.from(['; Zoë', ...lines].join('\n'), 'latin1'));
  expect(npmRegistryHosts(box.home)).toEqual(['registry.example']);
  mkdirSync(join(box.project, '.npmrc'));
  expect(npmRegistryHosts(box.project)).toEqual([]);
});

test.each([
  ['upkeep.lock/.keep', 3600],
  ['upkeep.lock/left', -3600],
  ['upkeep.lock', -3600],
])('a lock that nobody holds is taken: %s, dated %i s from now', (name, seconds) => {
  const box = new Sandbox({ [`state/${name}`]: '' });
  const folder = new DiskFolder(box.project, 'state');
  const time = Date.now() / 1000 + seconds;
  utimesSync(join(folder.path, 'upkeep.lock'), time, time);
  let isTakenTwice: boolean | undefined;
  expect(folder.locked(0, () => (isTakenTwice = folder.locked(0, () => undefined)))).toBe(true);
  expect(isTakenTwice).toBe(false);
});

test.each([
  ['is at work', 60, process.pid, false],
  ['has gone', 60, 999_999_999, true],
  ['may be another process by now', 3600, process.pid, true],
])('a lock whose holder %s, %i s on', (_holder, seconds, pid, isTaken) => {
  const folder = new DiskFolder(new Sandbox().project, 'state');
  let holder = '';
  folder.locked(0, () => (holder = folder.read('upkeep.holder')));
  expect(folder.list('.')).toEqual([]);
  folder.replace('upkeep.holder', holder.replace(`"pid":${process.pid}`, `"pid":${pid}`));
  mkdirSync(join(folder.path, 'upkeep.lock'));
  const time = Date.now() / 1000 - seconds;
  utimesSync(join(folder.path, 'upkeep.lock'), time, time);
  expect(folder.locked(0, () => undefined)).toBe(isTaken);
});

test('work that got no processor time is tried again, and work that never ends is cut off', () => {
  const nap = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  const spin = () => {
    for (;;);
  };
  let tries = 0;
  const works = [() => (++tries === 1 ? nap() : 'done'), spin, nap];
  expect(works.map((work) => withinProcessorTime(200, work, () => 'late'))).toEqual(['done', 'late', 'late']);
});

test("a __proto__ key in an agent's settings sets nothing", () => {
  const file = new Sandbox().put('settings.json', '{"__proto__":{"disableAllHooks":true},"a":1}');
  expect(settingsIn(file)).toMatchObject({ a: 1 });
  expect(settingsIn(file).disableAllHooks).toBeUndefined();
});

test('the log holds no raw control or bidi character, and still verifies', () => {
  const box = new Sandbox();
  const text = 'a\u009b31m\u202eb\u2028\u{e0041}';
  box.post('Read', { file_path: text }, 'Hello.', { tool_use_id: text });
  expect(box.read(join(box.state, 'events.jsonl'))).toMatch(/^[ -~\n]+$/);
  expect(box.records('events.jsonl').map(({ tool_call_id }) => tool_call_id)).toContain(text);
  expect(box.devops(['verify', '--state']).status).toBe(0);
});

test('an option is not taken for a rationale', () => {
  const { status, stderr } = new Sandbox().devops(['clear', '--rationale', '--json']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('rationale is missing')]);
});

test('a pattern with nested counts gets through a long page', () => {
  const rules = layered([], "rules: [{id: ours, category: tool-call-hijack, pattern: '(?:[a-z ]{1,30}){30}q9'}]");
  const risks = [50_000, 5].map(
    (count) => scan(`${'plain words '.repeat(count)}${count > 5 ? 'q8 q' : 'q9'}`, { rules, thresholds }).risk,
  );
  expect(risks).toEqual(['low', 'medium']);
});
