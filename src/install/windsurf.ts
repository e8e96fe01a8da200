import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { TEAM_LAUNCHER } from '../effects/team-files.js';
import { shellWord } from '../text/shell-word.js';
import { notPlainJson, settingsIn } from './diagnose.js';
import { namesHooks } from './files.js';
import { failingClosed, hookCommand, SCRIPTS } from './hook-command.js';
import type { Entry, Fault, Installer, Scope, Situation, Wiring } from './installer.js';
import { baseOf, loadedAtRootOnly } from './scope.js';
import { inJsonFile } from './wiring.js';

const AGENT = 'windsurf';

const EVENTS = [
  // Windsurf has no session start, so instruction files are scanned with each prompt.
  { event: 'pre_user_prompt', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'pre_user_prompt', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'pre_read_code', script: SCRIPTS.preTool, blocks: true },
  { event: 'pre_write_code', script: SCRIPTS.preTool, blocks: true },
  { event: 'pre_run_command', script: SCRIPTS.preTool, blocks: true },
  { event: 'pre_mcp_tool_use', script: SCRIPTS.preTool, blocks: true },
  { event: 'post_mcp_tool_use', script: SCRIPTS.postTool, blocks: false },
  { event: 'post_cascade_response', script: SCRIPTS.finalReply, blocks: false },
];

/** The editor and the JetBrains plugin each have a user file of their own. */
const FILES = { project: ['.windsurf/hooks.json'], user: ['.codeium/windsurf/hooks.json', '.codeium/hooks.json'] };

function entries(scope: Scope, slot = ''): Entry[] {
  return EVENTS.map(({ event, script, blocks }) => {
    const command = hookCommand(script, AGENT, scope) + slot;
    return { path: ['hooks', event], value: { command: blocks ? failingClosed(command) : command, show_output: true } };
  });
}

/**
 * Devin Desktop reads this file in place of the older one, or as well as it. So we never create it, which could switch
 * off the user's own hooks, and ours in it get a name of their own: a call that both files see spends one approval.
 */
const NEWER_FILE = '.devin/hooks.json';

function wiring(scope: Scope): Wiring[] {
  const newer = join(baseOf(scope), NEWER_FILE);
  return [
    ...FILES[scope.kind].map((file) => inJsonFile(join(baseOf(scope), file), AGENT, entries(scope))),
    ...(scope.kind === 'project' && existsSync(newer) ? [inJsonFile(newer, AGENT, entries(scope, ' devin'))] : []),
  ];
}

function superseded({ root, scopes }: Situation): Fault[] {
  const file = join(root, NEWER_FILE);
  const isWired = namesHooks(file) || JSON.stringify(settingsIn(file)).includes(TEAM_LAUNCHER);
  if (scopes.some(({ kind }) => kind === 'user') || !existsSync(file) || isWired) return [];
  return [
    {
      problem: `${file} has none of our hooks, and newer versions read it in place of .windsurf/hooks.json`,
      fix: 'run `devops init --agent windsurf`',
    },
  ];
}

function secondAgent(root: string): Fault[] {
  const file = join(root, '.devin', 'hooks.v1.json');
  if (!existsSync(file) || JSON.stringify(settingsIn(file)).includes('/hooks/universal')) return [];
  return [
    {
      problem: `${file} sets up Devin, a second agent in this editor, which does not run Cascade's hooks`,
      fix: 'wire it to the universal hooks as docs/agents.md shows, or delete that file and use Cascade only',
    },
  ];
}

export const windsurf: Installer = {
  name: AGENT,
  title: 'Windsurf',
  isFromDocs: true,
  programs: ['windsurf'],
  traces: (scope) => [
    join(homedir(), '.codeium', 'windsurf'),
    join(baseOf(scope), '.windsurf'),
    join(baseOf(scope), NEWER_FILE),
  ],
  wiring,
  faults: (situation) => [
    ...loadedAtRootOnly(windsurf, situation),
    ...superseded(situation),
    ...secondAgent(situation.root),
  ],
  steps: (situation) => notPlainJson(windsurf, situation),
  limits: [
    'Web fetches, searches and subagents fire no hook, so they cannot be stopped, and every conversation starts tainted.',
    'Shell output is unseen, and nothing is sealed. A flagged file is withheld; MCP results get a warning.',
    'Only Cascade is guarded, not the Devin agent.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    // The event names no workspace: that is where the hook runs.
    command: `cd ${shellWord(cwd)} && ${failingClosed(hookCommand(SCRIPTS.preTool, AGENT, scope))}`,
    event: { agent_action_name: 'pre_run_command', trajectory_id: session, tool_info: { command_line: command, cwd } },
    isRefusal: ({ status }) => status === 2,
  }),
};
