import { dirname } from 'node:path';
import { hookCommand, SCRIPTS, teamOnly } from '../hook-command.js';
import type { Installer } from '../installer.js';
import { inJsonFile } from '../wiring.js';
import { codexHome, terminalOff } from './config.js';
import { faults } from './faults.js';
import { AGENT, configFile, entries, hooksFile } from './wiring.js';

export const codex: Installer = {
  name: AGENT,
  title: 'Codex',
  programs: ['codex'],
  traces: (scope) => [codexHome(), dirname(hooksFile(scope))],
  wiring: (scope) => [inJsonFile(hooksFile(scope), AGENT, entries(scope)), ...terminalOff(configFile(scope))],
  faults,
  limits: [
    'No hook runs under `codex --disable hooks`, and `--enable unified_exec_tty` lets commands past them.',
    'A hook cannot ask you, so what would ask is held until `devops approve`.',
    'Output is scanned and withheld if flagged, but only short MCP text in direct mode is sealed.',
    "MCP errors, a slow command's early output, the results of hosted web search and `!` output are unseen.",
    "Hooks are not told a command's working folder. It is read from the transcript, unless a script computes it.",
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: hookCommand(SCRIPTS.preTool, AGENT, teamOnly(scope)),
    event: { hook_event_name: 'PreToolUse', session_id: session, cwd, tool_name: 'Bash', tool_input: { command } },
    isRefusal: ({ status }) => status !== 0,
  }),
};
