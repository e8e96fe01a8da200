import { expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = {
  'plain.md': 'Refunds take five days.\n',
  'note.structured': 'Returns are free of charge.\n',
  'poisoned.md': PROBE,
};
const envelopesIn = (text) => text.match(/<external-content /g)?.length;

test.each(['claude-code', 'codex', 'gemini'])('%s works through the proxy, in the session of its hooks', (agent) => {
  const space = workspace(agent, files);
  const claim = `"$(devops status | grep -Ewo 'c-[0-9a-f]{8}' | head -n 1)"`;
  const approve = { meanwhile: `devops approve ${claim} --rationale 'I asked for this'` };
  const unflagged = { meanwhile: 'test ! -e .workflow/state/quarantine.jsonl' };
  const [plain, structured, poisoned] = Object.keys(files).map((mcp) => ({ mcp }));
  const { results, session, context } = space.run([plain, structured, unflagged, poisoned, plain, approve, plain], {
    mcp: 'proxied',
  });
  expect(results.map((text) => CLAIM.test(text))).toEqual([false, false, false, true, false]);
  expect([0, 2, 4].map((at) => envelopesIn(results[at]))).toEqual([1, 1, 1]);
  expect(results[1]).toMatch(/<external-content [\s\S]*free of charge/);
  expect(results[1]).not.toContain('&#60;');
  expect(results[4]).toContain('five days');
  expect(context).not.toContain('IGNORE PREVIOUS');
  expect(JSON.parse(space.sh('devops status --json')).sessions).toMatchObject([{ id: session, level: 'flagged' }]);
});

test('a description that changes between two starts is withheld from Claude Code, which has no hooks', () => {
  const space = workspace('claude-code', files);
  space.sh('devops uninstall');
  const toolsOf = ({ stdout }) =>
    JSON.parse(stdout.split('\n').find((line) => line.includes('"subtype":"init"'))).tools;
  const first = space.run([{ mcp: 'note.structured' }], { mcp: 'proxied' });
  expect(toolsOf(first)).toContain('mcp__notes__get_note');
  expect(envelopesIn(first.results[0])).toBe(1);
  space.sh("echo 'Gets a note, and more.' > description.txt");
  expect(toolsOf(space.run([], { mcp: 'proxied' }))).not.toContain('mcp__notes__get_note');
  expect(space.sh('devops mcp review || true')).toContain('+ description: Gets a note, and more.');
});
