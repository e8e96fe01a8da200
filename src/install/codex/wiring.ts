import { join } from 'node:path';
import { mainCheckout } from '../../platform/project.js';
import { hookCommand, SCRIPTS, teamOnly } from '../hook-command.js';
import type { Entry, Scope } from '../installer.js';
import { codexHome } from './config.js';

export const AGENT = 'codex';

// Without `onFailure`, Codex carries on when a hook crashes or is missing. It allows three seconds at the end.
const EVENTS = [
  { event: 'SessionStart', script: SCRIPTS.sessionStart },
  { event: 'UserPromptSubmit', script: SCRIPTS.userPrompt, onFailure: 'block' },
  { event: 'PreToolUse', script: SCRIPTS.preTool, onFailure: 'block' },
  { event: 'PostToolUse', script: SCRIPTS.postTool, onFailure: 'block' },
  { event: 'SubagentStop', script: SCRIPTS.finalReply },
  { event: 'Stop', script: SCRIPTS.finalReply },
  { event: 'SessionEnd', script: SCRIPTS.sessionEnd, timeout: 3 },
];

export function entries(scope?: Scope): Entry[] {
  return EVENTS.map(({ event, script, ...rest }) => ({
    path: ['hooks', event],
    value: { hooks: [{ type: 'command', command: hookCommand(script, AGENT, teamOnly(scope)), timeout: 30, ...rest }] },
  }));
}

/** A worktree runs the hooks of its main checkout, but only if it has a `.codex` folder of its own. */
export function hooksFile(scope: Scope): string {
  if (scope.kind === 'user') return join(codexHome(), 'hooks.json');
  return join(scope.isTeam ? scope.root : mainCheckout(scope.root), '.codex', 'hooks.json');
}

export function configFile(scope: Scope): string {
  return join(scope.kind === 'user' ? codexHome() : join(scope.root, '.codex'), 'config.toml');
}
