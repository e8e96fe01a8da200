import { join } from 'node:path';
import { TEAM_HOOKS, TEAM_LAUNCHER } from '../../effects/team-files.js';
import { readBytes } from '../../platform/read.js';
import { parseObject, stringsIn } from '../../text/json.js';
import { tried } from '../../text/outcome.js';

const MAX_BYTES = 4 << 20;
/** The name alone may stand in a setting, such as a rule that denies reading it. */
const RUNS_LAUNCHER = `&& . ~/${TEAM_LAUNCHER}`;

export function canBeCommitted(agent: string): boolean {
  return Object.hasOwn(TEAM_HOOKS, agent);
}

function committedText(root: string, agent: string): string {
  if (!canBeCommitted(agent)) return '';
  return tried(() => readBytes(join(root, TEAM_HOOKS[agent] ?? ''), MAX_BYTES)?.toString()).value ?? '';
}

export function hasTeamHooks(root: string, agent: string): boolean {
  return committedText(root, agent).includes(RUNS_LAUNCHER);
}

/** Whether another hook may leave this agent's calls to its own: not after a merge has broken the file, or lost that hook. */
export function hasTeamGate(root: string, agent: string): boolean {
  const hooks = Object(parseObject(committedText(root, agent))?.hooks);
  return stringsIn(hooks.preToolUse ?? hooks.PreToolUse).some((command) => command.includes(RUNS_LAUNCHER));
}

export function isTeamProject(root: string): boolean {
  return Object.keys(TEAM_HOOKS).some((agent) => hasTeamHooks(root, agent));
}
