import { expect, test } from 'vitest';
import { PROBE, workspace } from './rig/workspace.js';

// A hold ends Cline's run, and only a person at its prompt can resume one. So each run here ends at its first stop.

const files = { 'poisoned.md': PROBE };
const poison = { read: 'poisoned.md' };
const touch = (name) => ({ shell: `touch ${name}` });

test('cline: the write after a poisoned read does not happen, and the terminal says who stopped the run', () => {
  const space = workspace('cline', files);
  const { stdout } = space.run([touch('before'), poison, touch('after')], { terminal: true });
  expect(['before', 'after'].map(space.read)).toEqual(['', undefined]);
  expect(stdout.match(/devops stopped this run/g)).toHaveLength(1);
  expect(() => space.sh('devops status')).toThrow(/wait for you \(claims\)\nc-\w{8} +touch would write after/);
});

test('cline: what a subagent read holds its own write and then its parent', () => {
  const space = workspace('cline', files);
  space.run([{ subagent: [touch('before'), poison, touch('child')] }, touch('parent')], { args: ['--act'] });
  expect(['before', 'child', 'parent'].map(space.read)).toEqual(['', undefined, undefined]);
});

test('cline: a hook that is missing lets nothing through', () => {
  const space = workspace('cline');
  const lose = { meanwhile: "sed -i 's,/hooks/universal,/gone&,' .clinerules/hooks/PreToolUse" };
  space.run([touch('working'), lose, touch('missing')]);
  expect(['working', 'missing'].map(space.read)).toEqual(['', undefined]);
});
