import { movesSettings } from '../moved-settings.js';
import { isSecretName, SECRET } from '../unknown.js';
import type { World } from '../world.js';

/** What a variable that the command has not set holds, where that can be told. */
export function fromEnvironment(
  shell: { world: World; folders: readonly string[]; cwd: string },
  name: string,
): string | undefined {
  const { home, temp, workspaces } = shell.world.places;
  if (name === 'HOME') return home;
  if (name === 'PWD') return shell.folders.length === 1 ? shell.cwd : '.';
  if (/^(?:TMPDIR|TMP|TEMP|RUNNER_TEMP)$/.test(name)) return temp[0];
  if (/^(?:CLAUDE|GEMINI|COPILOT|CURSOR|QWEN)_PROJECT_DIR$/.test(name)) return workspaces[0];
  if (/^(?:[$!?#]|RANDOM|UID|PPID|SECONDS)$/.test(name)) return '0';
  const moved = movesSettings(shell.world, name) ? shell.world.places.variable(name) : undefined;
  if (moved) return moved;
  const xdg = { XDG_CONFIG_HOME: '.config', XDG_STATE_HOME: '.local/state', XDG_CACHE_HOME: '.cache' }[name];
  if (typeof xdg === 'string') return `${home}/${xdg}`;
  // The agent's shell may have a variable that its hooks lack. It then names the same files as their usual place.
  if (Object.hasOwn(shell.world.paths.moved_by, name))
    return shell.world.paths.moved_by[name]?.replace(/^~/, () => home);
  return isSecretName(name) ? SECRET : undefined;
}
