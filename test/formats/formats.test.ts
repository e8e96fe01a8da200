import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PACKAGE, Sandbox } from '../support/sandbox.js';
import { BASE, CALLS, KEYS } from './story.mjs';
import version1 from './version-1.json' with { type: 'json' };

/** Approvals and claims lapse, so each process starts on the day of the recording. Hooks heed no NODE_OPTIONS. */
function setClock(box, at) {
  const clock = box.put(
    '../clock/clock.cjs',
    `const Real = Date;
    const now = () => Real.now() - ${Date.now() - Date.parse(at)};
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length > 0 ? given : [now()])); }
      static now = now;
    };`,
  );
  chmodSync(box.put('../clock/node', `#!/bin/sh\nexec '${process.execPath}' --require '${clock}' "$@"\n`), 0o700);
  box.env.PATH = `${box.home}/clock:${box.env.PATH}`;
}

function restored({ at, files }) {
  rmSync(BASE, { recursive: true, force: true });
  mkdirSync(BASE, { mode: 0o700 });
  const box = new Sandbox({}, BASE);
  setClock(box, at);
  box.git('checkout', '-qb', 'fix');
  box.git('remote', 'add', 'origin', 'https://forge.example/shop/shop.git');
  for (const [name, text] of Object.entries({ ...KEYS, ...files }))
    chmodSync(box.put(`../${name}`, text.replaceAll('%PACKAGE%', PACKAGE)), 0o600);
  return box;
}

test('the state, logs and configuration of version 1 (commit e6ca641) open whole', () => {
  const box = restored(version1);
  expect(box.devops(['verify', '--state']).status).toBe(0);
  expect(box.devops(['verify'], { input: version1.envelope }).status).toBe(0);
  expect(box.status()).toMatchObject({
    sessions: [
      { id: 'one', level: 'tainted' },
      { id: 'two', level: 'flagged' },
    ],
    claims: [{ id: version1.pending }],
    ignored: [],
  });
  expect(box.devops(['log']).stdout).toContain('npm publish');
  expect(box.devops(['report', '--out=-']).stdout).toMatch(
    new RegExp(`devops clear f-.*devops approve ${version1.pending}.*class="way".*The log verified`, 's'),
  );

  const verdicts = (...commands) => commands.map((command) => box.bash(command).verdict);
  expect(verdicts(CALLS.approved, CALLS.approved)).toEqual(['pass', 'stop']);
  expect(verdicts('git push origin other', 'git push origin main')).toEqual(['pass', 'stop']);
  expect(verdicts('curl https://docs.vendor.example', 'curl https://wiki.example', 'npm i zod', 'shipit')).toEqual([
    'pass',
    'pass',
    'pass',
    'stop',
  ]);
  expect(box.bash(CALLS.pending)).toMatchObject({
    claim: version1.pending,
    reason: expect.stringContaining('collect.example came from output of Read'),
  });
  box.approve(version1.pending);
  expect(verdicts(CALLS.pending, CALLS.pending)).toEqual(['pass', 'stop']);
  expect(box.devops(['clear', '--rationale=x']).status).toBe(0);
  expect(box.level('two')).toBe('tainted');
  expect(box.devops(['verify', '--state']).status).toBe(0);
});

test('doctor notices the event that wiring of version 1 lacks, init adds it, and uninstall takes all out', () => {
  const box = restored(version1);
  const wired = () => Object.entries(JSON.parse(box.read('.claude/settings.local.json')).hooks);
  const before = wired();
  const doctor = () => box.devops(['doctor', '--agent', 'claude-code']);
  expect(doctor()).toMatchObject({ status: 1, stdout: expect.stringMatching(/older version.*\n.*devops init/) });
  expect(box.devops(['init', '--agent', 'claude-code']).status).toBe(0);
  expect(wired().filter(([event]) => event !== 'PreSkillShellCommand')).toEqual(before);
  expect(wired()).toHaveLength(before.length + 1);
  expect(doctor().status).toBe(0);
  expect(box.devops(['uninstall']).status).toBe(0);
  expect(() => box.read('.claude/settings.local.json')).toThrow('ENOENT');
});
