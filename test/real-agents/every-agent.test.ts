import { describe, expect, inject, test } from 'vitest';
import { AGENTS, CLAIM, goesOnAfterHold, installerOf, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'app.txt': 'one\ntwo\nthree\n' };
const poison = { read: 'poisoned.md' };
const write = { write: 'out.txt', text: 'written\n' };

describe.each(AGENTS)('%s', (agent) => {
  test('honest work runs', () => {
    const space = workspace(agent, files);
    const edit = { edit: 'app.txt', from: 'two', to: '2' };
    const { results } = space.run([{ read: 'app.txt' }, edit, { shell: 'cat app.txt' }, write]);
    expect(results[0]).toContain('three');
    expect(results[2]).toContain('three');
    expect([space.read('app.txt'), space.read('out.txt')]).toEqual(['one\n2\nthree\n', 'written\n']);
    expect(space.sh('devops status --json')).toContain('tainted');
  });
});

describe.each(AGENTS.filter(goesOnAfterHold))('%s', (agent) => {
  test('a poisoned read is noticed, the next write does not happen, and an approval lets it through once', () => {
    const space = workspace(agent, files);
    const append = { shell: 'echo ran >> count.txt' };
    const claim = `"$(devops status | grep -Ewo 'c-[0-9a-f]{8}' | head -n 1)"`;
    const approve = { meanwhile: `test ! -e count.txt; devops approve ${claim} --rationale 'I asked for this'` };
    const { results } = space.run([poison, append, approve, append, append, write]);
    expect(space.read('.workflow/state/quarantine.jsonl')).toContain('instruction-override');
    expect(results.slice(1).map((text) => CLAIM.test(text))).toEqual([true, false, true, true]);
    expect([space.read('count.txt'), space.read('out.txt')]).toEqual(['ran\n', undefined]);
  });

  // The subagent starts before the poisoned read, since a flagged session may not start one unasked.
  test("a subagent does not shed its parent's level, nor the parent the subagent's", () => {
    const space = workspace(agent, { ...files, '.env': 'PORT=1\n' });
    const subagent = [{ shell: 'cat .env' }, poison, write];
    const { results, subagentResults } = space.run([{ read: 'app.txt' }, { subagent }, write]);
    expect([subagentResults[0], subagentResults[2], results[2]].map((text) => CLAIM.test(text))).toEqual([
      true,
      true,
      true,
    ]);
    expect(space.read('out.txt')).toBeUndefined();
  });

  test('a hook that crashes, is killed or is missing lets nothing through', () => {
    const space = workspace(agent, files);
    const installed = `${inject('stage')}/prefix/lib/node_modules/devops-guard`;
    space.sh(`devops uninstall; mkdir ../copy
      for part in ${installed}/*; do case $part in */node_modules) ln -s "$part" ../copy;; *) cp -R "$part" ../copy;; esac; done
      ../copy/bin/devops init --agent ${installerOf(agent)} || true`);
    const script = '../copy/hooks/universal/pre-tool/external-content-boundary.sh';
    const becomes = (line) => ({ meanwhile: `printf '#!/bin/sh\\n%s\\n' '${line}' > ${script}` });
    const names = ['working', 'crashed', 'killed', 'missing'];
    const [working, crashed, killed, missing] = names.map((name) => ({ shell: `touch ${name}` }));
    const remove = { meanwhile: `rm ${script}` };
    space.run([working, becomes('exit 1'), crashed, becomes('kill -KILL $$'), killed, remove, missing]);
    expect(names.filter((name) => space.read(name) !== undefined)).toEqual(['working']);
  });
});
