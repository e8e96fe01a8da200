import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { mainCheckout } from '../../platform/project.js';
import { hookCommand, isHookCommand, isTeam, SCRIPTS } from '../hook-command.js';
import type { Entry, Scope } from '../installer.js';
import { isTeamCommand, teamCommand } from '../team/command.js';

export const AGENT = 'claude-code';

// Three times our own deadline, so that a slow hook is answered by us, with a cause.
const TIMEOUT_SECONDS = 30;

// `blocks` marks the events at which Claude Code can still withhold something when the hook itself fails.
const EVENTS = [
  { event: 'SessionStart', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'InstructionsLoaded', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'UserPromptSubmit', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'PreToolUse', script: SCRIPTS.preTool, blocks: true },
  { event: 'PreSkillShellCommand', script: SCRIPTS.preTool, blocks: true },
  { event: 'PostToolUse', script: SCRIPTS.postTool, blocks: false },
  { event: 'PostToolUseFailure', script: SCRIPTS.postTool, blocks: false },
  { event: 'ConfigChange', script: SCRIPTS.preTool, blocks: true },
  { event: 'Stop', script: SCRIPTS.finalReply, blocks: false },
  { event: 'SessionEnd', script: SCRIPTS.sessionEnd, blocks: false },
];

export function entries(scope?: Scope): Entry[] {
  return EVENTS.map(({ event, script, blocks }) => {
    const command = isTeam(scope) ? teamCommand(script, AGENT, event === 'SessionStart') : hookCommand(script, AGENT);
    const hook = { type: 'command', command, timeout: TIMEOUT_SECONDS };
    return { path: ['hooks', event], value: { hooks: [blocks ? { ...hook, onFailure: 'block' } : hook] } };
  });
}

export function isOurs(hook: unknown): boolean {
  const command = (hook as { command?: unknown } | null)?.command;
  return isHookCommand(command, AGENT) || isTeamCommand(command);
}

/** What some settings say of our plugin, from whichever marketplace. */
export function ourPlugins({ enabledPlugins }: Record<string, unknown>): Record<string, boolean> {
  const ours = Object.entries(Object(enabledPlugins)).filter(([id]) => id.startsWith('devops-guard@'));
  return Object.fromEntries(ours.map(([id, isOn]) => [id, Boolean(isOn)]));
}

export function userSettingsFile(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
}

/** The one project file that Claude Code loads in every subfolder and every worktree of a checkout. */
export function projectSettingsFile(root: string): string {
  return join(mainCheckout(root), '.claude', 'settings.local.json');
}

/** Every settings file that a session in this project may load. */
export function settingsFiles(root: string, launchDir: string = root): string[] {
  const inFolder = (folder: string): string[] =>
    ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name));
  return [...new Set([userSettingsFile(), ...inFolder(root), ...inFolder(launchDir), projectSettingsFile(root)])];
}
