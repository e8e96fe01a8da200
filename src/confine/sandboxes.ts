import { basename } from 'node:path';
import { INSTALLERS } from '../install/installers.js';
import { currentRun } from '../state/runs.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { claudeCodeSandbox } from './claude-code.js';
import { codexSandbox } from './codex.js';
import type { Sandbox } from './sandbox.js';

const SANDBOXES: readonly Sandbox[] = [claudeCodeSandbox, codexSandbox];

/** We have run none of these sandboxes, so each line only says where to look. */
const OWN_SANDBOX: Record<string, string> = {
  gemini: '`gemini --sandbox` puts the whole agent in a container, and its hooks with it',
  'qwen-code': '`qwen --sandbox` puts the whole agent in a container, and its hooks with it',
  cursor: 'Cursor has a sandbox for its commands, which you set up in its own settings',
  copilot: 'Copilot CLI has its own limits on paths and URLs: see `copilot help permissions`',
};

export function canConfine(agent: string): boolean {
  return SANDBOXES.some(({ installer }) => installer.name === agent);
}

export function sandboxFor(program: string): Sandbox {
  const name = basename(program).replace(/\.(?:exe|js)$/, '');
  const installer = INSTALLERS.find((known) => known.name === name || known.programs.includes(name));
  const sandbox = SANDBOXES.find((known) => known.installer === installer);
  if (sandbox) return sandbox;
  if (!installer) throw new Problem(`${visibleLine(name)} is no agent that we can confine`, 'name claude or codex');
  const offer = OWN_SANDBOX[installer.name] ?? 'We know of no sandbox of its own';
  throw new Problem(
    `${installer.title} cannot be confined by devops, so it was not started. ${offer}`,
    'start it without `devops run`, where our hooks still guard it, in a container or machine that holds no credentials',
  );
}

/** Whether this very process is a command inside the sandbox, where our state is hidden. */
export function isInsideSandbox(): boolean {
  return currentRun() !== undefined && SANDBOXES.some(({ marker }) => process.env[marker]);
}

/** Inside, a command that reads our state would report an empty one. */
export function refuseInsideSandbox(): void {
  if (isInsideSandbox())
    throw new Problem(
      "this session is confined, and the sandbox of `devops run` hides the guard's state, so that no command can read its keys or forge an approval",
      'no setting opens it, so run this in a terminal of your own',
    );
}
