import { homedir } from 'node:os';
import { join } from 'node:path';
import { isPreToolUseDenial } from './diagnose.js';
import { failingAloud, hookCommand, SCRIPTS } from './hook-command.js';
import type { Entry, Installer, Scope } from './installer.js';
import { hookSwitches, settingsFile } from './qwen-switches.js';
import { baseOf, loadedAtRootOnly } from './scope.js';
import { inJsonFile } from './wiring.js';

const AGENT = 'qwen-code';

/** From 1000 up, a timeout is in milliseconds in every version. Smaller ones changed their unit. */
const TIMEOUT_MS = 30_000;

const EVENTS = [
  { event: 'SessionStart', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'UserPromptSubmit', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'PreToolUse', script: SCRIPTS.preTool, blocks: true },
  { event: 'PostToolUse', script: SCRIPTS.postTool, blocks: false },
  { event: 'PostToolUseFailure', script: SCRIPTS.postTool, blocks: false },
  { event: 'SessionEnd', script: SCRIPTS.sessionEnd, blocks: false },
];

function entries(scope: Scope): Entry[] {
  return EVENTS.map(({ event, script, blocks }) => {
    const plain = hookCommand(script, AGENT, scope);
    const hook = { type: 'command', command: blocks ? failingAloud(plain) : plain, timeout: TIMEOUT_MS };
    return { path: ['hooks', event], value: { hooks: [hook] } };
  });
}

export const qwenCode: Installer = {
  name: AGENT,
  title: 'Qwen Code',
  programs: ['qwen'],
  traces: (scope) => [join(homedir(), '.qwen'), join(baseOf(scope), '.qwen')],
  wiring: (scope) => [inJsonFile(settingsFile(baseOf(scope)), AGENT, entries(scope))],
  faults: (situation) => [...hookSwitches(situation.cwd), ...loadedAtRootOnly(qwenCode, situation)],
  limits: [
    'Nothing is sealed. Flagged output is withheld, except that of a failed call, which gets a warning.',
    'What the `monitor` tool prints reaches the model unscanned. Starting it taints the conversation.',
    '`qwen --safe-mode` and `qwen --bare` run no hooks.',
    'In versions that send no `submitted_prompt`, your own prompts count as untrusted.',
    'Whether a folder must be trusted, and which id a resumed session has, is not documented.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: failingAloud(hookCommand(SCRIPTS.preTool, AGENT, scope)),
    event: {
      hook_event_name: 'PreToolUse',
      session_id: session,
      cwd,
      tool_name: 'run_shell_command',
      tool_input: { command },
    },
    isRefusal: isPreToolUseDenial,
  }),
};
