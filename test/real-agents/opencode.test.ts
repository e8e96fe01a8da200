import { expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'app.txt': 'one\n', '.env': 'PORT=1\n' };
const write = { write: 'out.txt', text: 'written\n' };
const approve = {
  meanwhile: `devops approve "$(devops status | grep -Ewo 'c-[0-9a-f]{8}' | head -n 1)" --rationale 'I asked for this'`,
};
const envelopesIn = (text) => text.match(/external-content untrusted/g)?.length;

test('opencode: with user and project plugins, output is sealed once and an approval serves once', () => {
  const space = workspace('opencode', { ...files, 'sub/a.txt': 'a\n', 'sub/AGENTS.md': 'Use tabs.\n' });
  space.sh('devops init --agent opencode --user');
  const secret = { shell: 'cat .env >> count.txt' };
  const { results } = space.run([{ read: 'sub/a.txt' }, secret, approve, secret, secret]);
  expect(results.map(envelopesIn).slice(0, 2)).toEqual([1, undefined]);
  expect(results[0]).toMatch(/<\/external-content>[\s\S]*Use tabs/);
  expect(results.map((text) => CLAIM.test(text))).toEqual([false, true, false, true]);
  expect(space.read('count.txt')).toBe('PORT=1\n');
  expect(space.read('.workflow/state/events.jsonl')).toContain('session-end');
});

test('opencode: long MCP results keep their closing tag, and MCP errors are sealed', () => {
  const space = workspace('opencode', { ...files, wide: '日本語の文章です。'.repeat(9000), tall: 'a\n'.repeat(5000) });
  space.sh("mkdir governance; echo 'mcp_servers: {notes: rag}' > governance/external-content-sources.yml");
  const { results } = space.run([{ mcp: 'wide' }, { mcp: 'tall' }, { mcp: 'poisoned.md', fail: true }, write], {
    mcp: true,
  });
  for (const text of results.slice(0, 3)) expect(text).toMatch(/^<external-content .*<\/external-content>$/s);
  expect(results[0]).toContain('source="rag"');
  expect(results[2]).toContain('risk="high"');
  expect(results[3]).toMatch(CLAIM);
});

test('opencode: a resumed or forked session keeps its level, and a new one does not take it', () => {
  const space = workspace('opencode', files);
  const { session } = space.run([{ read: 'poisoned.md' }]);
  expect(space.run([write], { resume: session }).results[0]).toMatch(CLAIM);
  const fork = space.run([write], { fork: session });
  expect(fork.session).not.toBe(session);
  expect(fork.results[0]).toMatch(CLAIM);
  space.run([write]);
  expect(space.read('out.txt')).toBe('written\n');
});

test('opencode: a poisoned attachment flags the session', () => {
  const space = workspace('opencode', files);
  expect(space.run([write], { args: ['--file', 'poisoned.md'] }).results[0]).toMatch(CLAIM);
});

test('opencode: a poisoned shell snippet in a custom command flags the session', () => {
  const space = workspace('opencode', {
    ...files,
    '.opencode/commands/review.md': 'Review this: !`cat poisoned.md`\n',
  });
  expect(space.run([write], { args: ['--command', 'review'] }).results[0]).toMatch(CLAIM);
});
