import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { layerReader } from '../../src/config/files.js';
import { thisMachine } from '../../src/guard/machine.js';
import { whileUnchanged } from '../../src/platform/unchanged.js';
import { checkEvents } from '../../src/state/event-check.js';
import { headsOf, logEvent } from '../../src/state/events.js';
import { projectKey, workingKey } from '../../src/state/keys.js';
import { Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

/** Every file looks a minute old, and so is kept. */
function aMinuteLater() {
  const box = new Sandbox();
  useHomeOf(box);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  return { box, store: () => thisMachine().storeOf({ root: box.project, repository: box.project }) };
}

/** The next change falls in another tick of the file system's clock, as it would after a real minute. */
const nextTick = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);

function writeWithOldTime(file, text) {
  nextTick();
  writeFileSync(file, text);
  utimesSync(file, 1000, 1000);
}

test('a file is kept only once a second write could no longer leave the same stamp', () => {
  const stats = statSync(import.meta.filename);
  const [kept, read] = [whileUnchanged(), vi.fn()];
  onTestFinished(() => vi.useRealTimers());
  for (const [age, reads] of [
    [-60_000, 2],
    [2000, 2],
    [3000, 1],
  ]) {
    vi.useFakeTimers({ toFake: ['Date'], now: Math.round(stats.ctimeMs + age) });
    read.mockClear();
    for (const _ of [1, 2]) kept('file', stats, read);
    expect(read).toHaveBeenCalledTimes(reads);
  }
});

test("a layer's edited, added and removed files count at once, though sizes and times stay the same", () => {
  const { box } = aMinuteLater();
  const folder = join(box.project, 'governance/programs.d');
  mkdirSync(folder, { recursive: true });
  const files = () => {
    if (statSync(folder).mtimeMs !== 1_000_000) utimesSync(folder, 1000, 1000);
    return layerReader(box.project)('governance/programs');
  };
  const texts = () => files().map(({ bytes }) => String(bytes));
  writeWithOldTime(join(folder, 'a.yml'), '# 1');
  expect(files()[0]).toBe(files()[0]);
  writeWithOldTime(join(folder, 'a.yml'), '# 2');
  expect(texts()).toEqual(['# 2']);
  writeWithOldTime(join(folder, 'b.yml'), '# 3');
  expect(texts()).toEqual(['# 2', '# 3']);
  writeWithOldTime(join(folder, '../Programs.YAML'), '# 4');
  expect(texts()).toEqual(['# 4', '# 2', '# 3']);
  nextTick();
  rmSync(join(folder, 'a.yml'));
  expect(texts()).toEqual(['# 4', '# 3']);
});

test('a key that is rewritten, rotated by another process, removed or made a link counts at once, even in an open store', () => {
  const { box, store } = aMinuteLater();
  const open = store();
  const key = (epoch = 'one') => workingKey(open, 'envelope', epoch).toString('hex');
  const seen = [key(), key('two'), workingKey(open, 'approval', 'one').toString('hex')];
  expect(key()).toBe(seen[0]);
  const secret = join(box.userState, 'secret');
  for (const change of [
    () => writeWithOldTime(secret, randomBytes(32).toString('hex')),
    () => writeWithOldTime(secret, randomBytes(32).toString('hex')),
    () => box.devops(['rotate-key']),
    () => rmSync(secret),
  ]) {
    change();
    expect(seen).not.toContain(key());
    seen.push(key());
  }
  const file = join(box.state, 'session-key');
  expect(projectKey(open)).toBe(readFileSync(file, 'utf8'));
  renameSync(file, `${file}.moved`);
  symlinkSync(`${file}.moved`, file);
  expect(() => projectKey(open)).toThrow(file);
});

test('a line still gets its head when a parallel hook has taken the one that it names', () => {
  const { store } = aMinuteLater();
  logEvent(store(), 'first');
  const slow = store();
  const append = slow.project.appendLine.bind(slow.project);
  slow.project.appendLine = (name, line) => {
    logEvent(store(), 'parallel');
    append(name, line);
  };
  logEvent(slow, 'slow');
  expect(headsOf(store())).toHaveLength(2);
  logEvent(store(), 'last');
  expect(headsOf(store())).toHaveLength(1);
  expect(checkEvents(store()).faults).toEqual([]);
});
