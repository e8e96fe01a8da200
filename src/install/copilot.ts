import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { copilotHome } from '../agents/copilot/files.js';
import { isInside } from '../effects/paths.js';
import { parseObject } from '../text/json.js';
import { settingsIn } from './diagnose.js';
import { realLocation } from './files.js';
import { hookCommand, SCRIPTS } from './hook-command.js';
import type { Fault, Installer, Scope, Situation } from './installer.js';
import { asOwnFile } from './wiring.js';

const AGENT = 'copilot';
// Far past our own deadline, because Copilot runs the call when a hook times out.
const TIMEOUT_SECONDS = 120;
const BROKEN = 'devops refused, because its hook is missing or crashed. Fix: run devops doctor.';
const FOR_EVERY_FOLDER = 'run `devops init --agent copilot --user`';

// `fallback` is the answer when the hook gives none. Without it, raw output would pass and a refusal have no reason.
const EVENTS = [
  { event: 'sessionStart', script: SCRIPTS.sessionStart },
  { event: 'userPromptSubmitted', script: SCRIPTS.userPrompt, fallback: { decision: 'block', reason: BROKEN } },
  {
    event: 'preToolUse',
    script: SCRIPTS.preTool,
    fallback: { permissionDecision: 'deny', permissionDecisionReason: BROKEN },
  },
  { event: 'postToolUse', script: SCRIPTS.postTool, fallback: { decision: 'block', reason: BROKEN } },
  { event: 'postToolUseFailure', script: SCRIPTS.postTool },
  { event: 'sessionEnd', script: SCRIPTS.sessionEnd },
];

function hooksFile(scope: Scope): string {
  return join(scope.kind === 'user' ? copilotHome() : join(scope.root, '.github'), 'hooks', 'devops.json');
}

/** Copilot takes invalid JSON for a pass, so half an answer, or one among a Node.js shim's chatter, is dropped. */
function withFallback(command: string, fallback: object): string {
  return [
    `answer=$(${command}) || answer=failed`,
    `case $answer in '' | '{'*'}') ;; *) answer='${JSON.stringify(fallback)}' ;; esac`,
    `printf '%s\\n' "$answer"`,
  ].join('; ');
}

function hooksText(scope: Scope): string {
  const hooks = EVENTS.map(({ event, script, fallback }) => {
    const command = hookCommand(script, AGENT, scope);
    const bash = fallback ? withFallback(command, fallback) : command;
    return [event, [{ type: 'command', bash, timeoutSec: TIMEOUT_SECONDS }]];
  });
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

function isTrusted(cwd: string, root: string): boolean {
  const listed = [settingsIn(join(copilotHome(), 'config.json')).trustedFolders].flat();
  // The variable, like --trust-folder, trusts only the folder in which Copilot starts.
  return (
    (process.env.COPILOT_ALLOW_ALL === 'true' && cwd === root) ||
    listed.some((folder) => typeof folder === 'string' && isAbsolute(folder) && isInside(root, realLocation(folder)))
  );
}

/** Why Copilot would not load the project's hooks. */
function notLoaded(cwd: string, root: string): Fault[] {
  if (cwd !== root && !existsSync(join(root, '.git'))) {
    const problem = `This is not a git checkout, so Copilot CLI loads the hooks only when started in ${root} itself`;
    return [{ problem, fix: `start it there, or ${FOR_EVERY_FOLDER}` }];
  }
  if (isTrusted(cwd, root)) return [];
  return [
    {
      problem: `Copilot CLI does not trust ${root}, so it skips the project's hooks and still runs tools`,
      fix: `start \`copilot\` there and have it remember the folder as trusted, or ${FOR_EVERY_FOLDER}`,
    },
  ];
}

function faults({ cwd, root, scopes }: Situation): Fault[] {
  const inProject = ['.claude', '.github/copilot'].flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => join(root, folder, name)),
  );
  const switchedOff = [join(copilotHome(), 'settings.json'), ...inProject]
    .filter((file) => settingsIn(file).disableAllHooks)
    .map((file) => ({
      problem: `${file} sets disableAllHooks, so Copilot CLI runs none of our hooks`,
      fix: 'remove disableAllHooks from it',
    }));
  return [...(scopes.some(({ kind }) => kind === 'user') ? [] : notLoaded(cwd, root)), ...switchedOff];
}

export const copilot: Installer = {
  name: AGENT,
  title: 'Copilot CLI',
  programs: ['copilot'],
  traces: (scope) => [copilotHome(), hooksFile(scope)],
  wiring: (scope) => [asOwnFile(hooksFile(scope), hooksText(scope))],
  faults,
  limits: [
    'Output of background commands and subagents, and of any command past 30 seconds, taints but is not scanned.',
    'Errors of failed tools, @files and instruction files are scanned, but cannot be sealed.',
    'Skills, MCP tool descriptions and `!` output are unseen.',
    'A hook that is listed under disabledHooks in its settings does not run.',
  ],
  probe: (scope, { session, cwd, command }) => ({
    command: hookCommand(SCRIPTS.preTool, AGENT, scope),
    event: { sessionId: session, timestamp: Date.now(), cwd, toolName: 'bash', toolArgs: { command } },
    isRefusal: ({ status, stdout }) => status !== 0 || parseObject(stdout)?.permissionDecision === 'deny',
  }),
};
