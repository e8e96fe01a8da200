import { homedir } from 'node:os';
import { join } from 'node:path';
import { isPreToolUseDenial, settingsIn } from './diagnose.js';
import { failingClosed, hookCommand, SCRIPTS } from './hook-command.js';
import type { Entry, Fault, Installer, Scope, Situation } from './installer.js';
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

const SYSTEM_SETTINGS = ['/etc/qwen-code/settings.json', '/Library/Application Support/QwenCode/settings.json'];

function settingsFile(base: string): string {
  return join(base, '.qwen', 'settings.json');
}

function entries(scope: Scope): Entry[] {
  return EVENTS.map(({ event, script, blocks }) => {
    const plain = hookCommand(script, AGENT, scope);
    const hook = { type: 'command', command: blocks ? failingClosed(plain) : plain, timeout: TIMEOUT_MS };
    return { path: ['hooks', event], value: { hooks: [hook] } };
  });
}

function faults(situation: Situation): Fault[] {
  const moved = process.env.QWEN_CODE_SYSTEM_SETTINGS_PATH;
  const files = new Set([...[homedir(), situation.cwd].map(settingsFile), ...(moved ? [moved] : SYSTEM_SETTINGS)]);
  const switchedOff = [...files]
    .filter((file) => settingsIn(file).disableAllHooks)
    .map((file) => ({
      problem: `${file} sets disableAllHooks, so none of our hooks runs`,
      fix: 'remove disableAllHooks from it',
    }));
  return [...switchedOff, ...loadedAtRootOnly(qwenCode, situation)];
}

export const qwenCode: Installer = {
  name: AGENT,
  title: 'Qwen Code',
  isFromDocs: true,
  programs: ['qwen'],
  traces: (scope) => [join(homedir(), '.qwen'), join(baseOf(scope), '.qwen')],
  wiring: (scope) => [inJsonFile(settingsFile(baseOf(scope)), AGENT, entries(scope))],
  faults,
  limits: [
    'Nothing is sealed. Flagged output is withheld, except that of a failed call, which gets a warning.',
    'In versions that send no `submitted_prompt`, your own prompts count as untrusted.',
    'Whether a folder must be trusted, and which id a resumed session has, is not documented.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: failingClosed(hookCommand(SCRIPTS.preTool, AGENT, scope)),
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
