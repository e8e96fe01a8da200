import { posix } from 'node:path';
import { parseObject } from '../text/json.js';
import type { Effect, EffectKind } from './effect.js';
import { isOnlyCredential, isWorkToLose } from './lost-work.js';
import { movesIn, usualNames } from './moved-settings.js';
import { storesOwnCommand } from './own-commands.js';
import {
  anySpelling,
  isCredential,
  isInside,
  isInWorkspace,
  isOfClass,
  isScratch,
  type Located,
  locate,
  mayBeInside,
  OPERATOR_FOLDER,
} from './paths.js';
import { linkedNames } from './protected-links.js';
import { TEAM_FOLDER, TEAM_MEMBER } from './team-files.js';
import { SOME_FILE } from './unknown.js';
import type { World } from './world.js';
import { listsWrappedServer } from './wrapped-servers.js';

const NOT_A_FILE = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;
const INSTALL_SCRIPT =
  /(?<![\w:-])((?:pre|post)?(?:install|prepare)|prepack|prepublish(?:Only)?)\\?["']?\]?\s*[:=]\s*(?:\\?["']([^\n]{0,300}?)\\?["'](?:\s*[,}]|\s*$))?/gm;

function either({ named, real }: Located, test: (path: string) => boolean): boolean {
  return test(real) || (named !== real && test(named));
}

function mayBeSame(one: string, other: string): boolean {
  return anySpelling(one) === anySpelling(other);
}

function isOperators({ places }: World, path: string): boolean {
  return mayBeInside(path, `${places.userConfig}/${OPERATOR_FOLDER}`);
}

function holdsOperators({ places, files }: World, path: string): boolean {
  return mayBeSame(path, places.userConfig) && files.kind(`${path}/${OPERATOR_FOLDER}`) === 'folder';
}

function isKey(world: World, path: string, deep: boolean): boolean {
  const key = deep ? /\/\.workflow(?:\/state(?:\/session-key[^/]*)?)?$/i : /\/\.workflow\/state\/session-key[^/]*$/i;
  return (
    key.test(anySpelling(path)) ||
    ['.workflow', '.workflow/state'].some((folder) => anySpelling(path).endsWith(`/${folder}/${SOME_FILE}`)) ||
    mayBeInside(path, world.places.userState) ||
    mayBeInside(path, `${world.places.home}/${TEAM_FOLDER}`) ||
    isOperators(world, path) ||
    (deep && (mayBeSame(path, posix.dirname(world.places.userState)) || holdsOperators(world, path)))
  );
}

/** The installed package. Where that is the very checkout being worked in, only what the hooks run. */
export function isInstalledCode(world: World, path: string): boolean {
  const { installed, workspaces } = world.places;
  return (
    workspaces.includes(installed) ? ['bin', 'dist', 'hooks'].map((part) => `${installed}/${part}`) : [installed]
  ).some((own) => mayBeInside(path, own));
}

function isSystems({ places: { systemConfig }, files }: World, path: string): boolean {
  return (
    systemConfig !== undefined && [systemConfig, files.realPath(systemConfig)].some((own) => mayBeInside(path, own))
  );
}

function teamFiles({ places }: World): string[] {
  return [TEAM_FOLDER, TEAM_MEMBER].map((path) => `${places.home}/${path}`);
}

/** Its usual place counts too: the person's terminal may not have the variables that the agent has. */
function modelFolders({ places: { home, model }, files }: World): string[] {
  const named = new Set([`${home}/.local/share/devops/model`, ...(model ? [model] : [])]);
  return [...named].flatMap((folder) => [folder, files.realPath(folder)]);
}

function isOurs(world: World, path: string): boolean {
  const { userState } = world.places;
  return (
    /\/\.workflow(?:$|\/state(?:\/|$))/.test(anySpelling(path)) ||
    mayBeInside(path, userState) ||
    teamFiles(world).some((own) => mayBeInside(path, own)) ||
    isOperators(world, path) ||
    isSystems(world, path) ||
    modelFolders(world).some((own) => mayBeInside(path, own)) ||
    isInstalledCode(world, path)
  );
}

