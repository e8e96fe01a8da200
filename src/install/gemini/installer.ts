import { parseObject } from '../../text/json.js';
import { shellWord } from '../../text/shell-word.js';
import { failingAloud, hookCommand, SCRIPTS, teamOnly } from '../hook-command.js';
import type { Installer } from '../installer.js';
import { loadedAtRootOnly } from '../scope.js';
import { inJsonFile } from '../wiring.js';
import { switchedOff } from './faults.js';
import { AGENT, entries, settingsFile, settingsFolder } from './wiring.js';

export const gemini: Installer = {
  name: AGENT,
  title: 'Gemini CLI',
  programs: ['gemini'],
  traces: (scope) => [settingsFolder({ kind: 'user' }), settingsFolder(scope)],
  wiring: (scope) => [inJsonFile(settingsFile(scope), AGENT, entries(scope))],
  faults: (situation) => [...switchedOff(situation), ...loadedAtRootOnly(gemini, situation)],
  limits: [
    "Gemini's own prompt would hang a headless run, so what would ask is held until `devops approve`.",
    'Output is scanned and withheld if flagged, but only errors are sealed.',
    '`!` output, skill descriptions and MCP server instructions are unseen.',
    'A conversation loaded with `/chat resume` does not bring its level along.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    // Gemini runs hooks in bash, where one line printed by BASH_ENV turns a refusal into a pass.
    command: `bash -c ${shellWord(failingAloud(hookCommand(SCRIPTS.preTool, AGENT, teamOnly(scope))))}`,
    event: {
      hook_event_name: 'BeforeTool',
      session_id: session,
      cwd,
      tool_name: 'run_shell_command',
      tool_input: { command },
    },
    isRefusal: ({ status, stdout }) => status === 2 || parseObject(stdout)?.decision === 'deny',
  }),
};
