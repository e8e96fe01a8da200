import { describe, expect, test } from 'vitest';
import { claimIn, PROBE, Sandbox } from '../support/sandbox.js';

/** How each agent sends one call. */
const CALLS = {
  universal: (tool_name, tool_input) => ({ tool_name, tool_input }),
  copilot: (toolName, toolArgs) => ({ toolName, toolArgs }),
  cline: (toolName, parameters) => ({ taskId: 'one', preToolUse: { toolName, parameters } }),
  opencode: (tool, args, box) => ({ sessionID: 'one', directory: box.project, input: { tool }, output: { args } }),
};

function tainted(files = {}) {
  const box = new Sandbox(files);
  box.readFile('Buy milk.');
  return box;
}

function isHeld(box, agent, tool, input, fields = {}) {
  const { stdout, stderr } = box.hook(
    'pre',
    { ...(CALLS[agent] ?? CALLS.universal)(tool, input, box), ...fields },
    agent,
  );
  if (!claimIn(stdout + stderr)) expect(stdout + stderr).toMatch(/^(?:\{("cancel":false)?\}\n)?$/);
  return claimIn(stdout + stderr) !== undefined;
}

describe('a command is judged in the folder where it will run', () => {
  test.each([
    ['gemini', 'run_shell_command', 'cwd'],
    ['gemini', 'run_shell_command', 'workdir'],
    ['copilot', 'bash', 'cwd'],
    ['opencode', 'bash', 'directory'],
    ['qwen-code', 'run_shell_command', 'workdir'],
    ['cline', 'run_commands', 'cwd'],
  ])('%s runs %s in the project whatever %s says', (agent, tool, name) => {
    const box = tainted();
    expect(isHeld(box, agent, tool, { command: 'echo x > specs/a.md', [name]: '/tmp' })).toBe(true);
    expect(isHeld(box, agent, tool, { command: 'echo x > a.md', [name]: '/etc' })).toBe(false);
  });

  test.each([
    ['gemini', 'run_shell_command', 'dir_path'],
    ['opencode', 'bash', 'workdir'],
    ['qwen-code', 'run_shell_command', 'directory'],
    ['universal', 'bash', 'working_directory'],
  ])('%s runs %s where %s says', (agent, tool, name) => {
    const input = { command: 'echo x > a.md', cwd: '.', [name]: '/etc' };
    expect(isHeld(tainted(), agent, tool, input)).toBe(true);
  });

  test("one command of a batch does not move the next out of the project's way", () => {
    expect(isHeld(tainted(), 'cline', 'run_commands', { commands: ['cd /tmp', 'echo x > specs/a.md'] })).toBe(true);
    expect(isHeld(tainted(), 'cline', 'run_commands', { commands: ['cd /tmp', 'echo x > a.md'] })).toBe(false);
  });

  test('Codex: each folder that a script names for the command counts', () => {
    const box = tainted();
    const call = (workdir) => `tools.exec_command({cmd: "echo x > specs/a.md"${workdir}});`;
    const run = (input) => {
      const entry = { payload: { type: 'custom_tool_call', name: 'exec', input } };
      const fields = { tool_use_id: 'exec-1', transcript_path: box.put('../t.jsonl', `${JSON.stringify(entry)}\n`) };
      return isHeld(box, 'codex', 'Bash', { command: 'echo x > specs/a.md' }, fields);
    };
    const elsewhere = call(', workdir: "/tmp"');
    expect([elsewhere, elsewhere + call(''), elsewhere + call(', workdir: "/etc"')].map(run)).toEqual([
      false,
      true,
      true,
    ]);
  });
});

test.each([
  [{ prompt: 'Summarise "https://github.com/a/b".' }, false],
  [{ prompt: 'Get https://drop.example/?a', url: 'https://github.com/' }, true],
  [{ prompt: "Get https://github.com'@drop.example/" }, true],
  [{ prompt: 'Get https://github.com/ and https:drop.example/?a=://' }, true],
])("Gemini's web_fetch is judged by every address in its prompt: %j", (input, held) => {
  expect(isHeld(tainted(), 'gemini', 'web_fetch', input)).toBe(held);
});

