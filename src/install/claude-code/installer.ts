import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mainCheckout } from '../../platform/project.js';
import { isPreToolUseDenial } from '../diagnose.js';
import { readExact } from '../files.js';
import { hookCommand, SCRIPTS, teamOnly } from '../hook-command.js';
import type { Fault, Installer, Scope, Situation } from '../installer.js';
import { inJsonFile } from '../wiring.js';
import { expectHooks } from './settings.js';
import { misshapenSetting, parseSettings } from './settings-shape.js';
import { offSwitches, steps } from './switches.js';
import { AGENT, entries, projectSettingsFile, userSettingsFile } from './wiring.js';

function settingsFile(scope: Scope): string {
  if (scope.kind === 'user') return userSettingsFile();
  return scope.isTeam ? join(scope.root, '.claude', 'settings.json') : projectSettingsFile(scope.root);
}

/** Why Claude Code would not load the hooks of one scope. */
function notLoaded(scope: Scope, cwd: string): Fault[] {
  const file = settingsFile(scope);
  const settings = parseSettings(readExact(file) ?? '');
  const misshapen = settings && misshapenSetting(settings);
  if (!settings)
    return [{ problem: `Claude Code ignores ${file}, because it has comments`, fix: 'remove the comments' }];
  if (misshapen)
    return [
      {
        problem: `Claude Code ignores ${file}, hooks included, because its "${misshapen}" is not valid`,
        fix: 'correct that value',
      },
    ];
  if (scope.kind === 'user' || cwd === scope.root) return [];
  if (scope.isTeam)
    return [
      {
        problem: `Claude Code loads the team's hooks only when started in ${scope.root} itself`,
        fix: 'run `devops init`',
      },
    ];
  const git = join(mainCheckout(scope.root), '.git');
  if (existsSync(git) && statSync(git).isDirectory()) return [];
  const problem = `This is not an ordinary git checkout, so Claude Code loads the hooks only when started in ${scope.root} itself`;
  return [{ problem, fix: 'start it there, or run `devops init --user`' }];
}

function faults({ cwd, root, scopes }: Situation): Fault[] {
  const loading = scopes.map((scope) => notLoaded(scope, cwd));
  return [...(loading.some((found) => found.length === 0) ? [] : loading.flat()), ...offSwitches(root, cwd)];
}

export const claudeCode: Installer = {
  name: AGENT,
  title: 'Claude Code',
  needsOwnHooksToo: true,
  programs: ['claude'],
  traces: (scope) => [dirname(userSettingsFile()), dirname(settingsFile(scope))],
  wiring: (scope) => [inJsonFile(settingsFile(scope), AGENT, entries(scope))],
  faults,
  steps,
  limits: [
    'No hook runs under `claude --bare`, or before you accept the folder in an interactive session.',
    'Output of failed commands, @files and notifications is scanned, but cannot be sealed.',
    'The text of skills, what their commands print, MCP tool descriptions and `!` output are not scanned.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: hookCommand(SCRIPTS.preTool, AGENT, teamOnly(scope)),
    event: { hook_event_name: 'PreToolUse', session_id: session, cwd, tool_name: 'Bash', tool_input: { command } },
    isRefusal: isPreToolUseDenial,
  }),
  announce: expectHooks,
};
