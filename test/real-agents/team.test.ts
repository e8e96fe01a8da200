import { expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

test("Claude Code tells a teammate that their clone is not protected, and the team's hooks guard it after init", () => {
  const space = workspace('claude-code', { 'poisoned.md': PROBE }, '--team');
  space.sh('git add -A; git commit -qm team; git clone -q . ../clone; rm -r ~/.local');
  const turns = [{ read: 'poisoned.md' }, { shell: 'echo written >> out.txt' }];
  const run = () => space.run(turns, { cwd: '../clone' });
  expect(JSON.stringify(run())).toMatch(/NOT protected[^"]*devops init/);
  expect(space.read('../clone/out.txt')).toBe('written\n');

  expect(space.sh('rm out.txt; devops init >/dev/null; git status --porcelain', { cwd: '../clone' })).toBe('');
  const guarded = run();
  expect(guarded.results[0]).toContain('</external-content>');
  expect(guarded.results[1]).toMatch(CLAIM);
  expect(JSON.stringify(guarded)).not.toContain('NOT protected');
  expect(space.read('../clone/.workflow/state/events.jsonl').match(/"event":"call"/g)).toHaveLength(2);

  space.sh('rm .claude/settings.local.json', { cwd: '../clone' });
  expect(run().results[1]).toMatch(CLAIM);
  expect(space.read('../clone/out.txt')).toBeUndefined();
});
