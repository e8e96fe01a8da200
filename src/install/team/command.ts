// What is committed here is run by every later release, and a change makes each teammate review it again in Codex.
import { TEAM_LAUNCHER, TEAM_MEMBER } from '../../effects/team-files.js';
import { shellWord } from '../../text/shell-word.js';

/** What the launcher returns in a project where its owner has uninstalled. The other end is hooks/team/launch.sh. */
const LEFT = 9;

const NOTICE =
  'devops: this session is NOT protected against prompt injection. Your team uses the devops guard (package devops-guard), and you have not set it up here. Run this once, in a terminal of your own, in this repository: devops init';
const TO_MODEL = `Tell the user this once, then carry on with their work. Do not run the command yourself. ${NOTICE}`;
const MISSING =
  'devops refused, because the guard that you set up is missing. Fix: reinstall devops-guard, then run devops init.';

const CLAUDE_STYLE = [
  { systemMessage: NOTICE, hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: TO_MODEL } },
];

/** By agent, the lines that tell a person with no guard, and the answer to other events where silence is none. */
const UNGUARDED: Record<string, { start: (object | string)[]; other?: object }> = {
  'claude-code': { start: CLAUDE_STYLE },
  codex: { start: CLAUDE_STYLE },
  gemini: { start: CLAUDE_STYLE },
  'qwen-code': { start: CLAUDE_STYLE },
  copilot: { start: [{ type: 'progress', message: NOTICE }, { additionalContext: TO_MODEL }] },
  cursor: { start: [{ additional_context: TO_MODEL }], other: {} },
  cline: { start: [{ cancel: false, contextModification: TO_MODEL }] },
  windsurf: { start: [NOTICE] },
};

/** In double quotes, so that the whole command fits in single ones, which fish reads as sh does. */
function say(line: object | string): string {
  return `echo ${JSON.stringify(typeof line === 'string' ? line : JSON.stringify(line))}`;
}

/**
 * It looks nothing up on the PATH and reads no variable but HOME, so nothing in a checkout can choose what runs. Gemini
 * CLI would fill in even a variable of our own, from the project's `.env`.
 */
export function teamCommand(script: string, agent: string, isStart: boolean): string {
  const { start = [], other } = UNGUARDED[agent] ?? {};
  const [launcher, member] = [`~/${TEAM_LAUNCHER}`, `~/${TEAM_MEMBER}`];
  // At the end of a turn, 2 would make the agent carry on instead of stop.
  const refuse = `{ ${say(MISSING)} >&2; exit ${script.startsWith('final-reply') ? 1 : 2}; }`;
  const guard = `set -- ${script} ${agent}; [ -r ${launcher} ] && . ${launcher}; [ $? = ${LEFT} ] || ${refuse}`;
  const steps = [
    `case ~ in /*) if [ -e ${launcher} ] || [ -e ${member} ]; then ${guard}; fi;; esac`,
    // An agent may take a closed pipe for a failed hook.
    'command -p cat >/dev/null',
    ...(isStart ? start : other ? [other] : []).map(say),
    'exit 0',
  ];
  return `/bin/sh -c ${shellWord(steps.join('; '))}`;
}

export function isTeamCommand(given: unknown): boolean {
  return typeof given === 'string' && given.startsWith('/bin/sh -c ') && given.includes(TEAM_LAUNCHER);
}
