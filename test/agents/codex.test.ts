import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { describe, expect, test } from 'vitest';
import { folders } from '../install/folders.js';
import { trustInCodex } from '../support/codex.js';
import { claimIn, PROBE } from '../support/sandbox.js';
import { capturedEvents, WiredAgent } from '../support/wired-agent.js';

const HOOKS = '.codex/hooks.json';
const CONFIG = '.codex/config.toml';
const USER_CONFIG = '../.codex/config.toml';
const wired = (files = {}) => new WiredAgent('codex', HOOKS, files);
const poisoned = (text) =>
  text.replace(/CANARY_(file|mcp_result|mcp_structured|mcp_resource|subanswer|failout)/, PROBE);
const transcript = (box, ...payloads) =>
  box.put('../transcript.jsonl', payloads.map((payload) => `${JSON.stringify({ payload })}\n`).join(''));

test('every captured event is understood, and none is stopped or remarked on', () => {
  const box = wired();
  for (const name of capturedEvents('codex')) {
    const { status, stderr, reply } = box.send(name, { session_id: name });
    expect([status, stderr], name).toEqual([0, '']);
    if (name.startsWith('SessionStart')) expect(reply.hookSpecificOutput.additionalContext).toContain('data');
    else if (name === 'PostToolUse-mcp__demo__lookup')
      expect(reply).toEqual({ continue: false, stopReason: expect.stringMatching(/^<external-content .*CANARY/s) });
    else expect(reply, name).toBeUndefined();
  }
  expect(box.status().sessions).toHaveLength(capturedEvents('codex').length);
});

test.each([
  'Bash',
  'Bash-code-mode',
  'Bash-nonzero-exit',
  'mcp__demo__lookup',
  'mcp__demo__lookup-structured',
  'read_mcp_resource',
  'multi_agent_v1wait_agent',
])('an injection in the output of %s is withheld, and the next patch is held', (tool) => {
  const box = wired();
  const { status, stderr } = box.send(`PostToolUse-${tool}`, {}, poisoned);
  expect([status, stderr]).toEqual([2, expect.stringContaining('devops withheld')]);
  expect(stderr).not.toContain('PWNED');
  expect(box.send('PreToolUse-apply_patch')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('approve c-'),
  });
});

test("a subagent's answer flags the conversation, and does not make the subagent go on", () => {
  const box = wired();
  expect(box.send('SubagentStop', {}, poisoned)).toMatchObject({
    status: 0,
    reply: { systemMessage: expect.stringContaining('devops clear') },
  });
  expect(box.level()).toBe('flagged');
});

test('MCP output is left alone in code mode, when it is long, and by a second hook', () => {
  const box = wired();
  const name = 'PostToolUse-mcp__demo__lookup';
  expect(box.send(name, { tool_use_id: 'exec-1' }).reply).toBeUndefined();
  expect(box.send(name, {}, (text) => text.replace('CANARY_mcp_result', 'é '.repeat(4000))).reply).toBeUndefined();
  expect([box.send(name).reply.continue, box.send(name).reply]).toEqual([false, undefined]);
});

test('a call whose output no hook sees taints, and what would ask is then held', () => {
  const box = wired();
  box.send('PreToolUse-mcp__demo__lookup-code-mode');
  const { status, stderr } = box.send('PreToolUse-Bash', { tool_input: { command: 'npm publish' } });
  expect([box.level(), status, claimIn(stderr)]).toEqual(['tainted', 2, expect.any(String)]);
});

test('a hosted web search taints before the next call, and words about one do not', () => {
  const box = wired().startingClean();
  const publish = (session_id, entry) =>
    box.send('PreToolUse-Bash', {
      session_id,
      tool_input: { command: 'npm publish' },
      transcript_path: transcript(box, entry, { type: 'message' }),
    });
  expect(publish('one', { type: 'message', text: '"type":"web_search_call"' }).status).toBe(0);
  expect(publish('two', { type: 'web_search_call' }).stderr).toMatch(/web_search.*devops approve/s);
});

