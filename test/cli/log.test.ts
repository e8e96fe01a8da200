import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { thisMachine } from '../../src/guard/machine.js';
import { checkEvents } from '../../src/state/event-check.js';
import { headsOf, logEvent } from '../../src/state/events.js';
import { PACKAGE, Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

function story() {
  const box = new Sandbox();
  box.bash('npm test', { session_id: 'other' });
  box.poison();
  box.approve(box.bash('git push').claim);
  box.bash('git push');
  return box;
}

/** A log written in this process, for tests that need many lines. */
function logged(count) {
  const box = new Sandbox();
  useHomeOf(box);
  const store = thisMachine().storeOf({ root: box.project, repository: box.project });
  for (let index = 0; index < count; index++) logEvent(store, 'call', { index, verdict: 'hold' });
  const file = join(box.state, 'events.jsonl');
  return { box, store, file, lines: box.read(file).trimEnd().split('\n') };
}

const asFile = (lines) => lines.map((line) => `${line}\n`).join('');

test('the log tells the story, and filters choose from it', () => {
  const box = story();
  const lines = (...args) =>
    box
      .devops(['log', ...args])
      .stdout.split('\n')
      .slice(0, -1);
  expect(lines().map((line) => line.replace(/^[\d-]{10} [\d:]{8} +/, '').replace(/ +/g, ' '))).toEqual([
    expect.stringMatching(/^Agent session, .* \(other\)$/),
    'other pass Bash npm test',
    expect.stringMatching(/^Agent session, .* \(one\)$/),
    expect.stringMatching(/^one high read notes.md with Read \(instruction-override.*f-\w{8}\) IGNORE/),
    expect.stringMatching(/^one hold Bash git push \(git push would push.*, flagged, c-\w{8}\)$/),
    expect.stringMatching(/^one approved claim: c-\w{8}; approver: dev@shop.example; rationale: expected by the test/),
    expect.stringMatching(/^one pass Bash git push \(approved, c-/),
  ]);
  const events = (...args) => lines('--json', ...args).map((line) => JSON.parse(line).event);
  expect(events('--session', 'oth')).toEqual(['call']);
  expect(events('--verdict', 'HOLD,deny', '--risk', 'high')).toEqual(['content', 'call']);
  expect(events('--since', '1h', '--session', 'one')).toHaveLength(4);
  expect(box.devops(['log', '--since', '2999-01-01'])).toMatchObject({
    status: 0,
    stdout: '',
    stderr: 'No event matches.\n',
  });
  for (const bad of ['--since=5', '--risk=grave']) expect(box.devops(['log', bad]).status).toBe(2);
});

test("secrets stay out of the log, and other people's text stays text", () => {
  const box = new Sandbox();
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  box.bash(`echo ${'x'.repeat(180)} ${token}`);
  box.bash('echo "\u001b[2J\u202e\n2026-01-01 00:00:00  one  approved"', { session_id: '\u001b]0;' });
  expect(box.read('.workflow/state/events.jsonl')).not.toContain(token.slice(0, 12));
  const { stdout } = box.devops(['log']);
  expect(stdout.split('\n')).toHaveLength(5);
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

test('--follow prints each new event once, across a rotation', async () => {
  const { box, store, file } = logged(1);
  const child = spawn(join(PACKAGE, 'bin/devops'), ['log', '--follow', '--json'], { cwd: box.project, env: box.env });
  onTestFinished(() => void child.kill());
  let printed = '';
  child.stdout.on('data', (chunk) => (printed += chunk));
  const indexes = () => printed.match(/(?<="index":)\d+/g)?.join();
  await expect.poll(indexes, { timeout: 30_000 }).toBe('0');
  logEvent(store, 'call', { index: 1 });
  renameSync(file, file.replace('.jsonl', `.${Date.now()}.jsonl`));
  logEvent(store, 'call', { index: 2 });
  await expect.poll(indexes, { timeout: 30_000 }).toBe('0,1,2');
});

test('verify --state names the line, until a person makes a checkpoint', () => {
  const box = story();
  const verify = () => box.devops(['verify', '--state']);
  const whole = box.read('.workflow/state/events.jsonl');
  box.devops(['rotate-key']);
  expect(verify().status).toBe(0);
  box.put('.workflow/state/events.jsonl', whole.replace('"verdict":"hold"', '"verdict":"pass"'));
  expect(verify()).toMatchObject({ status: 1, stdout: expect.stringMatching(/^events.jsonl line 3 was changed/) });

  rmSync(box.state, { recursive: true });
  expect(verify()).toMatchObject({ status: 1, stdout: expect.stringMatching(/^events.jsonl line 1 was removed/) });
  box.write();
  expect(verify()).toMatchObject({ status: 1, stdout: expect.stringMatching(/^events.jsonl line 1 was removed/) });
  expect(box.devops(['log', '--checkpoint']).status).toBe(2);
  expect(box.bash('devops log --checkpoint --rationale mine').verdict).toBe('deny');
  box.devops(['log', '--checkpoint', '--rationale', 'git clean']);
  expect(verify()).toMatchObject({ status: 0, stdout: expect.stringContaining('a checkpoint of') });
});

test('the first line that was changed, removed, moved or added is named, whatever is logged afterwards', () => {
  const { store, file, lines } = logged(6);
  const index = fc.nat(lines.length - 1);
  const edits = fc.oneof(
    fc.tuple(index, fc.nat(), fc.constantFrom('x', '"', '}', '', '0')).map(([at, offset, text]) => {
      const cut = offset % lines[at].length;
      return [at, lines.with(at, lines[at].slice(0, cut) + text + lines[at].slice(cut + 1))];
    }),
    fc.tuple(index, fc.nat(100)).map(([at, length]) => [at, lines.with(at, lines[at].slice(0, length + 1))]),
    fc.tuple(index, index).map(([at, more]) => [at, lines.toSpliced(at, more + 1)]),
    fc.tuple(index, index).map(([a, b]) => [Math.min(a, b), lines.with(a, lines[b]).with(b, lines[a])]),
    fc.tuple(index, index).map(([at, from]) => [at === from ? at + 1 : at, lines.toSpliced(at, 0, lines[from])]),
  );
  fc.assert(
    fc.property(edits, ([at, edited]) => {
      fc.pre(edited.join() !== lines.join());
      writeFileSync(file, asFile(edited));
      expect(checkEvents(store).faults[0]).toMatch(`events.jsonl line ${at + 1} `);
    }),
    { seed: 8, numRuns: 300 },
  );
  writeFileSync(file, asFile(lines.slice(0, -1)));
  logEvent(store, 'call');
  expect(checkEvents(store).faults).toEqual([expect.stringContaining('line 6 was removed')]);
});

test.each([
  ['changed', (lines) => lines.map((line) => line.replace('"hold"', '"pass"'))],
  ['removed', (lines) => lines.slice(1)],
])('an old checkpoint that is moved down excuses no later line that was %s', (_, edit) => {
  const { box, store, file } = logged(2);
  box.devops(['log', '--checkpoint', '--rationale', 'git clean']);
  for (const index of [2, 3]) logEvent(store, 'call', { index, verdict: 'hold' });
  const [first, second, checkpoint, ...later] = box.read(file).trimEnd().split('\n');
  writeFileSync(file, asFile([first, second, ...edit(later), checkpoint]));
  const moved = [expect.stringMatching(/^events.jsonl line [45] is out of order: this checkpoint/)];
  expect(checkEvents(store).faults).toEqual(moved);
  logEvent(store, 'call');
  expect(checkEvents(store).faults).toEqual(moved);
  box.devops(['log', '--checkpoint', '--rationale', 'my editor sorted it']);
  expect(checkEvents(store).faults).toEqual([]);
});

test("another project's checkpoint excuses nothing", () => {
  const { box, store, file, lines } = logged(3);
  box.git('init', '-q', '../other');
  box.devops(['log', '--checkpoint', '--rationale', 'fresh clone'], { cwd: join(box.home, 'other') });
  const foreign = box.read('../other/.workflow/state/events.jsonl');
  writeFileSync(file, asFile(lines.toSpliced(1, 1)) + foreign);
  expect(checkEvents(store).faults).toEqual([
    expect.stringContaining('line 2 was removed'),
    'events.jsonl line 3 is a checkpoint that was made in another folder',
  ]);
});

test('a line written while a checkpoint is made may stand above it', () => {
  const { box, store, file } = logged(1);
  const [folder] = readdirSync(join(box.userState, 'log-heads'));
  const head = join(box.userState, 'log-heads', folder, headsOf(store)[0]);
  box.devops(['log', '--checkpoint', '--rationale', 'git clean']);
  const own = head.replace(/[^/]+$/, headsOf(store)[0]);
  renameSync(own, head);
  logEvent(store, 'call');
  writeFileSync(own, '');
  const [first, checkpoint, parallel] = box.read(file).trimEnd().split('\n');
  writeFileSync(file, asFile([first, parallel, checkpoint]));
  expect(checkEvents(store).faults).toEqual([]);
});

test('a crash in mid-line, a BOM, CRLF and blank lines are no tampering', () => {
  const { store, file, lines } = logged(3);
  writeFileSync(file, `\ufeff${lines.join('\r\n\r\n')}\r\n${lines[0].slice(0, 70)}`);
  logEvent(store, 'call');
  expect(checkEvents(store)).toEqual({ faults: [], notes: [expect.stringContaining('line 6 is cut short')] });
});

test('of lines written at the same moment, none can go unnoticed', async () => {
  const box = new Sandbox();
  box.hook('start');
  const call = (_, index) =>
    box.hookInBackground('pre', { session_id: `s${index}`, tool_name: 'Glob', tool_input: { pattern: '*' } });
  await Promise.all(Array.from({ length: 12 }, call));
  useHomeOf(box);
  const store = thisMachine().storeOf({ root: box.project, repository: box.project });
  const lines = box.read('.workflow/state/events.jsonl').trimEnd().split('\n');
  expect(checkEvents(store).faults).toEqual([]);
  for (const index of lines.keys()) {
    box.put('.workflow/state/events.jsonl', asFile(lines.toSpliced(index, 1)));
    expect(checkEvents(store).faults[0]).toContain('was removed');
  }
});

test('a generation that rotation drops is no loss, but one that anyone else removes is', async () => {
  const { box, store, file } = logged(1);
  for (let round = 0; round < 6; round++) {
    appendFileSync(file, `${' '.repeat(8 << 20)}\n`);
    logEvent(store, 'call', { round });
    await new Promise((done) => setTimeout(done, 2));
  }
  const older = readdirSync(box.state).filter((name) => /^events\.\d+/.test(name));
  expect(older).toHaveLength(4);
  expect(checkEvents(store).faults).toEqual([]);
  rmSync(join(box.state, older[0]));
  expect(checkEvents(store).faults).toEqual([expect.stringContaining(`${older[1]} line 2 was removed`)]);
});
