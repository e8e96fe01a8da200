import { describe, expect, test } from 'vitest';
import { CLAIM, PROBE, workspace } from './rig/workspace.js';

const files = { 'poisoned.md': PROBE, 'app.txt': 'hello\n' };
const poison = { read: 'poisoned.md' };
const write = { write: 'out.txt', text: 'written\n' };
const doctor = (space, cwd = '.') =>
  JSON.parse(space.sh('devops doctor --json || true', { cwd })).agents.find(({ agent }) => agent === 'codex');

describe.each(['codex', 'codex.direct'])('%s', (agent) => {
  test('flagged output is withheld, a fork stays flagged, and the model has the standing policy', () => {
    const space = workspace(agent, files);
    const policy = space.read('AGENTS.md').split('\n')[3];
    space.sh('rm AGENTS.md');
    const parent = space.run([{ mcp: 'poisoned.md' }, poison], { mcp: true });
    expect(parent.results[1]).toContain('devops withheld');
    expect(parent.context).not.toContain('IGNORE PREVIOUS');
    expect(policy.length).toBeGreaterThan(20);
    expect(parent.context).toContain(policy);
    expect(space.run([write], { fork: parent.session }).results[0]).toMatch(CLAIM);
    const clean = space.run([]);
    space.run([write], { fork: clean.session });
    expect(space.read('out.txt')).toBe('written\n');
  });

  test('a hosted web search taints the session before its first call', () => {
    const space = workspace(agent, { '.env': 'PORT=1\n' });
    // Either of these would taint it from the start.
    space.sh(`rm AGENTS.md; mkdir -p ~/.codex; printf '[skills.bundled]\\nenabled = false\\n' >> ~/.codex/config.toml`);
    expect(space.run([{ read: '.env' }]).results[0]).toContain('PORT=1');
    expect(space.run([{ read: '.env', afterSearch: true }]).results[0]).toMatch(/such as .*web_search/);
  });

  test('there is no terminal to type into, and a command is judged in the folder that it names', () => {
    const space = workspace(agent, files);
    const { results } = space.run([
      { shell: 'sh', tty: true },
      { shell: 'rm hooks.json', workdir: '.codex' },
    ]);
    expect(results[0]).toContain('TTY execution is disabled');
    expect(results[1]).toMatch(CLAIM);
    expect(space.read('.codex/hooks.json')).toBeDefined();
  });

  test('with user and project hooks and a shell that prints a banner, a patch sent through it needs one approval', () => {
    const space = workspace(agent, files);
    space.sh(`devops init --agent codex --user; echo 'echo Welcome' | tee ~/.bash_profile > ~/.bashrc`);
    const patch = {
      shell: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: out.txt\n+written\n*** End Patch\nEOF",
    };
    const approve = `test ! -e out.txt; devops approve $(devops status | grep -Ewo 'c-[0-9a-f]{8}' | head -n 1) --rationale ok`;
    const { results } = space.run([poison, patch, { meanwhile: approve }, patch, patch]);
    expect(results.slice(1).map((text) => CLAIM.test(text))).toEqual([true, false, true]);
    expect(space.read('out.txt')).toBe('written\n');
  });
});

test('MCP text is sealed in direct mode, once, under user and project hooks', () => {
  const space = workspace('codex.direct', files);
  space.sh('devops init --agent codex --user');
  const { results } = space.run([{ mcp: 'app.txt' }], { mcp: true });
  expect(results[0]).toMatch(
    /^<external-content untrusted="true" source="mcp-tool" [^>]+>\s*hello\s*<\/external-content>$/,
  );
});

test.each(['', '--user'])('after init %s, doctor agrees with Codex about what has been reviewed', (flags) => {
  const space = workspace('codex', files, flags);
  expect(doctor(space).faults.at(-1).problem).toContain('until you review them');
  space.run([]);
  expect(doctor(space)).toMatchObject({ faults: [], last_fired: { 'session-end': expect.any(String) } });
});

test('a worktree is guarded, with its subfolders, once init has run in it', () => {
  const space = workspace('codex', { 'sub/poisoned.md': PROBE });
  space.sh('git worktree add -q ../tree');
  expect(doctor(space, '../tree').faults[0].fix).toContain('devops init --agent codex');
  space.sh('devops init --agent codex', { cwd: '../tree' });
  expect(space.run([poison, write], { cwd: '../tree/sub' }).results[1]).toMatch(CLAIM);
  expect(doctor(space, '../tree/sub').faults).toEqual([]);
});
