import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { thisMachine } from '../../src/guard/machine.js';
import { parseRule } from '../../src/policy/rule.js';
import { recordClearance } from '../../src/state/marks.js';
import { addPermissions, permissionsFolder, storedPermissions } from '../../src/state/permissions.js';
import { Session } from '../../src/state/session.js';
import { Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

/** Each `store()` is what one call of a warm process opens. */
function warmProcess() {
  const box = new Sandbox();
  useHomeOf(box);
  return { box, store: () => thisMachine().storeOf({ root: box.project, repository: box.project }) };
}

/** A session whose folders are old enough for their listings to be kept. */
function withFindings(count) {
  const { box, store } = warmProcess();
  const marks = () => new Session(store(), 's').marks;
  const digests = Array.from({ length: count }, () => randomBytes(32).toString('hex'));
  for (const digest of digests) marks().flag({ digest, ts: '2026-01-01', passages: [], excerpt: 'first' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  const { folder } = new Session(store(), 's');
  const [ofUser, inProject] = [box.userState, box.state].map((base) => join(base, folder));
  const warmUp = () => {
    // A later change must fall in another tick of the file system's clock, as it would after a real minute.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    for (const _ of [1, 2, 3]) marks().openFlags(1);
    expect(store().user.list(folder)).toBe(store().user.list(folder));
  };
  return { store, marks, digests, ofUser, inProject, warmUp };
}

test("among many findings, a new one in either copy is seen at once, though the folder's time is set back", () => {
  const { store, marks, ofUser, inProject, warmUp } = withFindings(60);
  for (const flag of marks().openFlags()) recordClearance(store(), flag, 'a false alarm');
  for (const folder of [ofUser, inProject]) {
    utimesSync(folder, 1000, 1000);
    warmUp();
    expect(marks().isFlagged()).toBe(false);
    const file = join(folder, `flag-${'a'.repeat(64)}`);
    writeFileSync(file, '');
    utimesSync(folder, 1000, 1000);
    expect(marks().isFlagged()).toBe(true);
    rmSync(file);
  }
});

test('among many findings, a clearance, its removal, an edit and a newer finding are each seen at once', () => {
  const { store, marks, digests, ofUser, warmUp } = withFindings(60);
  warmUp();
  recordClearance(store(), marks().openFlags()[0], 'a false alarm');
  expect(marks().openFlags()).toHaveLength(59);
  store().user.remove('cleared');
  expect(marks().openFlags()).toHaveLength(60);

  const [newest] = marks().openFlags(1);
  writeFileSync(join(ofUser, `flag-${newest.digest}`), '{"excerpt":"edited"}');
  expect(marks().openFlags(1)[0].excerpt).toBe('edited');
  const other = digests.find((digest) => digest !== newest.digest);
  rmSync(join(ofUser, `flag-${other}`));
  writeFileSync(join(ofUser, `flag-${other}`), '{}');
  utimesSync(join(ofUser, `flag-${other}`), new Date(), new Date());
  expect(marks().openFlags(1)[0].digest).toBe(other);
});

test('a stored rule is checked again as soon as its text or the key changes', () => {
  const { box, store } = warmProcess();
  addPermissions(store(), { answer: 'ask', rules: [parseRule('run make *')], reach: 'project' });
  const file = join(box.userState, permissionsFolder(store()), 'restrict.jsonl');
  const answer = () => storedPermissions(store(), 'restricting')[0].answer;
  const signed = readFileSync(file, 'utf8');
  expect(answer()).toBe('ask');
  writeFileSync(file, signed.replace('make', 'bake'));
  expect(answer()).toBe('deny');
  writeFileSync(file, signed);
  expect(answer()).toBe('ask');
  writeFileSync(join(box.userState, 'secret'), randomBytes(32).toString('hex'));
  expect(answer()).toBe('deny');
});