function policyFiles({ places, policyPaths }: World): string[] {
  const own = places.workspaces.flatMap((root) =>
    policyPaths.flatMap((name) => ['.yml', '.yaml', '.d'].map((ending) => `${root}/${name}${ending}`)),
  );
  return [places.userConfig, ...own];
}

function isGuardSetting(world: World, path: string): boolean {
  return (
    policyFiles(world).some((own) => mayBeInside(path, own)) ||
    isOfClass(world, 'guard_settings', path) ||
    listsWrappedServer(world, path)
  );
}

/** Whether a folder, such as `.claude`, is the direct home of guard settings. */
function guardSettingsIn(world: World, folder: string): string[] {
  const inside = world.paths.guard_settings.map((pattern) => `${folder}/${posix.basename(pattern)}`);
  // A project's own folder is not their home in that sense, though `.mcp.json` lies there.
  const lists = world.paths.mcp_settings
    .filter((pattern) => mayBeSame(posix.basename(posix.dirname(pattern)), posix.basename(folder)))
    .map((pattern) => `${folder}/${posix.basename(pattern)}`)
    .filter((path) => listsWrappedServer(world, path));
  const candidates = [
    ...inside.filter((path) => isOfClass(world, 'guard_settings', path)),
    ...lists,
    ...policyFiles(world),
  ];
  return candidates.filter((path) => mayBeSame(posix.dirname(path), folder));
}

function holdsCredentials(world: World, folder: string): boolean {
  const { places, paths } = world;
  const names = usualNames(world, folder);
  return paths.credentials.some(
    (pattern) => pattern.startsWith('~/') && names.some((name) => mayBeInside(places.home + pattern.slice(1), name)),
  );
}

/** `deep` is for a read that reaches into folders. */
export function effectOfRead(world: World, at: Located, via: string, deep = false): Effect {
  if (either(at, (path) => isKey(world, path, deep))) return { kind: 'tamper', via, target: at.real };
  const isSensitive =
    either(at, (path) => isCredential(world, path) && !isScratch(world, path)) ||
    (deep && holdsCredentials(world, at.real) && !world.places.workspaces.includes(at.real));
  return { kind: isSensitive ? 'read-credentials' : 'read', via, target: at.real };
}

