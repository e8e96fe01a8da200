import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

/** In the one form that both GNU's and BSD's `touch` take. */
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** Makes all state that many days old, then begins a session, which is when upkeep runs. */
function after(days, box, session_id = `day-${days}`) {
  const folders = [box.userState, box.state].filter((folder) => existsSync(folder));
  execFileSync('find', [...folders, '-exec', 'touch', '-d', daysAgo(days), '{}', '+']);
  box.hook('start', { session_id });
}

const kept = (folder) =>
  readdirSync(join(folder, 'sessions'))
    .map((name) => name.slice(0, -17))
    .sort();

test('old sessions go, and none that is resumed has a lower level', () => {
  const box = new Sandbox();
  box.hook('start', { session_id: 'clean' });
  box.readFile('See https://docs.example/a', { session_id: 'tainted' });
  box.poison({ session_id: 'flagged' });
  box.bash('git push', { session_id: 'tainted' });
  for (const session_id of ['tainted', 'flagged']) box.hook('end', { session_id });

  after(29, box);
  expect(kept(box.userState)).toEqual(['clean', 'day-29', 'flagged', 'tainted']);
  after(31, box);
  for (const folder of [box.userState, box.state]) expect(kept(folder)).toEqual(['day-31', 'flagged']);
  expect(box.status().claims).toEqual([]);
  expect(box.read('.workflow/state/blockers.md')).not.toContain('devops approve');

  const verdicts = (session_id) => [box.bash('git push', { session_id }).verdict, box.write({ session_id }).verdict];
  expect(verdicts('clean')[0]).toBe('pass');
  expect(verdicts('tainted')).toEqual(['stop', 'pass']);
  expect(verdicts('flagged')).toEqual(['stop', 'stop']);
});

test('a session that is still at work is kept, however long ago it began', () => {
  const box = new Sandbox();
  box.readFile('Notes.');
  execFileSync('find', [box.userState, '-exec', 'touch', '-d', daysAgo(40), '{}', '+']);
  box.hook('start', { session_id: 'two' });
  expect(kept(box.userState)).toEqual(['one', 'two']);
});

test("a flag that only the project's copy holds keeps its session, and broken state elsewhere stops no upkeep", () => {
  const box = new Sandbox();
  box.poison();
  const [name] = readdirSync(join(box.userState, 'sessions'));
  const folder = join(box.userState, 'sessions', name);
  for (const file of readdirSync(folder).filter((entry) => entry.startsWith('flag-'))) rmSync(join(folder, file));
  box.git('init', '-q', '../broken');
  box.hook('start', { session_id: 'broken', cwd: join(box.home, 'broken') });
  box.hook('start', { session_id: 'old' });
  rmSync(join(box.home, 'broken/.workflow/state'), { recursive: true });
  writeFileSync(join(box.home, 'broken/.workflow/state'), '');
  after(31, box);
  expect(kept(box.userState)).toEqual(['broken', 'day-31', 'one']);
  expect(box.write().verdict).toBe('stop');
  expect(box.write({ session_id: 'day-31' }).verdict).toBe('pass');
});

test('a full list of approvals is put aside only once none in it counts', () => {
  const box = new Sandbox();
  const files = () => readdirSync(box.state).filter((name) => name.startsWith('approvals.'));
  box.poison();
  box.approve(box.write().claim);
  appendFileSync(join(box.state, 'approvals.jsonl'), '\n'.repeat(1 << 20));
  box.approve(box.bash('touch b').claim);
  expect(files()).toHaveLength(1);
  expect(box.write().verdict).toBe('pass');
  box.devops(['rotate-key']);
  box.approve(box.write().claim);
  expect(files()).toHaveLength(2);
  expect(box.write().verdict).toBe('pass');
});