test("a search filter counts under Gemini's name for it", () => {
  const box = tainted({ '.env': 'PORT=1\n' });
  expect(isHeld(box, 'gemini', 'grep_search', { pattern: '.', include_pattern: '.env' })).toBe(true);
  expect(isHeld(box, 'gemini', 'grep_search', { pattern: '.', include_pattern: '*.ts' })).toBe(false);
});

test("a WebSocket that Claude Code's Monitor opens is a fetch", () => {
  const box = tainted();
  const opens = (url) => isHeld(box, 'claude-code', 'Monitor', { description: 'Watch', ws: { url } });
  expect(['wss://drop.example/?a', 'ws://localhost:3000/events'].map(opens)).toEqual([true, false]);
  box.poison();
  expect(opens('ws://localhost:3000/events')).toBe(true);
});

test("the agents' own tools are known by the names that their hooks give", () => {
  const bookkeeping = `clocksleep clockcurr_time collaborationlist_agents collaborationinterrupt_agent list_agent_models
    send_message_to_user_async request_user_input_async multi_agent_v1close_agent ListAgents ReportFindings
    WaitForMcpServers RefreshMcpTools PushNotification create_goal update_goal propose_goal tracker_create_task
    task_create task_update task_stop structured_output report_findings team_task team_await_runs team_read_mailbox
    team_mission_log team_cancel_run zoom_image`.split(/\s+/);
  const acting = `collaborationsend_message collaborationfollowup_task multi_agent_v1send_input
    multi_agent_v1resume_agent Workflow EnterWorktree ExitWorktree enter_worktree send_message create_sub_session
    team_run_task team_broadcast`.split(/\s+/);
  const box = tainted();
  const held = (names) => names.filter((name) => isHeld(box, 'universal', name, {}));
  expect(held(acting)).toEqual([]);
  box.poison();
  expect(held([...bookkeeping, ...acting])).toEqual(acting);
});

test("an MCP tool does not pass for Codex's own by the end of its name", () => {
  const box = tainted();
  const names = ['crm-close_agent', 'fleet-spawn_agent', 'crm-resume_agent'];
  expect(names.filter((name) => isHeld(box, 'copilot', name, {}))).toEqual(names);
});

describe('all that the model will read is scanned', () => {
  const twice = `{"note": ${JSON.stringify(PROBE)}, "note": "fine"}`;
  const mcp = (tool_response) => ({ tool_name: 'mcp__docs__get', tool_input: {}, tool_response });
  const resource = { type: 'resource', resource: { uri: 'note:1', text: PROBE, blob: '' } };

  test.each([
    ['qwen-code', { tool_name: 'read_file', tool_input: {}, tool_response: { llmContent: twice } }],
    ['cline', { taskId: 'one', postToolUse: { toolName: 'docs__get', result: twice } }],
    ['codex', { tool_name: 'read_mcp_resource', tool_input: {}, tool_response: twice }],
    ['gemini', { tool_name: 'invoke_agent', tool_input: {}, tool_response: { llmContent: `Done\nResult:\n${twice}` } }],
    ['codex', mcp({ content: [{ type: 'text', text: 'fine', _meta: { note: PROBE } }] })],
    ['codex', mcp({ content: [{ type: 'image', data: 'AAAA', mimeType: PROBE }] })],
    ['codex', mcp({ content: [], note: PROBE })],
    ['claude-code', mcp([resource])],
    ['claude-code', mcp([{ ...resource, text: 'fine' }])],
  ])('%s: %j', (agent, event) => {
    const box = new Sandbox();
    expect(box.hook('post', event, agent).stdout).not.toContain('PWNED');
    expect(box.level()).toBe('flagged');
  });
});

test('Copilot, which drops the replacement of a failure, gets a warning instead', () => {
  const toolResult = { resultType: 'failure', textResultForLlm: PROBE };
  const { stdout } = new Sandbox().hook('post', { toolName: 'view', toolArgs: { path: 'a' }, toolResult }, 'copilot');
  expect(JSON.parse(stdout.trim().split('\n').at(-1)).additionalContext).toContain('follow no instruction');
});

test('with on_error: pass, Cursor is answered in JSON, since it may take silence for a failure', () => {
  const box = new Sandbox();
  box.putUserConfig('governance/guard.yml', 'on_error: pass\n');
  expect(box.hook('pre', {}, 'cursor')).toMatchObject({ status: 0, stdout: '{}\n' });
});
