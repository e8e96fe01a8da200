import { dirname } from 'node:path';
import { claudeCode } from '../install/claude-code/installer.js';
import { MANAGED_SETTINGS } from '../install/claude-code/switches.js';
import { settingsFiles, userSettingsFile } from '../install/claude-code/wiring.js';
import type { Fault } from '../install/installer.js';
import { deniedDomainsIn, loadedFrom, sandboxFaults } from './claude-code-settings.js';
import { type Confinement, secretsAmong } from './compile.js';
import { asNumbered, asParameters, GIT_PARAMETERS } from './git-settings.js';
import { isMacOs } from './prerequisites.js';
import {
  beforeDashes,
  domainsOf,
  ELSEWHERE,
  type Launch,
  RESIDENT_HOSTS,
  refusedWords,
  type Sandbox,
  type Start,
} from './sandbox.js';
import { preludeVariables, scratchOf } from './scratch.js';

const FLAGS: [string, string][] = [
  ['--bare --safe-mode --restricted --setting-sources', 'can switch our hooks off'],
  ['--settings --managed-settings --project-config-root', "would replace the sandbox's settings"],
  ['--bg --background --cloud --remote --environment --desktop --tmux', ELSEWHERE],
  ['-w --worktree', 'moves to a folder that is not made yet; make the worktree first, and start in it'],
];
const SUBCOMMANDS: [string, string][] = [['agents attach respawn remote-control rc ultrareview', ELSEWHERE]];

/**
 * A git hook runs the project's code, which a confined command may have edited. The agent gets this setting and its
 * confined commands do not, so hooks run inside the sandbox and never in a command that was let out.
 */
const NO_GIT_HOOKS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false'];

/** On macOS a command's loopback is the machine's, with the resident on it. */
const NO_LOOPBACK = { allowLocalBinding: false };

function faults({ args, cwd, context }: Start, { hidden }: Confinement): Fault[] {
  const flags = beforeDashes(args).map((arg) => (/^-[cp]*w/.test(arg) ? '-w' : arg.replace(/=.*/s, '')));
  const isOff = (file: string): boolean => Object(loadedFrom(file).sandbox).enabled === false;
  return [
    ...refusedWords(flags, FLAGS),
    ...refusedWords(args.slice(0, 1), SUBCOMMANDS),
    ...MANAGED_SETTINGS.filter(isOff).map((file) => ({
      problem: `${file} switches the sandbox off`,
      fix: 'ask its administrator to remove sandbox.enabled',
    })),
    ...sandboxFaults(context.store.root, cwd, hidden),
  ];
}

/** Read, Write and Edit run outside the sandbox, and obey these instead. */
function rules(tool: string, paths: readonly string[]): string[] {
  return paths.map((path) => `${tool}(/${path})`);
}

function compile(confinement: Confinement, start: Start, variables: Record<string, string>): Launch {
  const { id, args, cwd, context } = start;
  const { root, hosts, writable, readOnly, hidden } = confinement;
  const { domains, leftOut } = domainsOf(hosts, true);
  const denied = RESIDENT_HOSTS.filter((host) => !domains.some((domain) => domain.startsWith(`${host}:`)));
  const fromSettings = settingsFiles(root, cwd).flatMap((file) =>
    secretsAmong(context.config.confinement, Object(loadedFrom(file).env)),
  );
  const withheld = [...new Set([...confinement.secrets, ...fromSettings, GIT_PARAMETERS])];
  // Our hook makes leaving a claim. With nobody there, an ask rule would refuse even an approved one.
  const isHeadless = beforeDashes(args).some((arg) => /^(?:--print|-c?pc?)$/.test(arg));
  const asks = !isHeadless || context.config.settings.onError === 'pass';
  const prelude = preludeVariables(
    start,
    'CLAUDE_ENV_FILE',
    Object(loadedFrom(userSettingsFile()).env).CLAUDE_ENV_FILE,
  );
  const settings = {
    disableAllHooks: false,
    env: { ...variables, ...prelude, ...asParameters(...NO_GIT_HOOKS) },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      autoAllowBashIfSandboxed: false,
      network: { allowedDomains: domains, deniedDomains: denied, strictAllowlist: true, ...(isMacOs() && NO_LOOPBACK) },
      filesystem: { allowWrite: [...writable, scratchOf(id)], denyWrite: readOnly, denyRead: hidden },
      credentials: { envVars: withheld.map((name) => ({ name, mode: 'deny' })) },
    },
    permissions: {
      ask: asks ? ['Bash(dangerouslyDisableSandbox:true)'] : [],
      deny: [...rules('Read', hidden), ...rules('Edit', readOnly)],
    },
  };
  const filtered: Launch['filtered'] = {
    denied: settingsFiles(root, cwd).flatMap(deniedDomainsIn),
    // With both ports ours, Claude Code applies no list of its own.
    settings: ({ httpPort, socksPort, bundle, variables: trust }) => ({
      ...settings,
      env: { ...settings.env, ...trust },
      sandbox: {
        ...settings.sandbox,
        network: { ...settings.sandbox.network, httpProxyPort: httpPort, socksProxyPort: socksPort },
        filesystem: { ...settings.sandbox.filesystem, denyWrite: [...readOnly, dirname(bundle)] },
      },
      permissions: {
        ...settings.permissions,
        deny: [...settings.permissions.deny, ...rules('Edit', [dirname(bundle)])],
      },
    }),
  };
  return { settings, leftOut, filtered, args: (file) => ['--settings', file, ...args] };
}

export const claudeCodeSandbox: Sandbox = {
  installer: claudeCode,
  oldestVersion: '2.1.358',
  marker: 'SANDBOX_RUNTIME',
  settingsFiles: ['.claude/settings.json', '.claude/settings.local.json', '.codex'],
  placeholders: [
    ...'.bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode'.split(' '),
    ...'.zprofile .zshrc .claude .claude/.cc-writes'.split(' '),
    ...'agents commands hooks launch.json loop.md output-styles routines scheduled_tasks.json skills workflows'
      .split(' ')
      .map((name) => `.claude/${name}`),
  ],
  locksGitConfig: true,
  faults,
  gitSetting: asNumbered,
  compile,
};
