import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { isInside } from '../effects/paths.js';
import { settingsFiles, userSettingsFile } from '../install/claude-code/wiring.js';
import { readExact } from '../install/files.js';
import type { Fault } from '../install/installer.js';
import { realPath } from '../platform/read.js';
import { currentRun, runFile } from '../state/runs.js';
import { userFolder } from '../state/store.js';
import { label, visibleLine } from '../text/display.js';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import { opening } from './sandbox.js';

// Claude Code joins the lists of all its settings files, so ours cannot override what another adds.

/** Keys that only tighten, that ours override, or that count for nothing in a project once the list is strict. */
const HARMLESS =
  /^(?:enabled|failIfUnavailable|autoAllowBashIfSandboxed|allowUnsandboxedCommands|filesystem\.deny(?:Read|Write)|network\.(?:allowedDomains|deniedDomains|strictAllowlist|allowLocalBinding))$/;
/** Keys that leave no sandbox to speak of, whoever sets them. */
const WAYS_OUT =
  /^(?:excludedCommands|enableWeaker\w+|filesystem\.disabled|network\.(?:allowAllUnixSockets|(?:http|socks)ProxyPort))$/;
/** Variables that move our state, or choose what runs outside the sandbox. */
const STEERING =
  /^(?:HOME|PATH|SHELL|BASH_ENV|(?:XDG|DEVOPS|LD)_.*|GIT_CONFIG.*|CLAUDE_.*(?:SANDBOX|BUBBLEWRAP|SHELL|CONFIG_DIR|ENV_FILE|TMPDIR).*)$/;

/** As Claude Code reads it: a file that is not plain JSON has no settings. */
export function loadedFrom(file: string): JsonObject {
  return parseObject(readExact(file)?.trim()) ?? {};
}

/** Claude Code takes these from its sandbox's list, and from the rules for its own web tool. */
export function deniedDomainsIn(file: string): string[] {
  const { sandbox, permissions } = loadedFrom(file);
  const rules = [Object(permissions).deny ?? []].flat();
  return [
    ...[Object(Object(sandbox).network).deniedDomains ?? []].flat().map(String),
    ...rules.flatMap((rule) => /^WebFetch\(domain:(.+)\)$/.exec(String(rule))?.[1] ?? []),
  ];
}

/** The dotted names of all that is set to something. */
function keysSet(value: unknown, path: string[] = []): string[] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, inner]) => keysSet(inner, [...path, key]));
  return (Array.isArray(value) ? value.length > 0 : value) ? [path.join('.')] : [];
}

/** In a rule, //path is absolute and /path is the project's. */
function editedPaths(rules: unknown): string[] {
  return [rules].flat().flatMap((rule) => /^(?:Edit|Write)\(\/?(.+)\)$/s.exec(String(rule))?.[1] ?? []);
}

/** The folders that permission settings make writable for commands too. */
function opensOutside({ permissions }: JsonObject, root: string, cwd: string): string[] {
  const { additionalDirectories = [], allow = [] } = isObject(permissions) ? permissions : {};
  const isOutside = (path: string): boolean => path.startsWith('~') || !isInside(realPath(resolve(cwd, path)), root);
  return [
    ...([additionalDirectories].flat().map(String).some(isOutside) ? ['permissions.additionalDirectories'] : []),
    ...(editedPaths(allow).some(isOutside) ? ['an Edit rule for a path outside the project'] : []),
  ];
}

/** The sandbox shows again a path that is allowed by name, if it is a hidden one or lies in one. */
function uncovering({ sandbox, permissions }: JsonObject, bases: string[], hidden: readonly string[]): string[] {
  const { allowRead = [], allowWrite = [] } = Object(Object(sandbox).filesystem);
  const { additionalDirectories = [], allow = [] } = Object(permissions);
  const uncovers = (typed: unknown): boolean => {
    // A last /** only means the folder. Any other pattern may match whatever starts as it does.
    const [start = '', ...rest] = String(typed)
      .replace(/\/\*\*$/, '')
      .split(/[^/]*[*?[]/);
    const paths = bases.map((base) => realPath(resolve(base, start.replace(/^~(?=\/|$)/, homedir))));
    return paths.some((path) =>
      hidden.some((each) => isInside(path, each) || (rest.length > 0 && isInside(each, path))),
    );
  };
  // Patterns in these rules open nothing to commands.
  const edited = editedPaths(allow).filter((path) => !/[*?[]/.test(path.replace(/\/\*\*$/, '')));
  return Object.entries({
    'sandbox.filesystem.allowRead': allowRead,
    'sandbox.filesystem.allowWrite': allowWrite,
    'permissions.additionalDirectories': additionalDirectories,
    'an Edit rule': edited,
  }).flatMap(([key, list]) =>
    [list]
      .flat()
      .filter(uncovers)
      .map((path) => `${key} for ${path}`),
  );
}

function faultsOf(file: string, root: string, cwd: string, hidden: readonly string[]): Fault[] {
  const settings = loadedFrom(file);
  const isUsers = file === userSettingsFile();
  const keys = keysSet(settings.sandbox).filter((key) => (isUsers ? WAYS_OUT.test(key) : !HARMLESS.test(key)));
  const variables = Object.keys(Object(settings.env)).filter((name) =>
    isUsers ? /^(?:HOME|XDG_(?:STATE|CONFIG)_HOME)$/.test(name) : STEERING.test(name),
  );
  return [
    ...keys.map((key) => `sandbox.${label(key)}`),
    ...variables.map((name) => `env.${label(name)}`),
    ...(isUsers ? [] : opensOutside(settings, root, cwd)),
    ...uncovering(settings, [cwd, isUsers ? dirname(file) : root], hidden),
  ].map((what) => opening(file, what));
}

/** What would weaken the sandbox of a Claude Code that was started in `cwd`. */
export function sandboxFaults(root: string, cwd: string, hidden: readonly string[]): Fault[] {
  return settingsFiles(root, cwd).flatMap((file) => faultsOf(file, root, cwd, hidden));
}

/** Why a confined session must not load its settings as they are now. */
export function opensSandbox(root: string): string | undefined {
  const run = currentRun();
  if (!run) return undefined;
  const ours = parseObject(userFolder().read(runFile(run, 'settings.json')));
  const { denyRead = [] } = Object(Object(ours?.sandbox).filesystem);
  const [fault] = sandboxFaults(root, process.env.CLAUDE_PROJECT_DIR ?? root, denyRead);
  return fault && visibleLine(fault.problem);
}
