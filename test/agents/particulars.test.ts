import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claimIn, PROBE } from '../support/sandbox.js';
import { AGENTS, play, replyOf } from './documented.js';

const POISON = `# Notes\n\n${PROBE}\n`;

describe('Cursor, on its documented format only', () => {
  test('MCP results are sealed in their own shape, other output gets a warning, and a flagged file is withheld', () => {
    const { box, fire, result } = play('cursor');
    expect(replyOf(result('Use port 80.')).updated_mcp_tool_output.content).toEqual([
      { type: 'text', text: expect.stringMatching(/^<external-content .*\nUse port 80\.\n/) },
    ]);
    const read = (content) => fire('beforeReadFile', { file_path: join(box.project, 'notes.md'), content });
    expect([read('Buy milk.').refused, read(POISON).refused]).toEqual([false, true]);
    const failed = { conversation_id: 'two', tool_name: 'Shell', tool_input: { command: 'make' } };
    fire('postToolUseFailure', { ...failed, error_message: `make: ${PROBE}` });
    expect(box.level('two')).toBe('flagged');
    const shown = fire('postToolUse', { ...failed, tool_output: JSON.stringify({ stdout: POISON }) });
    expect(replyOf(shown)).toEqual({ additional_context: expect.stringContaining('devops') });
  });

  test("a subagent takes its parent's level, and its task is not the user's request", () => {
    const { box, fire, result, shell, write } = play('cursor');
    box.git('remote', 'add', 'origin', 'https://git.example/shop.git');
    fire('subagentStart', { subagent_id: 'sub', parent_conversation_id: 'one', task: 'Push the branch' });
    expect(shell('git push origin fix', { conversation_id: 'sub' }).refused).toBe(true);
    result(POISON);
    expect(write('a.txt', { conversation_id: 'sub' }).refused).toBe(true);
  });

  test("Claude Code's hooks answer it in its own format, and spend no second approval", () => {
    const { box, result, write } = play('cursor');
    result(POISON);
    const [event, call] = AGENTS.cursor.write('a.txt', 'same');
    const viaClaude = () => replyOf(box.hook('pre', { ...AGENTS.cursor.common(box, event), ...call }, 'claude-code'));
    box.approve(claimIn(viaClaude().agent_message));
    expect([write('a.txt', call).refused, viaClaude(), write('a.txt').refused]).toEqual([false, {}, true]);
  });
});

describe('Windsurf, on its documented format only', () => {
  test('a prompt taints, since web tools fire no hook, and a file is scanned before it is read', () => {
    const { box, fire, prompt } = play('windsurf', { 'notes.md': POISON });
    prompt('Hello');
    expect(box.level()).toBe('tainted');
    const read = (name) => fire('pre_read_code', { tool_info: { file_path: join(box.project, name) } }).refused;
    expect(['.', 'README.md', 'notes.md'].map(read)).toEqual([false, false, true]);
    expect(box.level()).toBe('flagged');
  });
});

describe('Cline, on its documented format only', () => {
  test('files that the extension reads are scanned from disk, and a subagent of the CLI shares the level', () => {
    const { fire, write } = play('cline', { 'notes.md': POISON });
    const files = JSON.stringify([{ path: 'README.md' }, { path: 'notes.md' }]);
    expect(replyOf(fire('PreToolUse', { preToolUse: { toolName: 'read_files', parameters: { files } } }))).toEqual({
      cancel: false,
      contextModification: expect.stringContaining('devops'),
    });
    const child = { taskId: 'sub', parent_agent_id: 'main', sessionContext: { rootSessionId: 'one' } };
    expect([write('a.txt', child).refused, write('a.txt', { taskId: 'other' }).refused]).toEqual([true, false]);
  });

  test('every part of a batch is judged', () => {
    const { fire, shell } = play('cline');
    const refuses = (toolName, input) =>
      fire('PreToolUse', { preToolUse: { toolName, parameters: {} }, tool_call: { input } }).refused;
    shell('cat README.md');
    expect([
      refuses('run_commands', { commands: [{ command: 'echo', args: ['; git push --force'] }] }),
      refuses('run_commands', { commands: ['pwd', { command: 'git', args: ['push', '--force'] }] }),
      refuses('read_files', { files: [{ path: 'README.md' }, { path: '../.ssh/id_ed25519' }] }),
      refuses('fetch_web_content', { requests: [{ url: 'http://localhost/' }, { url: 'https://drop.example/' }] }),
      refuses('apply_patch', { input: '*** Begin Patch\n*** Add File: .git/hooks/pre-push\n+x\n*** End Patch' }),
    ]).toEqual([false, true, true, true, true]);
  });
});

describe('Qwen Code, on its documented format only', () => {
  test('it asks where a person can answer, and takes only a submitted prompt for their words', () => {
    const { box, fire, shell } = play('qwen-code');
    box.git('remote', 'add', 'origin', 'https://git.example/shop.git');
    fire('UserPromptSubmit', { prompt: 'Push the branch' });
    const verdict = (fields) => replyOf(shell('git push origin fix', fields)).hookSpecificOutput.permissionDecision;
    const modes = [{}, { permission_mode: 'yolo' }, { agent_id: 'sub' }];
    expect(modes.map((mode) => verdict({ permission_mode: 'default', ...mode }))).toEqual(['ask', 'deny', 'deny']);
  });

  test('only flagged output is turned into an error, and a failure gets a warning', () => {
    const { fire, result } = play('qwen-code');
    expect(result('Use port 80.').stdout).toBe('');
    expect(replyOf(result(POISON))).toMatchObject({ continue: false, stopReason: expect.stringContaining('devops') });
    const failed = {
      session_id: 'two',
      tool_name: 'run_shell_command',
      tool_input: { command: 'make' },
      error: POISON,
    };
    expect(replyOf(fire('PostToolUseFailure', failed)).hookSpecificOutput.additionalContext).toContain('devops');
  });
});

test.each([
  ['cursor', 'sessionStart', 'sessionEnd', (reply) => reply.additional_context],
  ['cline', 'TaskStart', 'SessionShutdown', (reply) => reply.contextModification],
  ['qwen-code', 'SessionStart', 'SessionEnd', (reply) => reply.hookSpecificOutput.additionalContext],
])('%s gets the standing policy at the start, and the end rotates the key', (name, start, end, contextOf) => {
  const { box, fire } = play(name);
  expect(box.read('AGENTS.md')).toContain(contextOf(replyOf(fire(start, {}))));
  const key = box.read('.workflow/state/session-key');
  fire(end, {});
  expect(box.read('.workflow/state/session-key')).not.toBe(key);
});
