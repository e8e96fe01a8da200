import { join } from 'node:path';
import { packageRoot } from '../../config/places.js';

export const SCRIPTS = {
  preTool: 'pre-tool/external-content-boundary.sh',
  postTool: 'post-tool/external-content-boundary.sh',
  sessionStart: 'session-start/load-baton.sh',
  userPrompt: 'user-prompt/record-prompt.sh',
  sessionEnd: 'session-end/rotate-session-key.sh',
  finalReply: 'final-reply/scan-reply.sh',
} as const;

export function hookCommand(script: string, agent: string): string {
  const path = join(packageRoot(), 'hooks', 'universal', script);
  return `'${path.replaceAll("'", "'\\''")}' ${agent}`;
}

/** True for our command wherever the package was installed, and false for a user's own pipeline around it. */
export function isHookCommand(command: unknown, agent: string): boolean {
  if (typeof command !== 'string' || !command.endsWith(` ${agent}`)) return false;
  const word = command.slice(0, -agent.length - 1).replaceAll("'\\''", '');
  const path = /^(?:'([^']*)'|"([^"]*)"|(\S+))$/.exec(word)?.slice(1).join('') ?? '';
  return Object.values(SCRIPTS).some((script) => path.endsWith(`/hooks/universal/${script}`));
}
