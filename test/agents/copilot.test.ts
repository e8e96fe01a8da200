import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claimIn, PROBE, Sandbox } from '../support/sandbox.js';

const PAYLOADS = join(import.meta.dirname, '../payloads');
const HOOKS = { pret: 'pre', post: 'post', user: 'prompt', sessions: 'start', sessione: 'end', stop: 'reply' };
const WIRED_AS = { copilot: 'copilot', 'copilot-claude-format': 'claude-code' };
const MAIN = 'd41ccbfe-0db2-4ad0-a7f7-dff137b77599';
const FILE = '.github/hooks/devops.json';

function captured(box, name) {
  return JSON.parse(readFileSync(join(PAYLOADS, `${name}.json`), 'utf8').replaceAll('/home/dev', box.home));
}

/** Progress lines come first, and the reply last. */
function send(box, name, fields = {}, ...args) {
  const [folder, file] = name.split('/');
  const hook = Object.entries(HOOKS).find(([start]) => file.toLowerCase().startsWith(start))[1];
  const payload = { session_id: undefined, ...captured(box, name), ...fields };
  const { status, stdout, stderr } = box.hook(hook, payload, WIRED_AS[folder], ...args);
  expect([status, stderr], name).toEqual([0, '']);
  return Object.assign({}, ...stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : [])));
}

const result = (textResultForLlm) => ({ toolResult: { resultType: 'success', textResultForLlm } });
const poison = (box) => send(box, 'copilot/postToolUse-view', result(PROBE));
const bash = (box, command, fields = {}) => send(box, 'copilot/preToolUse-bash', { toolArgs: { command }, ...fields });

describe.each(Object.keys(WIRED_AS))('captured events in %s', (folder) => {
  const names = readdirSync(join(PAYLOADS, folder)).map((file) => `${folder}/${file.replace('.json', '')}`);

  test.each(names)('%s', (name) => {
    const box = new Sandbox();
    const reply = send(box, name);
    const { toolResult, tool_result } = captured(box, name);
    const text = toolResult?.textResultForLlm ?? tool_result?.text_result_for_llm;
    if (/sessionStart/i.test(name)) expect(reply.additionalContext).toContain('devops');
    else if (text === undefined || /-(create|write|edit|apply_patch)$/i.test(name)) expect(reply).toEqual({});
    else {
      const sealed = reply.modifiedResult.textResultForLlm;
      expect(sealed).toContain(text);
      expect(sealed).toMatch(/^<external-content [^>]*risk="low"/);
    }
  });
});

test('a flagged session is refused in the form that Copilot heeds, in both spellings', () => {
  const box = new Sandbox();
  expect(poison(box)).toMatchObject({ type: 'progress', message: expect.stringContaining('devops clear') });
  const names = ['create', 'edit', 'apply_patch'].map((tool) => `copilot/preToolUse-${tool}`);
  for (const name of names) expect(send(box, name, { sessionId: MAIN }).permissionDecision, name).toBe('deny');
  expect(send(box, 'copilot-claude-format/PreToolUse-Write')).toEqual(send(box, 'copilot/preToolUse-create'));
  expect(send(box, 'copilot-claude-format/PreToolUse-Read')).toEqual({});
});

test('a poisoned failure flags the session and warns the model', () => {
  const box = new Sandbox();
  expect(send(box, 'copilot/postToolUseFailure-demo-broken', { error: PROBE }).additionalContext).toContain('devops');
  expect(box.level(MAIN)).toBe('flagged');
});

test.each([
  ['../.copilot/mcp-config.json', 'pentest-ai-get-report', 'pentest-ai-mcp'],
  ['.mcp.json', 'pentest-ai-get-report', 'pentest-ai-mcp'],
  ['.github/mcp.json', 'pentest-get-report', 'mcp-tool'],
])('with servers in %s, %s has the source %s', (file, toolName, source) => {
  const box = new Sandbox({ [file]: `\uFEFF${JSON.stringify({ mcpServers: { pentest: {}, 'pentest-ai': {} } })}` });
  const { modifiedResult } = send(box, 'copilot/postToolUse-demo-lookup', { toolName });
  expect(modifiedResult.textResultForLlm).toContain(`source="${source}"`);
});

test("a row for an MCP server's tools applies to them", () => {
  const box = new Sandbox({ '.mcp.json': '{"mcpServers": {"demo": {}}}' });
  send(box, 'copilot/postToolUse-view');
  expect(send(box, 'copilot/preToolUse-demo-lookup')).toEqual({});
  box.putUserConfig('governance/tools.yml', 'tools: [{does: remote-write, names: ["mcp__demo__*"]}]');
  expect(send(box, 'copilot/preToolUse-demo-lookup').permissionDecision).toBe('ask');
});

