import { join } from 'node:path';
import { packageRoot } from '../platform/places.js';
import { shellWord } from '../text/shell-word.js';
import type { Scope } from './installer.js';
import { teamCommand } from './team/command.js';

export const SCRIPTS = {
  preTool: 'pre-tool/external-content-boundary.sh',
  postTool: 'post-tool/external-content-boundary.sh',
  sessionStart: 'session-start/load-baton.sh',
  userPrompt: 'user-prompt/record-prompt.sh',
  sessionEnd: 'session-end/rotate-session-key.sh',
  finalReply: 'final-reply/scan-reply.sh',
} as const;

export function scriptPath(script: string): string {
  return join(packageRoot(), 'hooks', 'universal', script);
}

export function isTeam(scope: Scope | undefined): boolean {
  return scope?.kind === 'project' && scope.isTeam === true;
}

/** For an agent whose user and project hooks have the same command. */
export function teamOnly(scope: Scope | undefined): Scope | undefined {
  return isTeam(scope) ? scope : undefined;
}

/** For an agent that blocks on exit 2 alone: a script that is missing or killed exits with another status. */
export function failingClosed(command: string): string {
  return `${command} || exit 2`;
}

const ALOUD = ` || { echo 'devops refused, because its hook failed. Fix: run devops doctor.' >&2; exit 2; }`;

/** For an agent that blocks on exit 2 only when there is a reason with it. */
export function failingAloud(command: string): string {
  return command + ALOUD;
}

/**
 * `scope` tells a user's hooks from a project's. Agents that give their calls no id need it, so that one call, seen
 * by both, spends one approval.
 */
export function hookCommand(script: string, agent: string, scope?: Scope): string {
  if (isTeam(scope)) return teamCommand(script, agent, script === SCRIPTS.sessionStart);
  return `${shellWord(scriptPath(script))} ${agent}${scope?.kind === 'user' ? ' user' : ''}`;
}

/** True for our command wherever the package was installed, and false for a user's own pipeline around it. */
export function isHookCommand(given: unknown, agent: string): boolean {
  const command =
    typeof given === 'string'
      ? given
          .replace(ALOUD, '')
          .replace(/^PATH=.*?:"\$PATH" /, '')
          .replace(/(?: user| devin| managed)?(?: \|\| exit [12])?$/, '')
      : '';
  if (!command.endsWith(` ${agent}`)) return false;
  const word = command.slice(0, -agent.length - 1).replaceAll("'\\''", '');
  const path = /^(?:'([^']*)'|"([^"]*)"|(\S+))$/.exec(word)?.slice(1).join('') ?? '';
  return Object.values(SCRIPTS).some((script) => path.endsWith(`/hooks/universal/${script}`));
}
