import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { allLeftovers } from '../state/leftovers.js';
import { userFolder } from '../state/store.js';
import { visibleLine } from '../text/display.js';
import { nearest } from '../text/nearest.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { claudeCode } from './claude-code/installer.js';
import { cline } from './cline.js';
import { codex } from './codex/installer.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini/installer.js';
import type { Installer, Scope } from './installer.js';
import { opencode } from './opencode.js';
import { qwenCode } from './qwen-code.js';
import { hasTeamHooks } from './team/committed.js';
import { windsurf } from './windsurf.js';

export const INSTALLERS: Installer[] = [
  claudeCode,
  codex,
  gemini,
  copilot,
  opencode,
  cursor,
  windsurf,
  cline,
  qwenCode,
];
export const DEFAULT_INSTALLER: Installer = claudeCode;

export function installersNamed(typed: string[]): Installer[] {
  const names = typed
    .flatMap((list) => list.toLowerCase().split(/[\s,]+/))
    .filter(Boolean)
    .map((name) => name.replace(/-cli$/, ''))
    .map((name) => (name === 'claude' || name === 'qwen' ? `${name}-code` : name));
  const known = INSTALLERS.map(({ name }) => name);
  const unknown = names.length === 0 ? '' : names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const meant = nearest(unknown, [...known, 'claude', 'qwen']);
    throw new Problem(
      `"${visibleLine(unknown)}" is not a supported agent`,
      `${meant ? `did you mean ${meant}? Or ` : ''}choose from ${known.join(', ')}`,
    );
  }
  return INSTALLERS.filter(({ name }) => names.includes(name));
}

function isFound(installer: Installer, at: Scope): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  // `devops run` makes the other agent's folder, only to keep it empty.
  const standIns = tried(() => allLeftovers(userFolder()).flatMap((each) => each.standIns)).value ?? [];
  const isStandIn = (path: string): boolean =>
    standIns.includes(path) && tried(() => readdirSync(path)).value?.length === 0;
  return [
    ...installer.traces(at).filter((path) => !isStandIn(path)),
    ...folders.flatMap((folder) => installer.programs.map((program) => join(folder, program))),
  ].some(existsSync);
}

/** By its program or the user's settings for it. A project's files may be someone else's. */
export function isOnThisMachine(installer: Installer): boolean {
  return isFound(installer, { kind: 'user' });
}

export function installersFound(scope: Scope): Installer[] {
  const found = INSTALLERS.filter((installer) => isFound(installer, scope));
  // What a team has committed says that someone uses the agent, not that this person does.
  const own = found.filter(
    (installer) => scope.kind === 'user' || !hasTeamHooks(scope.root, installer.name) || isOnThisMachine(installer),
  );
  return own.length > 0 ? own : found;
}