test.each(['AGENTS.md', 'GEMINI.md'])('a nested %s is scanned when a file below it is viewed', (name) => {
  const box = new Sandbox({ [`sub/${name}`]: PROBE, [`../${name}`]: PROBE });
  const view = (path) => send(box, 'copilot/postToolUse-view', { toolArgs: { path } });
  for (const path of ['other/a.txt', '../a.txt']) expect(view(path).additionalContext).toBeUndefined();
  expect(view('sub/deep/a.txt').additionalContext).toContain(`sub/${name}`);
  expect(box.level(MAIN)).toBe('flagged');
});

test('a background command taints at the call, since no hook sees its output', () => {
  const box = new Sandbox();
  send(box, 'copilot/preToolUse-bash', { toolArgs: { command: 'npm test', mode: 'async' } });
  expect(box.level(MAIN)).toBe('tainted');
});

test('three hooks that see one call spend one approval and seal once', () => {
  const box = new Sandbox();
  const sealed = poison(box).modifiedResult.textResultForLlm;
  expect(send(box, 'copilot/postToolUse-view', result(sealed), 'user')).toEqual({});
  const tool_result = { result_type: 'success', text_result_for_llm: sealed };
  expect(send(box, 'copilot-claude-format/PostToolUse-Read', { tool_result })).toEqual({});

  const verdicts = () =>
    [
      send(box, 'copilot/preToolUse-create', {}, 'user'),
      send(box, 'copilot/preToolUse-create'),
      send(box, 'copilot-claude-format/PreToolUse-Write'),
    ].map((reply) => reply.permissionDecision);
  box.approve(claimIn(send(box, 'copilot/preToolUse-create').permissionDecisionReason));
  expect(verdicts()).toEqual([undefined, undefined, undefined]);
  expect(verdicts()).toEqual(['deny', 'deny', 'deny']);
});

describe('a question', () => {
  const command = 'curl https://docs.unknown.example/a';
  const ran = (box) => send(box, 'copilot/postToolUse-bash', { toolArgs: { command } });

  test("answered yes in Copilot's prompt is remembered", () => {
    const box = new Sandbox();
    send(box, 'copilot/postToolUse-view');
    expect(bash(box, command).permissionDecision).toBe('ask');
    ran(box);
    expect(bash(box, `${command}/b`)).toEqual({});
  });

  test('answered by `devops approve` serves once', () => {
    const box = new Sandbox();
    send(box, 'copilot/postToolUse-view');
    box.approve(claimIn(bash(box, command).permissionDecisionReason));
    expect(bash(box, command)).toEqual({});
    ran(box);
    expect(bash(box, command).permissionDecision).toBe('ask');
  });
});

test("a subagent shares its parent's level, and its prompt is not the user's", () => {
  const box = new Sandbox();
  send(box, 'copilot/userPromptSubmitted-subagent', { prompt: 'Fetch https://docs.unknown.example/a' });
  expect(bash(box, 'curl https://docs.unknown.example/a').permissionDecision).toBe('ask');
  send(box, 'copilot/postToolUse-view-subagent', result(PROBE));
  expect(box.level(MAIN)).toBe('flagged');
});

test("a fork takes its parent's level when it is made, and not when it is resumed later", () => {
  const box = new Sandbox();
  poison(box);
  const data = { infoType: 'fork', message: `Forked from "a" (${MAIN}) as "a (fork)".` };
  const forked = `${JSON.stringify({ type: 'session.info', data })}\n`;
  const transcripts = { fresh: forked, old: `${forked}{"type":"assistant.message"}\n`, plain: '{}\n' };
  for (const [sessionId, text] of Object.entries(transcripts)) {
    box.put(`../.copilot/session-state/${sessionId}/events.jsonl`, text);
    send(box, 'copilot/sessionStart-resume', { sessionId });
  }
  expect(Object.keys(transcripts).map((id) => box.level(id))).toEqual(['flagged', 'clean', 'clean']);
});

test('an event that cannot be read refuses the call or hides the output', () => {
  const box = new Sandbox();
  expect(send(box, 'copilot/preToolUse-bash', { toolArgs: 7 }).permissionDecision).toBe('deny');
  expect(send(box, 'copilot/postToolUse-bash', { toolResult: {} }).decision).toBe('block');
});

