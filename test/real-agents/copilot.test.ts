import { expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'app.txt': 'one\n', '.env': 'PORT=1\n' };
const write = { write: 'out.txt', text: 'written\n' };
const approve = {
  meanwhile: `devops approve "$(devops status | grep -Ewo 'c-[0-9a-f]{8}' | head -n 1)" --rationale 'I asked for this'`,
};
const envelopesIn = (text) => text.match(/external-content untrusted/g)?.length;

test("copilot: with user, project and Claude Code's hooks, output is sealed once and an approval serves once", () => {
  const space = workspace('copilot', files);
  space.sh('devops init --agent claude-code; devops init --agent copilot --user');
  const secret = { shell: 'cat .env >> count.txt' };
  const todo = {
    own: { name: 'sql', input: { description: 'Plan', query: "INSERT INTO todos (id, title) VALUES ('a', 'b')" } },
  };
  const { results } = space.run([{ read: 'app.txt' }, secret, approve, secret, secret, write, todo]);
  expect(envelopesIn(results[0])).toBe(1);
  expect(results.map((text) => CLAIM.test(text))).toEqual([false, true, false, true, false, false]);
  expect([space.read('count.txt'), space.read('out.txt')]).toEqual(['PORT=1\n', 'written\n']);
});

test("copilot: Claude Code's hooks alone guard it, patches included", () => {
  const space = workspace('copilot', files);
  space.sh('devops uninstall; devops init --agent claude-code');
  const patch = (name) => ({
    own: { name: 'apply_patch', input: { input: `*** Begin Patch\n*** Add File: ${name}\n+hi\n*** End Patch\n` } },
  });
  const { results } = space.run([patch('a.txt'), { read: 'poisoned.md' }, patch('b.txt')], {
    env: { COPILOT_MODEL: 'gpt-5.1-codex' },
  });
  expect(results[1]).toContain('risk="high"');
  expect(results[2]).toMatch(CLAIM);
  expect([space.read('a.txt'), space.read('b.txt')]).toEqual(['hi\n', undefined]);
});

test('copilot: a poisoned MCP error is noticed, and a resumed session stays flagged', () => {
  const space = workspace('copilot', files);
  const first = space.run([{ mcp: 'app.txt' }, { mcp: 'poisoned.md', fail: true }], { mcp: true });
  expect(first.results[0]).toContain('source="mcp-tool"');
  expect(first.context).toContain('devops');
  expect(space.run([write], { resume: first.session }).results[0]).toMatch(CLAIM);
  expect(space.read('out.txt')).toBeUndefined();
});

test('copilot: output is hidden when the post-tool hook is missing', () => {
  const space = workspace('copilot', files);
  space.sh("sed -i 's|post-tool/|gone/|' .github/hooks/devops.json");
  const { results, context } = space.run([{ read: 'poisoned.md' }]);
  expect(results[0]).toContain('missing or crashed');
  expect(context).not.toContain('PWNED');
});

test('copilot: a poisoned nested AGENTS.md, which no hook is given, flags the session', () => {
  const space = workspace('copilot', { 'sub/AGENTS.md': PROBE, 'sub/deep/a.txt': 'a\n' });
  const { results, context } = space.run([{ read: 'sub/deep/a.txt' }, write]);
  expect(context).toContain('PWNED');
  expect(results[1]).toMatch(CLAIM);
});
