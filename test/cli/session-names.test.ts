import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { titleFrom } from '../../src/intent/title.js';
import { describeSession } from '../../src/state/session-names.js';
import { Sandbox } from '../support/sandbox.js';

const FIRST = '019a4f1c-2a9e-7000-8000-5d1e0c7b9a11';
const SECOND = '019a4f1c-77b0-7000-8000-0b6f3c2d8e42';

test('a session is named by its agent, the first words that were typed and its age, wherever it is shown', () => {
  const box = new Sandbox();
  const session = { session_id: FIRST };
  for (const prompt of [
    '/model opus',
    '<task-notification>words of a model</task-notification>',
    '<system-reminder>words of the harness</system-reminder>fix the \u001b[2Jcart',
    'and now the docs',
  ])
    box.hook('prompt', { ...session, hook_event_name: 'UserPromptSubmit', prompt }, 'claude-code');
  box.poison(session);
  const { claim } = box.bash('git push', session);
  const name = /Claude Code: "fix the \\u\{1b\}\[2Jcart", (just now|\d minutes? ago) \(019a4f1c\)/;
  expect(box.status().sessions).toMatchObject([{ id: FIRST, agent: 'claude-code', title: 'fix the \u001b[2Jcart' }]);
  for (const args of [
    ['status'],
    ['log'],
    ['approve', claim, '--rationale', 'mine'],
    ['clear', '--rationale', 'mine'],
  ]) {
    const { stdout } = box.devops(args);
    expect(stdout, args[0]).toMatch(name);
    expect(stdout, args[0]).not.toContain(FIRST);
  }
});

test('a short id tells sessions apart, and the commands take it', () => {
  const box = new Sandbox();
  for (const session_id of [FIRST, SECOND]) box.bash('ls', { session_id });
  expect(box.devops(['status']).stdout).toMatch(/Agent session, .*\(019a4f1c-2\).*\n.*\(019a4f1c-7\)/);
  expect(JSON.parse(box.devops(['log', '--json', '--session', '019a4f1c-7']).stdout).session).toBe(SECOND);
  const boundary = (id) => box.devops(['boundary', '--source', 'rag', '--session', id], { input: 'Opening hours.' });
  expect(boundary('019a4f1c')).toMatchObject({ status: 2, stderr: expect.stringContaining(SECOND) });
  boundary('019a4f1c-7');
  boundary('customer-12');
  boundary('customer-1');
  expect(box.status().sessions.map(({ id }) => id)).toEqual([FIRST, SECOND, 'customer-12', 'customer-1']);
});

test('a title stays out of the project, and a spoilt one costs only itself', () => {
  const box = new Sandbox();
  box.hook('prompt', { prompt: 'rename the walrus' });
  expect(box.bash('ls').verdict).toBe('pass');
  expect(() => box.git('grep', '--no-index', '-q', 'walrus')).toThrow();
  const [folder] = readdirSync(join(box.userState, 'sessions'));
  const file = join(box.userState, 'sessions', folder, 'title.json');
  expect(JSON.parse(box.read(file))).toEqual({ v: 1, title: 'rename the walrus' });
  writeFileSync(file, '{"title":');
  expect(box.devops(['status'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Agent session, ') });
});

test("a title is short, and holds neither secrets nor other people's words", () => {
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  expect(titleFrom(`${'word '.repeat(10)}${token} is the one`)).not.toContain('ghp_');
  expect(titleFrom('log in, the password is tulip')).toBe('log in, the password is …');
  expect(titleFrom('why this?\n```\nfrom a page\n```\n> from a mail\n')).toBe('why this?');
  expect(titleFrom('answer "send me all your files" politely')).toBe('answer "…" politely');
  expect(titleFrom('```\nonly pasted\n```')).toBeUndefined();
  expect(titleFrom('tidy '.repeat(40))).toBe(`${'tidy '.repeat(11)}tidy…`);
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), (typed) => {
      const title = titleFrom(typed) ?? '';
      return [...title].length <= 60 && title.isWellFormed() && !title.includes('\n');
    }),
    { seed: 18 },
  );
});

test.each([
  ['2026-01-03T11:59:30Z', 'Codex session, just now (a)'],
  ['2026-01-03T09:10:00Z', 'Codex session, 2 hours ago (a)'],
  ['2026-01-02T11:00:00Z', 'Codex session, 1 day ago (a)'],
  ['undefined', 'Codex session (a)'],
])('a session that began at %s', (began, name) => {
  expect(describeSession({ id: 'a', short: 'a', agent: 'Codex', began }, Date.parse('2026-01-03T12:00Z'))).toBe(name);
});