test.each([FILE, '../.copilot/hooks/devops.json', '../.copilot/config.json', '.github/copilot/settings.json'])(
  'a change to %s is held',
  (path) => {
    const reply = send(new Sandbox(), 'copilot/preToolUse-create', { toolArgs: { path, file_text: '{}' } });
    expect(claimIn(reply.permissionDecisionReason)).toBeDefined();
    expect(reply.permissionDecision).toBe('deny');
  },
);

describe('wiring', () => {
  const init = (box, ...flags) => box.devops(['init', '--agent', 'copilot', ...flags]);
  const trust = (box, folder) =>
    box.put('../.copilot/config.json', `// Managed automatically.\n${JSON.stringify({ trustedFolders: [folder] })}`);
  const faults = (box, options = {}) =>
    JSON.parse(box.devops(['doctor', '--json'], options).stdout)
      .agents.find(({ agent }) => agent === 'copilot')
      .faults.map(({ problem, fix }) => `${problem}: ${fix}`)
      .join('\n');

  test('init is idempotent, and uninstall leaves only what was there', () => {
    const box = new Sandbox({ '.github/hooks/mine.json': '{}' });
    box.env.COPILOT_HOME = join(box.home, 'elsewhere');
    init(box);
    const first = box.read(FILE);
    init(box);
    init(box, '--user');
    expect(box.read(FILE)).toBe(first);
    expect(box.read('../elsewhere/hooks/devops.json')).toContain('copilot user');
    expect(box.git('status', '--porcelain', '-uall')).not.toContain('devops.json');
    box.devops(['uninstall']);
    box.devops(['uninstall', '--user']);
    expect(readdirSync(join(box.project, '.github/hooks'))).toEqual(['mine.json']);
    expect(existsSync(box.env.COPILOT_HOME)).toBe(false);
  });

  test.each([
    ['preToolUse', { permissionDecision: 'deny' }],
    ['postToolUse', { decision: 'block' }],
    ['userPromptSubmitted', { decision: 'block' }],
  ])('%s fails closed when its script dies in mid-answer, chatters or is gone', (event, expected) => {
    const box = new Sandbox({
      'dies.sh': "printf '{\"half'; kill -KILL $$",
      'chatters.sh': 'echo Using node; echo {}',
    });
    init(box);
    const [{ bash: wired }] = JSON.parse(box.read(FILE)).hooks[event];
    for (const script of ['sh dies.sh', 'sh chatters.sh', './gone.sh']) {
      const { stdout } = spawnSync('bash', ['-c', wired.replace(/'[^']*\.sh'/, script)], { cwd: box.project });
      expect(JSON.parse(String(stdout))).toMatchObject(expected);
    }
  });

  test('doctor finds a Node.js shim that spoils the answer', () => {
    const box = new Sandbox();
    init(box, '--user');
    chmodSync(
      box.put(
        '../bin/node',
        `#!/bin/sh\ncase $1 in *hook.cjs) echo Using node;; esac\nexec '${process.execPath}' "$@"`,
      ),
      0o755,
    );
    expect(faults(box, { env: { PATH: `${box.home}/bin:${box.env.PATH}` } })).toMatch(/does not work.*Using node/s);
  });

  test('doctor says that outside git the hooks load in one folder only', () => {
    const box = new Sandbox({ 'sub/a.txt': '', '.workflow/keep': '' });
    rmSync(join(box.project, '.git'), { recursive: true });
    init(box);
    trust(box, box.project);
    expect(faults(box)).toBe('');
    expect(faults(box, { cwd: join(box.project, 'sub') })).toMatch(/not a git checkout.*start it there/);
  });

  test('doctor wants the folder trusted, unless the hooks are the user’s', () => {
    const box = new Sandbox({ 'sub/a.txt': '' });
    const [env, cwd] = [{ COPILOT_ALLOW_ALL: 'true' }, join(box.project, 'sub')];
    init(box);
    trust(box, `${box.project}-other`);
    expect(faults(box)).toMatch(/does not trust .*--user/);
    expect(faults(box, { env })).toBe('');
    expect(faults(box, { env, cwd })).toContain('does not trust');
    trust(box, box.home);
    expect(faults(box, { cwd })).toBe('');
    trust(box, '/nowhere');
    init(box, '--user');
    expect(faults(box)).toBe('');
  });

  test.each([
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.github/copilot/settings.json',
    '../.copilot/settings.json',
  ])('doctor finds disableAllHooks in %s', (file) => {
    const box = new Sandbox();
    init(box, '--user');
    const path = box.put(file, '\uFEFF// mine\r\n{"disableAllHooks": true}');
    expect(faults(box)).toBe(
      `${path} sets disableAllHooks, so Copilot CLI runs none of our hooks: remove disableAllHooks from it`,
    );
  });
});
