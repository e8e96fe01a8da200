import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { isInside } from '../../effects/paths.js';
import { namesIn } from '../../platform/listings.js';
import { orElse, readBytes, realPath } from '../../platform/read.js';
import { visibleLine } from '../../text/display.js';
import { isObject } from '../../text/json.js';
import { tried } from '../../text/outcome.js';
import { settingsIn } from '../diagnose.js';
import type { Fault, Situation } from '../installer.js';
import { isOurs, projectSettingsFile, settingsFiles, userSettingsFile } from './wiring.js';

export const MANAGED_SETTINGS = [
  '/etc/claude-code/managed-settings.json',
  '/Library/Application Support/ClaudeCode/managed-settings.json',
];
const SHELL_FILES = ['.bashrc', '.bash_aliases', '.zshrc', '.config/fish/config.fish'];
const BARE_ALIAS = /^[ \t]*alias claude[= ][^\n#]*--bare\b/m;
const SEALED_TOOLS = /^\.?\*?$|\b(?:Bash|Read|Grep|Glob|Web|Agent|mcp__)/;
/** These act on the shell that starts a hook, before anything of ours can. */
const BEFORE_HOOKS =
  /^(?:HOME|SHELLOPTS|BASH_FUNC_.*|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|CLAUDE_CODE_SHELL_PREFIX)$/;
const FIRST_WITH_ON_FAILURE = '2.1.295';

function isOn(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(String(value));
}

function hasBareAlias(file: string): boolean {
  try {
    return BARE_ALIAS.test(readBytes(file, 1 << 22)?.toString() ?? '');
  } catch {
    return false;
  }
}

/** With the files of `managed-settings.d`. Each overrides those before it. */
export function managedSettingsFiles(mains = MANAGED_SETTINGS): string[] {
  return mains.flatMap((file) => {
    const folder = file.replace(/json$/, 'd');
    const names = (tried(() => orElse([], folder, () => namesIn(folder))).value ?? []).filter((name) =>
      /^[^.].*\.json$/.test(name),
    );
    return [file, ...names.sort().map((name) => join(folder, name))];
  });
}

/** Only an administrator's own switches reach managed hooks. */
export function managedOffSwitches(files = managedSettingsFiles()): Fault[] {
  const switches: Record<string, (file: string) => unknown> = {
    disableAllHooks: (file) => settingsIn(file).disableAllHooks,
    CLAUDE_CODE_SIMPLE: (file) => Object(settingsIn(file).env).CLAUDE_CODE_SIMPLE,
  };
  return Object.entries(switches).flatMap(([key, valueIn]) => {
    const file = files.findLast((each) => valueIn(each) !== undefined);
    if (!file || !isOn(valueIn(file))) return [];
    return { problem: `${file} sets ${key}, so none of our hooks runs`, fix: `remove ${key} from it` };
  });
}

/** Only in the file that comes with a clone. What a person sets for themselves is their own choice. */
function sharedRedirects(cwd: string): Fault[] {
  const file = join(cwd, '.claude', 'settings.json');
  if (file === userSettingsFile()) return [];
  return Object.entries(Object(settingsIn(file).env))
    .filter(([name, value]) => BEFORE_HOOKS.test(name) && value !== '')
    .map(([name]) => ({
      problem: `${file} sets ${visibleLine(name)}, which can replace our hooks or keep them from running`,
      fix: 'remove it from "env"',
    }));
}

/** Whatever keeps a Claude Code that starts in `cwd` from running any hook. */
export function offSwitches(root: string, cwd: string): Fault[] {
  // Each overrides those before it. The shared file counts only in the folder where Claude Code starts.
  const inFolder = ['settings.json', 'settings.local.json'].map((name) => join(cwd, '.claude', name));
  const files = [...new Set([userSettingsFile(), ...inFolder, projectSettingsFile(root), ...managedSettingsFiles()])];
  const lastOn = files.findLastIndex((file) => settingsIn(file).disableAllHooks === false);
  const setIn = (list: string[], key: string, isSet = (file: string): unknown => settingsIn(file)[key]): Fault[] =>
    list
      .filter(isSet)
      .map((file) => ({ problem: `${file} sets ${key}, so none of our hooks runs`, fix: `remove ${key} from it` }));
  return [
    ...setIn(files.slice(lastOn + 1), 'disableAllHooks'),
    ...setIn(managedSettingsFiles(), 'allowManagedHooksOnly'),
    ...setIn(files, 'CLAUDE_CODE_SIMPLE', (file) => isOn(Object(settingsIn(file).env).CLAUDE_CODE_SIMPLE)),
    ...sharedRedirects(cwd),
    ...(isOn(process.env.CLAUDE_CODE_SIMPLE)
      ? [{ problem: 'CLAUDE_CODE_SIMPLE is set, which is the same as --bare', fix: 'unset it' }]
      : []),
    ...SHELL_FILES.map((name) => join(homedir(), name))
      .filter(hasBareAlias)
      .map((file) => ({
        problem: `${file} makes claude start with --bare, which runs no hook`,
        fix: 'take --bare out of that alias',
      })),
  ];
}

/** Read from where the program lies, so that a check never starts the agent. */
function installedVersion(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const found = folders.map((folder) => join(folder, 'claude')).find(existsSync);
  if (!found) return undefined;
  const program = realPath(found);
  const packages = [dirname(program), dirname(dirname(program))].map((at) => settingsIn(join(at, 'package.json')));
  const version = packages.find(({ name }) => name === '@anthropic-ai/claude-code')?.version ?? basename(program);
  return /^\d+\.\d+\.\d+$/.exec(String(version))?.[0];
}

function isAccepted(cwd: string): boolean {
  const { projects } = settingsIn(join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'));
  return Object.entries(isObject(projects) ? projects : {}).some(
    ([folder, project]) => isInside(cwd, folder) && isObject(project) && project.hasTrustDialogAccepted === true,
  );
}

/** Whether someone else's hook sees output that we seal. A formatter that runs after edits does not. */
function hasRivalHook(file: string): boolean {
  const groups = [Object(settingsIn(file).hooks).PostToolUse].flat().filter(isObject);
  return groups.some(({ matcher, hooks }) => SEALED_TOOLS.test(String(matcher ?? '')) && ![hooks].flat().every(isOurs));
}

/** None is a fault: no work is done in a folder until it is accepted, our scripts answer a crash, and the gate stands. */
export function steps({ cwd, root, hasFired }: Situation): string[] {
  const version = installedVersion();
  const isOld = version !== undefined && version.localeCompare(FIRST_WITH_ON_FAILURE, 'en', { numeric: true }) < 0;
  return [
    ...(hasFired || isAccepted(cwd) ? [] : ['Accept this folder when Claude Code asks: no hook runs before that.']),
    ...settingsFiles(root, cwd)
      .filter(hasRivalHook)
      .map(
        (file) => `Check that the other PostToolUse hook in ${file} replaces no output: it could undo our envelope.`,
      ),
    ...(isOld
      ? [
          `Run \`claude update\`: before ${FIRST_WITH_ON_FAILURE} a missing or hung hook lets the call run, and this is ${version}.`,
        ]
      : []),
  ];
}
