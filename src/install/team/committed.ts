import { join } from 'node:path';
import { TEAM_HOOKS, TEAM_LAUNCHER } from '../../effects/team-files.js';
import { readBytes } from '../../platform/read.js';
import { tried } from '../../text/outcome.js';

const MAX_BYTES = 4 << 20;

export function canBeCommitted(agent: string): boolean {
  return Object.hasOwn(TEAM_HOOKS, agent);
}

export function hasTeamHooks(root: string, agent: string): boolean {
  if (!canBeCommitted(agent)) return false;
  return tried(() => readBytes(join(root, TEAM_HOOKS[agent] ?? ''), MAX_BYTES)?.includes(TEAM_LAUNCHER)).value === true;
}

export function isTeamProject(root: string): boolean {
  return Object.keys(TEAM_HOOKS).some((agent) => hasTeamHooks(root, agent));
}
