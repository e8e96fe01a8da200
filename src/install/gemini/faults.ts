import { dirname, join } from 'node:path';
import { isInside } from '../../effects/paths.js';
import { isObject } from '../../text/json.js';
import { settingsIn } from '../diagnose.js';
import { realLocation } from '../files.js';
import type { Fault, Situation } from '../installer.js';
import { HOOK_NAME, settingsFile, settingsFolder } from './wiring.js';

const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
const DISTRUSTING = { GEMINI_RESTRICTED_MODE: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'false' };

/** The settings files that count in `folder`, the one that wins first. Trust is decided without a folder's own. */
function layers(folder?: string): string[] {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH, GEMINI_CLI_SYSTEM_DEFAULTS_PATH } = process.env;
  const system = GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, 'settings.json');
  return [
    ...new Set([
      system,
      ...(folder ? [settingsFile({ kind: 'project', root: folder })] : []),
      settingsFile({ kind: 'user' }),
      GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json'),
    ]),
  ];
}

function setting(files: string[], ...keys: string[]): { file: string; value: unknown }[] {
  return files
    .map((file) => ({
      file,
      value: keys.reduce<unknown>((outer, key) => (isObject(outer) ? outer[key] : undefined), settingsIn(file)),
    }))
    .filter(({ value }) => value !== undefined);
}

/** In a folder that it does not trust, Gemini runs no hook, not even the user's. */
function distrust(cwd: string): Fault[] {
  const [variable] = Object.entries(DISTRUSTING).find(([name, value]) => process.env[name] === value) ?? [];
  if (variable)
    return [{ problem: `${variable} makes Gemini CLI trust no folder, so it runs no hook`, fix: `unset ${variable}` }];
  if (process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return [];
  if (setting(layers(), 'security', 'folderTrust', 'enabled')[0]?.value === false) return [];
  const file =
    process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(settingsFolder({ kind: 'user' }), 'trustedFolders.json');
  const [longest] = Object.entries(settingsIn(file))
    .filter(([path, rule]) => isInside(realLocation(cwd), realLocation(rule === 'TRUST_PARENT' ? dirname(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  if (longest?.[1] === 'TRUST_FOLDER' || longest?.[1] === 'TRUST_PARENT') return [];
  return [
    {
      problem:
        "Gemini CLI does not trust this folder, so it skips hooks here, and the project's even with --skip-trust",
      fix: `start \`gemini\` here and trust the folder, or add ${JSON.stringify(cwd)}: "TRUST_FOLDER" to ${file}`,
    },
  ];
}

export function switchedOff({ cwd }: Situation): Fault[] {
  const [enabled] = setting(layers(cwd), 'hooksConfig', 'enabled');
  return [
    ...distrust(cwd),
    ...(enabled && !enabled.value
      ? [{ problem: `${enabled.file} sets hooksConfig.enabled to false, so no hook runs`, fix: 'remove that setting' }]
      : []),
    ...setting(layers(cwd), 'hooksConfig', 'disabled')
      .filter(({ value }) => [value].flat().includes(HOOK_NAME))
      .map(({ file }) => ({
        problem: `${file} lists ${HOOK_NAME} in hooksConfig.disabled, so none of our hooks runs`,
        fix: 'remove it from that list',
      })),
  ];
}
