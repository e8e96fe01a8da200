import { readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';

let root: string | undefined;

/** This module runs from `dist/` when built, and from `src/platform/` in unit tests. */
export function packageRoot(): string {
  root ??= dirname(fileURLToPath(import.meta.url)).replace(/[\\/](?:dist|src[\\/]platform)$/, '');
  return root;
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version;
}

/** With an empty or relative `HOME`, keys would be kept in whatever folder a hook runs in. */
export function homeFolder(): string {
  const named = homedir();
  return isAbsolute(named) ? named : userInfo().homedir;
}

function xdg(variable: string, fallback: string): string {
  const value = process.env[variable];
  return join(value && isAbsolute(value) ? value : join(homeFolder(), fallback), 'devops');
}

export function userConfigDir(): string {
  return xdg('XDG_CONFIG_HOME', '.config');
}

/** No variable moves it: whoever starts an agent chooses its environment. */
export function systemConfigDir(): string {
  return process.platform === 'darwin' ? '/Library/Application Support/devops' : '/etc/devops';
}

export function userDataDir(): string {
  return xdg('XDG_DATA_HOME', '.local/share');
}

/** The pretrained model and its runtime. */
export function modelDir(): string {
  return join(userDataDir(), 'model');
}

export function userStateDir(): string {
  return xdg('XDG_STATE_HOME', '.local/state');
}
