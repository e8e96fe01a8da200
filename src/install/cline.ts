import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { statOf } from '../platform/read.js';
import { visibleLine } from '../text/display.js';
import { parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { shellWord } from '../text/shell-word.js';
import { settingsIn } from './diagnose.js';
import { hookCommand, SCRIPTS } from './hook-command.js';
import type { Fault, Installer, Scope, Situation, Wiring } from './installer.js';
import { baseOf, loadedAtRootOnly } from './scope.js';
import { asOwnFile } from './wiring.js';

const AGENT = 'cline';

// TaskComplete and TaskCancel end a turn, not a session: a held call itself cancels the task.
const EVENTS = [
  { event: 'TaskStart', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'TaskResume', script: SCRIPTS.sessionStart, blocks: false },
  { event: 'UserPromptSubmit', script: SCRIPTS.userPrompt, blocks: true },
  { event: 'PreToolUse', script: SCRIPTS.preTool, blocks: true },
  { event: 'PostToolUse', script: SCRIPTS.postTool, blocks: true },
  { event: 'SessionShutdown', script: SCRIPTS.sessionEnd, blocks: false },
];

const CRASHED = JSON.stringify({
  cancel: true,
  errorMessage:
    'devops refused, because its hook is missing or has crashed. Fix: run devops doctor, or reinstall devops-guard and run devops init.',
});

const STOPPED = 'devops stopped this run. `devops status` shows what waits for your approval, and `devops log` why.';

/** The folders that both the extension and the CLI read. */
function hooksFolder(scope: Scope): string {
  return join(baseOf(scope), scope.kind === 'user' ? 'Documents/Cline/Hooks' : '.clinerules/hooks');
}

function wrapper(command: string, blocks: boolean): string {
  return `#!/bin/sh
# Written by devops init. Cline carries on after any exit code, so a failure has to be answered too.
answer=$(${command}) || answer=${blocks ? shellWord(CRASHED) : ''}
[ -n "$answer" ] || answer='{"cancel":false}'
printf '%s\\n' "$answer"
# Cline's CLI does not say why a run was cancelled.
case $answer in '{"cancel":true'*) [ "$1" = quiet ] || (printf '\\r\\n%s\\r\\n' ${shellWord(STOPPED)} >/dev/tty) 2>/dev/null;; esac
exit 0
`;
}

function wiring(scope: Scope): Wiring[] {
  const rules = dirname(hooksFolder(scope));
  return EVENTS.map(({ event, script, blocks }) => {
    const own = asOwnFile(join(hooksFolder(scope), event), wrapper(hookCommand(script, AGENT, scope), blocks), true);
    const add: Wiring['edit']['add'] = (text, notes) => {
      if (!statOf(rules)?.isFile()) return own.edit.add(text, notes);
      throw new Problem(
        `${visibleLine(rules)} is a file, and Cline's hooks need a folder of that name`,
        'move its text to .clinerules/rules.md, or run `devops init --agent cline --user`; nothing was changed',
      );
    };
    return { ...own, edit: { ...own.edit, add } };
  });
}

function faults(situation: Situation): Fault[] {
  const state = join(homedir(), '.cline', 'data', 'globalState.json');
  const copies = [...new Set([situation.root, homedir()])]
    .map((base) => join(base, '.cline', 'hooks', 'PreToolUse'))
    .filter((file) => statOf(file)?.isFile() && readFileSync(file, 'latin1').includes('/hooks/universal'));
  return [
    ...(settingsIn(state).hooksEnabled === false
      ? [{ problem: `Hooks are switched off in ${state}`, fix: "turn Hooks on in Cline's feature settings" }]
      : []),
    ...copies.map((file) => ({
      problem: `${file} is a second copy of our hook, which in the CLI would refuse calls that you approved`,
      fix: 'delete it',
    })),
    ...loadedAtRootOnly(cline, situation),
  ];
}

export const cline: Installer = {
  name: AGENT,
  title: 'Cline',
  programs: ['cline'],
  // With the slash, a lone rules file is no trace: hooks could not be wired beside it.
  traces: (scope) => [
    join(homedir(), '.cline'),
    join(homedir(), 'Documents/Cline'),
    join(baseOf(scope), '.clinerules/'),
  ],
  wiring,
  faults,
  limits: [
    'A held call stops the whole run. Approve it, then tell Cline to go on.',
    'With `--act`, no hook sees the prompt on the command line, so what it asks for may still be held.',
    'The CLI then exits with status 0, and with no terminal gives no reason. In a script, run `devops status` after it.',
    'Nothing is sealed or withheld: output is scanned and gets a warning.',
    'Only the CLI is tested for real. The extension may hand hooks a structured result without its text. Files that it reads are scanned from disk.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: `${shellWord(join(hooksFolder(scope), 'PreToolUse'))} quiet`,
    event: {
      taskId: session,
      workspaceRoots: [cwd],
      preToolUse: { toolName: 'run_commands', parameters: { commands: JSON.stringify([command]) } },
    },
    isRefusal: ({ stdout }) => parseObject(stdout)?.cancel === true,
  }),
};
