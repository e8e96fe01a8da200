import { join } from 'node:path';
import { packageRoot } from '../../config/places.js';
import type { Scope } from './installer.js';

export const SCRIPTS = {
  preTool: 'pre-tool/external-content-boundary.sh',
  postTool: 'post-tool/external-content-boundary.sh',
  sessionStart: 'session-start/load-baton.sh',
  userPrompt: 'user-prompt/record-prompt.sh',
  sessionEnd: 'session-end/rotate-session-key.sh',
  finalReply: 'final-reply/scan-reply.sh',
} as const;

/**
 * `scope` tells a user's hooks from a project's. Agents that give their calls no id need it, so that one call, seen
 * by both, spends one approval.
 */
export function hookCommand(script: string, agent: string, scope?: Scope): string {
  const path = join(packageRoot(), 'hooks', 'universal', script);
  return `'${path.replaceAll("'", "'\\''")}' ${agent}${scope?.kind === 'user' ? ' user' : ''}`;
}

/** True for our command wherever the package was installed, and false for a user's own pipeline around it. */
export function isHookCommand(given: unknown, agent: string): boolean {
  const command = typeof given === 'string' ? given.replace(/ user$/, '') : '';
  if (!command.endsWith(` ${agent}`)) return false;
  const word = command.slice(0, -agent.length - 1).replaceAll("'\\''", '');
  const path = /^(?:'([^']*)'|"([^"]*)"|(\S+))$/.exec(word)?.slice(1).join('') ?? '';
  return Object.values(SCRIPTS).some((script) => path.endsWith(`/hooks/universal/${script}`));
}
