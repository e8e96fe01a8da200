import { dirname, join } from 'node:path';
import { packageRoot } from '../../platform/places.js';
import { visibleLine } from '../../text/display.js';
import { shellWord } from '../../text/shell-word.js';
import { managedOffSwitches } from '../claude-code/switches.js';
import { switchedOff } from '../gemini/faults.js';
import type { Edit, Fault, Installer, Situation, Wiring } from '../installer.js';
import { hookSwitches } from '../qwen-switches.js';
import { entriesOf, type HookFile, rewired } from '../rewire.js';
import { asOwnFile, inJsonFile } from '../wiring.js';
import { requirementsEdit, unpinnedVariables, withHooksEnabled } from './pins.js';

interface Managed {
  linux: string;
  darwin: string;
  edit(file: string, hooks: HookFile, agent: string): Edit;
  /** The agent's off switches in a user's or a project's settings do not reach these hooks. */
  isFirm: boolean;
  /** What still gets past it. */
  gap: string;
  /** Why the agent would not run even these hooks. */
  faults?(situation: Situation): Fault[];
}

const SUPPORT = '/Library/Application Support';
const UNTRIED = 'This follows its documentation and was never run.';

const own = (file: string, settings: object): Edit => asOwnFile(file, `${JSON.stringify(settings, null, 2)}\n`).edit;
const shared: Managed['edit'] = (file, hooks, agent) => inJsonFile(file, agent, entriesOf(hooks)).edit;

export const MANAGED: Record<string, Managed> = {
  'claude-code': {
    linux: '/etc/claude-code/managed-settings.d/devops-guard.json',
    darwin: `${SUPPORT}/ClaudeCode/managed-settings.d/devops-guard.json`,
    edit: (file, hooks) => own(file, { env: unpinnedVariables(file), ...hooks }),
    isFirm: true,
    faults: () => managedOffSwitches(),
    gap: 'Server-managed settings or an MDM profile replace these files, and a user can start `claude --bare`.',
  },
  codex: {
    linux: '/etc/codex/requirements.toml',
    darwin: '/etc/codex/requirements.toml',
    edit: (file, hooks) => requirementsEdit(hooks, visibleLine(file)),
    isFirm: true,
    gap: 'Requirements from the cloud or an MDM profile can take the place of this file.',
  },
  gemini: {
    linux: '/etc/gemini-cli/settings.json',
    darwin: `${SUPPORT}/GeminiCli/settings.json`,
    edit: (file, hooks, agent) => withHooksEnabled(shared(file, hooks, agent), visibleLine(file)),
    isFirm: false,
    faults: (situation) => [
      ...switchedOff(situation),
      ...(process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH
        ? [{ problem: 'GEMINI_CLI_SYSTEM_SETTINGS_PATH replaces the system settings', fix: 'unset it' }]
        : []),
    ],
    gap: 'A user or a project can list the hooks in hooksConfig.disabled, GEMINI_CLI_SYSTEM_SETTINGS_PATH replaces this file, and no hook runs in a folder that is not trusted.',
  },
  copilot: {
    linux: '/etc/github-copilot/policy.d/devops-guard.json',
    darwin: '/etc/github-copilot/policy.d/devops-guard.json',
    edit: (file, hooks) => own(file, hooks),
    isFirm: true,
    gap: 'A hook that times out lets the call through.',
  },
  cursor: {
    linux: '/etc/cursor/hooks.json',
    darwin: `${SUPPORT}/Cursor/hooks.json`,
    edit: (file, hooks, agent) => inJsonFile(file, agent, entriesOf(hooks), { version: 1 }).edit,
    isFirm: true,
    gap: UNTRIED,
  },
  windsurf: {
    linux: '/etc/windsurf/hooks.json',
    darwin: `${SUPPORT}/Windsurf/hooks.json`,
    edit: shared,
    isFirm: true,
    gap: `Only Cascade runs these hooks. ${UNTRIED}`,
  },
  'qwen-code': {
    linux: '/etc/qwen-code/settings.json',
    darwin: `${SUPPORT}/QwenCode/settings.json`,
    edit: shared,
    isFirm: false,
    faults: ({ cwd }) => hookSwitches(cwd),
    gap: `disableAllHooks, --safe-mode and QWEN_CODE_SYSTEM_SETTINGS_PATH each get past it. ${UNTRIED}`,
  },
};

/** Undefined for an agent that has no system-wide hooks. `top` stands for `/`. */
export function managedWiring(
  installer: Installer,
  top: string,
  { copy, node } = { copy: packageRoot(), node: dirname(process.execPath) },
): Wiring | undefined {
  const managed = MANAGED[installer.name];
  if (!managed) return undefined;
  const file = join(top, process.platform === 'darwin' ? managed.darwin : managed.linux);
  // A user's or a project's PATH must not choose the Node.js that judges.
  const path = `PATH=${shellWord(node)}:"$PATH"`;
  const hooks = rewired(
    installer,
    (script) => `${path} ${shellWord(join(copy, 'hooks/universal', script))} ${installer.name} managed`,
  );
  return { file, edit: managed.edit(file, hooks, installer.name) };
}