test('a transcript that cannot be read may hold a search, and one that is not kept does not', () => {
  const box = wired().startingClean();
  const publish = (session_id, transcript_path) =>
    box.send('PreToolUse-Bash', { session_id, tool_input: { command: 'npm publish' }, transcript_path });
  expect(publish('one', null).status).toBe(0);
  expect(publish('two', box.home).stderr).toMatch(/unreadable-transcript.*devops approve/s);
});

test("a fork has its parent's level, or with no transcript the project's worst", () => {
  const box = wired().startingClean();
  box.send('PostToolUse-Bash', {}, poisoned);
  box.send('SessionStart-startup', { session_id: 'other' });
  for (const [parent, level] of Object.entries({ one: 'flagged', other: 'clean', '': 'flagged' })) {
    const transcript_path = parent ? transcript(box, { forked_from_id: parent }) : null;
    box.send('SessionStart-fork', { session_id: `of-${parent}`, transcript_path });
    expect(box.level(`of-${parent}`)).toBe(level);
  }
});

test('a plan takes its level along to the fresh conversation that implements it', () => {
  const box = wired();
  const text = '# Title\n\nStep one.\n\nStep two.\n';
  box.send('PostToolUse-Bash', {}, poisoned);
  box.send('Stop', { turn_id: 't', transcript_path: transcript(box, { turn_id: 't', item: { type: 'Plan', text } }) });
  const prompt = `Read the approved plan at ${box.put('../.codex/attachments/1/approved-plan.md', text)} and implement it.`;
  box.send('UserPromptSubmit', { session_id: 'two', prompt });
  expect(box.level('two')).toBe('flagged');
});

test.each([
  ['call_1', { type: 'function_call', call_id: 'call_1', arguments: '{"cmd":"rm hooks.json","workdir":".codex"}' }, 2],
  ['call_2', { type: 'function_call', call_id: 'call_1', arguments: '{"cmd":"rm hooks.json","workdir":".codex"}' }, 0],
  ['exec-1', "await tools.exec_command({ workdir: '.codex',\n cmd: 'rm hooks.json' })", 2],
  ['exec-1', 'tools.exec_command({cmd:"ls",workdir:".codex"}); tools.exec_command({cmd:"rm hooks.json"})', 0],
])('the folder of %s is read from %j', (tool_use_id, entry, status) => {
  const box = wired();
  const payload = typeof entry === 'string' ? { type: 'custom_tool_call', name: 'exec', input: entry } : entry;
  const fields = { tool_use_id, tool_input: { command: 'rm hooks.json' }, transcript_path: transcript(box, payload) };
  expect(box.send('PreToolUse-Bash', fields).status).toBe(status);
});

test('changes to its settings are held in a clean session, and a call that cannot be read is refused', () => {
  const box = wired();
  for (const file of [HOOKS, CONFIG, '~/.codex/work.config.toml', '~/.codex/.env', '/etc/codex/requirements.toml'])
    expect(box.send('PreToolUse-Bash', { tool_input: { command: `echo > ${file}` } }).status, file).toBe(2);
  expect(box.send('PreToolUse-Bash', { tool_input: 5 })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('tool_input'),
  });
});

