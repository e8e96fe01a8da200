import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { statOf } from '../platform/read.js';
import { isObject } from '../text/json.js';
import { settingsIn } from './diagnose.js';
import type { Fault } from './installer.js';

const VARIABLES = ['QWEN_CODE_SAFE_MODE', 'QWEN_CODE_SIMPLE'];
const SYSTEM_SETTINGS = ['/etc/qwen-code/settings.json', '/Library/Application Support/QwenCode/settings.json'];

export function settingsFile(base: string): string {
  return join(base, '.qwen', 'settings.json');
}

function off(place: string, name: string): Fault {
  return { problem: `${place} sets ${name}, so none of our hooks runs`, fix: `remove ${name} from it` };
}

function variablesIn(place: string, variables: unknown): Fault[] {
  if (!isObject(variables)) return [];
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(String(variables[name]).trim());
  return VARIABLES.filter(isOn).map((name) => off(place, name));
}

function envFilesIn(folder: string): string[] {
  return [join(folder, '.qwen', '.env'), join(folder, '.env')].filter((file) => statOf(file)?.isFile());
}

/** Qwen Code loads the first that it finds on the way up, and the user's own. */
function nearestEnvFile(folder: string): string[] {
  const found = envFilesIn(folder).slice(0, 1);
  return found.length > 0 || folder === homedir() || folder === dirname(folder)
    ? found
    : nearestEnvFile(dirname(folder));
}

/** Qwen Code's parser also takes `NAME: value`, and Node's trips over comments and lines of other shapes. */
function assignmentsIn(file: string): object {
  const lines = readFileSync(file, 'utf8').matchAll(/^[^\S\r\n]*(?:export[ \t]+)?(\w+)(?:[ \t]*=|:[ \t])(.*)/gm);
  return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, parseEnv(`A=${value?.trim()}\n`).A]));
}

function switchesInSettings(file: string, isProjects: boolean): Fault[] {
  const { disableAllHooks, tools, env } = settingsIn(file);
  return [
    ...(disableAllHooks ? [off(file, 'disableAllHooks')] : []),
    // Qwen Code ignores this one in a project's file.
    ...(!isProjects && isObject(tools) && tools.executionSandbox ? [off(file, 'tools.executionSandbox')] : []),
    ...variablesIn(file, env),
  ];
}

/** Whatever would make Qwen Code, started in `cwd`, run no hooks at all. */
export function hookSwitches(cwd: string): Fault[] {
  const moved = process.env.QWEN_CODE_SYSTEM_SETTINGS_PATH;
  const own = [settingsFile(homedir()), ...(moved ? [moved] : SYSTEM_SETTINGS)];
  const envFiles = new Set([...nearestEnvFile(cwd), ...envFilesIn(homedir())]);
  return [
    ...[...new Set([...own, settingsFile(cwd)])].flatMap((file) => switchesInSettings(file, !own.includes(file))),
    ...[...envFiles].flatMap((file) => variablesIn(file, assignmentsIn(file))),
    ...variablesIn('Your environment', { ...process.env }),
  ];
}
