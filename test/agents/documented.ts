import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

// These four agents are played here from their documentation: where it finds hooks, what it sends
// them, and what it takes for a refusal. The hooks are the ones that `devops init` wired.

const listed = (file, event) => (existsSync(file) ? (parse(readFileSync(file, 'utf8')).hooks[event] ?? []) : []);
export const replyOf = ({ stdout }) => (stdout ? JSON.parse(stdout) : undefined);

export const AGENTS = {
  cursor: {
    files: ['.cursor/hooks.json', '../.cursor/hooks.json'],
    hooks: listed,
    common: (box, event) => ({
      conversation_id: 'one',
      hook_event_name: event,
      cursor_version: '2.6.0',
      workspace_roots: [box.project],
    }),
    shell: (command, id) => ['preToolUse', { tool_name: 'Shell', tool_input: { command }, tool_use_id: id }],
    write: (path, id) => ['preToolUse', { tool_name: 'Write', tool_input: { path, contents: 'x' }, tool_use_id: id }],
    prompt: (prompt) => ['beforeSubmitPrompt', { prompt, attachments: [] }],
    result: (text) => [
      'postToolUse',
      { tool_name: 'MCP:lookup', tool_input: {}, tool_output: JSON.stringify({ content: [{ type: 'text', text }] }) },
    ],
    refuses: (answer, hook) =>
      answer.status === 0 && answer.stdout
        ? replyOf(answer).permission === 'deny'
        : answer.status === 2 || hook.failClosed === true,
  },
  windsurf: {
    files: ['.windsurf/hooks.json', '../.codeium/windsurf/hooks.json', '.devin/hooks.json'],
    hooks: listed,
    common: (_box, event) => ({ agent_action_name: event, trajectory_id: 'one', execution_id: 'turn' }),
    shell: (command_line) => ['pre_run_command', { tool_info: { command_line } }],
    write: (file_path) => [
      'pre_write_code',
      { tool_info: { file_path, edits: [{ old_string: '', new_string: 'x' }] } },
    ],
    prompt: (user_prompt) => ['pre_user_prompt', { tool_info: { user_prompt } }],
    result: (mcp_result) => [
      'post_mcp_tool_use',
      { tool_info: { mcp_server_name: 'docs', mcp_tool_name: 'lookup', mcp_tool_arguments: {}, mcp_result } },
    ],
    refuses: ({ status }) => status === 2,
  },
  cline: {
    files: ['.clinerules/hooks/PreToolUse', '../Documents/Cline/Hooks/PreToolUse'],
    hooks: (file, event) => [join(file, '..', event)].filter(existsSync).map((script) => ({ command: `'${script}'` })),
    common: () => ({ taskId: 'one' }),
    shell: (command) => [
      'PreToolUse',
      { preToolUse: { toolName: 'run_commands', parameters: { commands: JSON.stringify(['pwd', command]) } } },
    ],
    write: (path) => ['PreToolUse', { preToolUse: { toolName: 'editor', parameters: { path, new_text: 'x' } } }],
    prompt: (prompt) => ['UserPromptSubmit', { userPromptSubmit: { prompt } }],
    result: (result) => ['PostToolUse', { postToolUse: { toolName: 'docs__lookup', parameters: {}, result } }],
    refuses: (answer) => replyOf(answer).cancel === true,
  },
  'qwen-code': {
    files: ['.qwen/settings.json', '../.qwen/settings.json'],
    hooks: (file, event) => listed(file, event).flatMap((group) => group.hooks),
    common: (box, event) => ({ session_id: 'one', cwd: box.project, hook_event_name: event }),
    shell: (command, id) => [
      'PreToolUse',
      { tool_name: 'run_shell_command', tool_input: { command }, tool_use_id: id },
    ],
    write: (file_path, id) => [
      'PreToolUse',
      { tool_name: 'write_file', tool_input: { file_path, content: 'x' }, tool_use_id: id },
    ],
    prompt: (prompt) => ['UserPromptSubmit', { prompt, submitted_prompt: prompt }],
    result: (llmContent) => [
      'PostToolUse',
      { tool_name: 'web_fetch', tool_input: { url: 'https://docs.example/' }, tool_response: { llmContent } },
    ],
    refuses: (answer) =>
      (answer.status === 2 && answer.stderr !== '') ||
      replyOf(answer)?.hookSpecificOutput?.permissionDecision === 'deny',
  },
};

/** A sandbox with one agent wired, and that agent's side of the exchange. */
export function play(name, files = {}) {
  const agent = AGENTS[name];
  const box = new Sandbox(files);
  expect(box.devops(['init', '--agent', name]).status).toBe(0);
  const fire = (event, fields) => {
    const answers = agent.files
      .flatMap((file) => agent.hooks(join(box.project, file), event))
      .map((hook) => {
        const input = JSON.stringify({ ...agent.common(box, event), ...fields });
        const answer = spawnSync('/bin/sh', ['-c', hook.command], {
          cwd: box.project,
          env: box.env,
          input,
          encoding: 'utf8',
        });
        return { ...answer, isRefusal: agent.refuses(answer, hook) };
      });
    expect(answers, `hooks for ${event}`).not.toEqual([]);
    return {
      ...answers.at(-1),
      refused: answers.some(({ isRefusal }) => isRefusal),
      said: answers.map(({ stdout, stderr }) => stdout + stderr).join(''),
    };
  };
  let calls = 0;
  const act = (kind) => (value, more) => {
    const [event, fields] = agent[kind](value, `call-${++calls}`);
    return fire(event, { ...fields, ...more });
  };
  return { box, fire, shell: act('shell'), write: act('write'), prompt: act('prompt'), result: act('result') };
}