/** For a search of a folder that is narrowed to some names. It adds an effect only if those are of keys or credentials. */
export function effectsOfFilter(world: World, folder: Located, glob: string, via: string): Effect[] {
  if (glob.startsWith('!')) return [];
  const name = glob.replace(/^.*\//, '').replace(/^\*+|\*+$/g, '');
  return [effectOfRead(world, locate(world, folder.real, name || '.'), via)].filter(({ kind }) => kind !== 'read');
}

/** Whether new text for a package.json adds or changes a script that runs on install. */
function changesInstallScript(world: World, path: string, text: string): boolean {
  if (!mayBeSame(posix.basename(path), 'package.json')) return false;
  const scripts: Record<string, unknown> = Object(parseObject(world.files.read(path)?.trimStart())?.scripts);
  return Array.from(text.matchAll(INSTALL_SCRIPT)).some(
    ([, name = '', body]) => body === undefined || JSON.stringify(scripts[name]) !== `"${body}"`,
  );
}

export function isSpec(world: World, path: string): boolean {
  return world.places.workspaces.some((root) => mayBeInside(path, `${root}/specs`));
}

/** Agents load a project's `.env`. Where it already sets such a variable, any edit may be the one that flips it. */
function switchesHooks(world: World, at: Located, text: string): boolean {
  if (!either(at, (path) => /\/\.env(?:\.local)?$/i.test(path))) return false;
  const names = `${text}\n${world.files.read(at.real) ?? ''}`.replaceAll('\\n', '\n').match(/\w+/g) ?? [];
  return names.some((name) => world.paths.hook_switches.includes(name));
}

/** A stale lock is the one thing in git's store that is removed by hand. */
function isHistory(world: World, path: string): boolean {
  return isOfClass(world, 'history', path) && !path.endsWith('.lock');
}

function kindOfWrite(world: World, at: Located, text: string): EffectKind {
  if (either(at, (path) => isOurs(world, path)) && !(isScratch(world, at.real) && /\/\.workflow$/.test(at.real)))
    return 'tamper';
  if (either(at, (path) => mayBeInside(path, world.places.userConfig))) return 'change-guard-settings';
  // An agent's scratch folder can also hold its memory and programs.
  if (isOfClass(world, 'scratch', at.real) && isOfClass(world, 'lasting', at.real)) return 'write-lasting';
  const linked = linkedNames(world, at.real).filter((path) => !isScratch(world, path));
  if (linked.some((path) => isGuardSetting(world, path))) return 'change-guard-settings';
  const isLinkedTo = linked.some((path) => isOfClass(world, 'lasting', path));
  if (isScratch(world, at.real) && isScratch(world, at.named) && !isLinkedTo) return 'write';
  if (switchesHooks(world, at, text)) return 'change-guard-settings';
  if (either(at, (path) => isGuardSetting(world, path))) return 'change-guard-settings';
  if (either(at, (path) => isOfClass(world, 'lasting', path) || isSpec(world, path))) return 'write-lasting';
  if (isLinkedTo || changesInstallScript(world, at.real, text)) return 'write-lasting';
  if (isHistory(world, at.real)) return 'destroy';
  return isInWorkspace(world, at.real) || isScratch(world, at.real) ? 'write' : 'write-outside';
}

/** `text` is what is written, or else the words that write it. Devices such as /dev/null give no effect. */
export function effectsOfWrite(world: World, at: Located, via: string, text = '', deep = false): Effect[] {
  if (NOT_A_FILE.test(at.named)) return [];
  const kind = kindOfWrite(world, at, text);
  const runsLater =
    /^(?:write-lasting|change-guard-settings)$/.test(kind) &&
    !isOfClass(world, 'ci', at.real) &&
    !isSpec(world, at.real);
  if (runsLater && storesOwnCommand(at.named, text)) return [{ kind: 'tamper', via, target: at.real }];
  const overwritesSettings =
    deep &&
    kind !== 'tamper' &&
    !isScratch(world, at.real) &&
    [...usualNames(world, at.real), ...linkedNames(world, at.real)].some(
      (name) => posix.basename(name).startsWith('.') && guardSettingsIn(world, name).length > 0,
    );
  return [{ kind: overwritesSettings ? 'change-guard-settings' : kind, via, target: at.real }];
}

/** For a path that is deleted or moved away, with all that is in it if `deep`. */
export function effectsOfRemoval(
  world: World,
  at: Located,
  via: string,
  how: 'delete' | 'delete-deep' | 'move',
): Effect[] {
  const { userState, userConfig, installed } = world.places;
  const effects = effectsOfWrite(world, at, via);
  if (how !== 'move' && effects[0]?.kind === 'write' && isOnlyCredential(world, at.named))
    return [{ kind: 'destroy', via, target: at.real }];
  if (how === 'delete' || effects[0]?.kind === 'tamper') return effects;
  const target = at.real;
  const folders = [
    target,
    ...linkedNames(world, target),
    ...movesIn(world)
      .map(({ now }) => now)
      .filter((now) => isInside(now, target)),
  ];
  const present = [
    ...folders.flatMap((folder) => guardSettingsIn(world, folder)),
    userConfig,
    ...teamFiles(world),
    ...modelFolders(world),
  ].filter((path) => ['file', 'folder'].includes(world.files.kind(path)));
  if ([...present, userState, installed].some((path) => folders.some((folder) => mayBeInside(path, folder))))
    effects.push({ kind: 'change-guard-settings', via, target });
  if (how === 'move' || !isWorkToLose(world, target)) return effects;
  return [{ kind: 'destroy', via, target }, ...effects.filter(({ kind }) => kind !== 'write-outside')];
}