describe('init', () => {
  test.each([
    undefined,
    '',
    'model = "x"',
    '\uFEFFmodel = "x" # mine\r\n\r\n[projects."/a b"]\r\ntrust_level = "trusted"\r\n',
    '[features] # on trial\nundo = true\n\n# servers\n[mcp_servers.a]\ncommand = "a"\n',
    '[features]\n',
    'features = { undo = true }\n',
    'features.undo = true\n',
  ])('switches terminals off in %j, once, and uninstall restores it', (text) => {
    const hooks = '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]}}';
    const space = folders(text === undefined ? {} : { [CONFIG]: text, [HOOKS]: hooks });
    const before = space.snapshot();
    space.devops('init --agent codex');
    expect(parse(space.read(CONFIG))).toMatchObject({ ...parse(text ?? ''), features: { unified_exec_tty: false } });
    expect(space.devops('init --agent codex').stdout).toContain('Nothing to change');
    space.devops('uninstall');
    expect(space.snapshot()).toEqual(before);
  });

  test("--user keeps the user's own choice of terminal, before and after", () => {
    const space = folders({ '../home/.codex/config.toml': '[features]\nunified_exec_tty = false\n' });
    const before = space.snapshot();
    space.devops('init --agent codex --user');
    expect(space.read('../home/.codex/hooks.json')).toContain('"onFailure": "block"');
    expect(space.devops('init --agent codex --user').stdout).toContain('Nothing to change');
    space.devops('uninstall --user');
    expect(space.snapshot()).toEqual(before);
  });

  test('refuses TOML that does not parse, and changes nothing', () => {
    const space = folders({ [CONFIG]: 'model = ' });
    const { status, stderr } = space.devops('init --agent codex');
    expect([status, stderr]).toEqual([2, expect.stringContaining('config.toml is not valid TOML')]);
    expect(existsSync(space.path(HOOKS))).toBe(false);
  });

  test('does not tell you to untrack a config.toml that the team shares', () => {
    const space = folders({ [CONFIG]: 'model = "x"\n' });
    space.git('add', CONFIG);
    const { stdout, stderr } = space.devops('init --agent codex');
    expect(stdout + stderr).not.toContain('Untrack');
  });
});

describe('doctor', () => {
  function reviewed() {
    const box = wired({ 'sub/a.txt': '' });
    trustInCodex(box);
    return box;
  }

  test('names both trust steps after init, and nothing once they are done', () => {
    expect(wired().faults()).toEqual([
      expect.stringMatching(/does not trust this project.*trust_level = "trusted"/),
      expect.stringMatching(/review them: 7 of ours.*Hooks need review/),
    ]);
    const box = reviewed();
    expect([box.faults(), box.faults({ cwd: join(box.project, 'sub') })]).toEqual([[], []]);
  });

  test.each([
    ['an untrusted project', USER_CONFIG, '"trusted"', '"untrusted"', /does not trust this project/],
    ['a hook changed since its review', USER_CONFIG, 'sha256:', 'sha256:0', /review them: 1 of ours/],
    ['a hook moved since its review', HOOKS, '"PreToolUse": [', '$&{"hooks":[]},', /review them: 1 of ours/],
    ['a hook that is switched off', USER_CONFIG, /$/, 'enabled = false\n', /switched off.*\/hooks/],
    ['hooks off for the user', USER_CONFIG, /$/, '[features]\nhooks = false\n', /switches hooks off.*remove/],
    ['hooks off for the project', CONFIG, /$/, 'hooks = false\n', /project.*switches hooks off/],
    ['terminals back on', CONFIG, 'false', 'true', /set `unified_exec_tty = false`.*project/],
    ['a comment in hooks.json', HOOKS, /^/, '// mine\n', /not plain JSON.*remove/],
    ['a hook that fails open', HOOKS, /,\s*"onFailure": "block"/, '', /altered.*devops init --agent codex/],
  ])('finds %s', (_, file, from, to, fault) => {
    const box = reviewed();
    box.put(file, box.read(file).replace(from, to));
    expect(box.faults()).toContainEqual(expect.stringMatching(fault));
  });

  test('finds a worktree with no .codex folder, which init mends', () => {
    const box = reviewed();
    const cwd = join(box.home, 'tree');
    box.git('commit', '--allow-empty', '-m', 'start');
    box.git('worktree', 'add', cwd);
    expect(box.faults({ cwd })[0]).toMatch(/no .codex folder.*devops init --agent codex/);
    box.devops(['init', '--agent', 'codex'], { cwd });
    expect(box.faults({ cwd })).toEqual([]);
  });

  test("finds hooks switched off by a subfolder's config", () => {
    const box = reviewed();
    box.put(`sub/${CONFIG}`, '[features]\nhooks = false\n');
    expect(box.faults({ cwd: join(box.project, 'sub') })).toEqual([expect.stringContaining('switches hooks off')]);
  });
});
