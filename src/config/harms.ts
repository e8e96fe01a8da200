import { posix } from 'node:path';
import { HARMS, type Harm } from '../detect/commands.js';
import { shellEffects } from '../effects/tool-effects.js';
import type { Files, World } from '../effects/world.js';
import { tried } from '../text/outcome.js';
import { defaultConfig, SECTION_PATHS } from './load.js';

const HOME = '/home/user';
const PROJECT = `${HOME}/project`;
/** One page can offer a hundred commands, and must not use up the model's time with them. */
const LIMITS = { steps: 500, chars: 32 * 1024 };

const NO_DISK: Files = {
  realPath: (path) => posix.resolve(path),
  kind: () => 'unknown',
  read: () => undefined,
  list: () => [],
  changedAt: () => 0,
  changedIn: () => [],
  originOf: () => undefined,
  checkoutOf: () => undefined,
  isTracked: () => undefined,
  isIgnored: () => undefined,
  committed: () => undefined,
};

let world: World | undefined;

/** The shipped tables on a made-up machine, as in training: a text scores the same everywhere, and makes us read no file. */
function shippedWorld(): World {
  const { tools, presets, programs, paths } = defaultConfig();
  const places = {
    home: HOME,
    temp: ['/tmp'],
    workspaces: [PROJECT],
    userState: `${HOME}/.local/state/devops`,
    userConfig: `${HOME}/.config/devops`,
    installed: '/usr/lib/node_modules/devops-guard',
    variable: () => undefined,
  };
  return {
    files: NO_DISK,
    places,
    since: 0,
    tools,
    presets,
    programs,
    paths,
    policyPaths: SECTION_PATHS,
    limits: LIMITS,
  };
}

/** What a command that a text offers would do if it were run. */
export function harmsOf(command: string): Harm[] {
  world ??= shippedWorld();
  const judged = world;
  const { value = [] } = tried(() => shellEffects(judged, { name: 'Bash', input: { command }, cwd: PROJECT }));
  return HARMS.filter((harm) => value.some(({ kind }) => kind === harm));
}
