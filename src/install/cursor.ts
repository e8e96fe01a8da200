import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseObject } from '../text/json.js';
import { shellWord } from '../text/shell-word.js';
import { notPlainJson, settingsIn } from './diagnose.js';
import { hookCommand, SCRIPTS } from './hook-command.js';
import type { Entry, Fault, Installer, Scope, Situation } from './installer.js';
import { baseOf, loadedAtRootOnly } from './scope.js';
import { inJsonFile } from './wiring.js';

const AGENT = 'cursor';

// Shell and MCP calls also fire hooks of their own. Deciding there too would cost a second approval.
const EVENTS = [
  { event: 'sessionStart', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'beforeSubmitPrompt', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'subagentStart', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'preToolUse', script: SCRIPTS.preTool, blocks: true },
  { event: 'beforeReadFile', script: SCRIPTS.postTool, blocks: true },
  { event: 'postToolUse', script: SCRIPTS.postTool, blocks: false },
  { event: 'postToolUseFailure', script: SCRIPTS.postTool, blocks: false },
  { event: 'sessionEnd', script: SCRIPTS.sessionEnd, blocks: false },
];

const EDITOR_SETTINGS = ['.config', 'Library/Application Support'].map(
  (folder) => `${folder}/Cursor/User/settings.json`,
);

function hooksFile(scope: Scope): string {
  return join(baseOf(scope), '.cursor', 'hooks.json');
}

function entries(scope: Scope): Entry[] {
  return EVENTS.map(({ event, script, blocks }) => ({
    path: ['hooks', event],
    value: { command: hookCommand(script, AGENT, scope), timeout: 30, ...(blocks && { failClosed: true }) },
  }));
}

/** Cursor keeps its trusted folders in a database of its own, so a hook that has fired is the only evidence. */
function mayBeUntrusted({ scopes, hasFired }: Situation): boolean {
  return !hasFired && scopes.every(({ kind }) => kind === 'project');
}

function faults(situation: Situation): Fault[] {
  const unversioned = situation.scopes.map(hooksFile).filter((file) => settingsIn(file).version !== 1);
  const asksForTrust = EDITOR_SETTINGS.some(
    (file) => settingsIn(join(homedir(), file))['security.workspace.trust.enabled'] === true,
  );
  const untrusted = {
    problem: 'Workspace trust is on in Cursor, and no hook has fired here to show that this folder is trusted',
    fix: 'trust the folder in Cursor and send one prompt, or run `devops init --agent cursor --user`',
  };
  return [
    ...unversioned.map((file) => ({ problem: `${file} is not marked as version 1`, fix: 'set "version": 1 in it' })),
    ...(asksForTrust && mayBeUntrusted(situation) ? [untrusted] : []),
    ...loadedAtRootOnly(cursor, situation),
  ];
}

export const cursor: Installer = {
  name: AGENT,
  title: 'Cursor',
  isFromDocs: true,
  programs: ['cursor', 'cursor-agent'],
  traces: (scope) => [join(homedir(), '.cursor'), join(baseOf(scope), '.cursor')],
  wiring: (scope) => [inJsonFile(hooksFile(scope), AGENT, entries(scope), { version: 1 })],
  faults,
  steps: (situation) => [
    ...(mayBeUntrusted(situation)
      ? ['Trust this folder if Cursor asks: project hooks run only in a trusted workspace.']
      : []),
    ...notPlainJson(cursor, situation),
  ],
  limits: [
    'Calls are held, never asked about: Cursor does not enforce a question for every tool.',
    'Only MCP results are sealed. A flagged file is withheld; other output is scanned and gets a warning.',
    'What Grep finds in a folder reaches the model unscanned. The search taints the conversation.',
    'A subagent names no parent, so it takes the level of every chat that has just started one.',
    'Whether web tools fire hooks, and which id a resumed chat has, is not documented.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: `cd ${shellWord(scope.kind === 'user' ? dirname(hooksFile(scope)) : scope.root)} && ${hookCommand(SCRIPTS.preTool, AGENT, scope)}`,
    event: {
      hook_event_name: 'preToolUse',
      conversation_id: session,
      workspace_roots: [cwd],
      tool_name: 'Shell',
      tool_input: { command },
    },
    // With `failClosed`, an answer that is not JSON refuses too.
    isRefusal: ({ status, stdout }) =>
      status !== 0 || !parseObject(stdout) || parseObject(stdout)?.permission === 'deny',
  }),
};
