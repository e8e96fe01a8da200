import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { failingAloud, hookCommand, SCRIPTS, teamOnly } from '../hook-command.js';
import type { Entry, Scope } from '../installer.js';

export const AGENT = 'gemini';
export const HOOK_NAME = 'devops-guard';

const TIMEOUT_MS = 30_000;

// A refusal at the end of a turn would make Gemini start another.
const EVENTS = [
  { event: 'SessionStart', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'BeforeAgent', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'BeforeTool', script: SCRIPTS.preTool, blocks: true },
  { event: 'AfterTool', script: SCRIPTS.postTool, blocks: true },
  { event: 'AfterAgent', script: SCRIPTS.finalReply, blocks: false },
  { event: 'SessionEnd', script: SCRIPTS.sessionEnd, blocks: false },
];

/** The same for both scopes, since Gemini runs a hook once when the user's and the project's are alike. */
export function entries(scope?: Scope): Entry[] {
  return EVENTS.map(({ event, script, blocks }) => {
    const plain = hookCommand(script, AGENT, teamOnly(scope));
    // Gemini takes a missing script for a refusal, and exit 1 for a warning.
    const command = blocks ? failingAloud(plain) : `${plain} || exit 1`;
    return {
      path: ['hooks', event],
      value: { hooks: [{ name: HOOK_NAME, type: 'command', command, timeout: TIMEOUT_MS }] },
    };
  });
}

export function settingsFolder(scope: Scope): string {
  return resolve(scope.kind === 'user' ? process.env.GEMINI_CLI_HOME || homedir() : scope.root, '.gemini');
}

export function settingsFile(scope: Scope): string {
  return join(settingsFolder(scope), 'settings.json');
}
