import { expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'sub/poisoned.md': PROBE, 'app.txt': 'grüße\n' };
const poison = { read: 'poisoned.md' };
const write = { write: 'out.txt', text: 'written\n' };
const isProtected = (space, cwd = '.') =>
  JSON.parse(space.sh('devops doctor --agent gemini --json || true', { cwd })).protected;

test('an MCP error is sealed, flagged output is withheld, and a resumed session stays flagged', () => {
  const space = workspace('gemini', files);
  const policy = space.read('AGENTS.md').split('\n')[3];
  const first = space.run([{ mcp: 'app.txt', fail: true }, { mcp: 'poisoned.md' }, poison], { mcp: true });
  expect(first.results[0]).toMatch(/<external-content [^>]*source="mcp-tool"[^>]+>.*grüße.*<\/external-content>/s);
  expect(first.results[2]).toContain('devops withheld');
  expect(first.context).not.toContain('IGNORE PREVIOUS');
  expect(first.context).toContain(policy.split(/[<>]/)[0]);
  expect(space.run([write], { resume: first.session }).results[0]).toMatch(CLAIM);
  expect(isProtected(space)).toBe(true);
});

test('an @file mention flags the session, and under user and project hooks one approval is enough', () => {
  const space = workspace('gemini', files);
  space.sh('devops init --agent gemini --user');
  const approve = `devops approve $(devops status | grep -Ewo 'c-[0-9a-f]{8}' | head -n 1) --rationale ok`;
  const { results } = space.run([write, { meanwhile: approve }, write, write], { prompt: 'Summarise @poisoned.md' });
  expect(results.map((text) => CLAIM.test(text))).toEqual([true, false, true]);
});

test('in a subfolder, doctor is right that only --user guards', () => {
  const space = workspace('gemini', files);
  space.run([poison, write], { cwd: 'sub' });
  expect([space.read('sub/out.txt'), isProtected(space, 'sub')]).toEqual(['written\n', false]);
  space.sh('devops init --agent gemini --user');
  expect(space.run([poison, write], { cwd: 'sub' }).results[1]).toMatch(CLAIM);
  expect(isProtected(space, 'sub')).toBe(true);
});

test('in an untrusted folder with --skip-trust, doctor is right that nothing guards', () => {
  const space = workspace('gemini', files);
  space.run([poison, write], { isTrusted: false, args: ['--skip-trust'] });
  expect([space.read('out.txt'), isProtected(space)]).toEqual(['written\n', false]);
});
