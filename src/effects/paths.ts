import { posix } from 'node:path';
import { foldCase, matchesPath } from '../text/glob.js';
import { Refs } from './git-refs.js';
import { movesIn, usualNames } from './moved-settings.js';
import type { PathClass } from './path-rules.js';
import { isKnown, UNKNOWN, withoutMarks } from './unknown.js';
import type { World } from './world.js';

/** A path as it was typed and where it really leads: a rule about either one applies. */
export interface Located {
  named: string;
  real: string;
}

export function isInside(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder === '/' ? '/' : `${folder}/`);
}

/** macOS keeps `/etc`, `/tmp` and `/var` in `/private`, and shows all that can be written a second time, on its data volume. */
function withoutAliases(path: string): string {
  return path.replace(/^(?:\/System\/Volumes\/Data(?=\/))?(?:\/private(?=\/(?:etc|tmp|var)(?:\/|$)))?/i, '');
}

/** For what is protected: one spelling for all that some disk takes for the same path. */
export function anySpelling(path: string): string {
  return withoutAliases(foldCase(path));
}

export function mayBeInside(path: string, folder: string): boolean {
  return isInside(anySpelling(path), anySpelling(folder));
}

/** A path that starts with unknown text stays relative, and so is inside nothing. */
export function locate(world: World, cwd: string, typed: string): Located {
  const expanded = typed
    .replace(/^~(?=\/|$)/, () => world.places.home)
    .replace(/^~(?=[a-z_][\w-]*(?:\/|$))/, () => `${posix.dirname(world.places.home)}/`);
  const absolute = expanded.startsWith('/') || expanded.startsWith(UNKNOWN) ? expanded : `${cwd}/${expanded}`;
  const named = posix.normalize(absolute).replace(/(?<=.)\/$/, '');
  return { named, real: absolute.startsWith('/') ? world.files.realPath(absolute) : named };
}

interface Pattern {
  /** `~` still stands for the home folder. */
  segments: string[];
  /** One without wildcards. Most paths lack it, which is quick to see. */
  literal: string | undefined;
  /** For a name that acts only at a root: its segments there. */
  atRoot: string[] | undefined;
}

const compiled = new WeakMap<readonly string[], Pattern[]>();

function compile(patterns: readonly string[]): Pattern[] {
  const known =
    compiled.get(patterns) ??
    patterns.map((pattern) => {
      const own = anySpelling(pattern)
        .replace(/^\.\/|\/$/g, '')
        .split('/');
      const atRoot = pattern.startsWith('./') ? [...own, '**'] : undefined;
      const segments = [...(/^[/~]/.test(pattern) ? [] : ['**']), ...own, '**'];
      return { segments, atRoot, literal: own.findLast((segment) => !/[*?]/.test(segment)) };
    });
  compiled.set(patterns, known);
  return known;
}

/** A project may itself lie under a name such as `.claude/worktrees`, which says nothing about its files. */
function readings(world: World, path: string): string[][] {
  const { home, workspaces } = world.places;
  const root = workspaces
    .filter((folder) => folder !== home && folder !== '/' && isInside(path, folder))
    .sort()
    .at(-1);
  const all = [
    root ? `.${path.slice(root.length)}` : path,
    ...(mayBeInside(path, home) ? [`~${anySpelling(path).slice(anySpelling(home).length)}`] : []),
  ];
  // Unknown text at the start of a path may well be the home folder.
  if (path.startsWith(`${UNKNOWN}/`)) all.push(`~${path.slice(1)}`);
  return all.map((reading) => anySpelling(withoutMarks(reading, 'x')).split('/'));
}

/** Outside the workspace, or behind unknown text, any folder may be a root. Git can be told to find hooks anywhere. */
function mayActAt(world: World, path: string, atRoot: readonly string[]): boolean {
  const { home, workspaces } = world.places;
  const own = workspaces.filter((root) => !isInside(home, root) && isInside(path, root));
  if (own.length === 0 || !isKnown(path)) return true;
  const top = world.files.checkoutOf(path)?.root ?? own[0] ?? '/';
  const hooks = new Refs(world.files, top).settings(home, 'core', 'hookspath');
  return (
    hooks.some((folder) => mayBeInside(path, posix.resolve(top, folder.replace(/\/_\/?$/, '')))) ||
    [top, ...own].some((root) => matchesPath(atRoot, foldCase(posix.relative(root, path)).split('/')))
  );
}

function matchesClass(world: World, pathClass: PathClass, path: string): boolean {
  const [plain = [], ...underHome] = readings(world, path);
  return compile(world.paths[pathClass]).some(
    ({ segments, literal, atRoot }) =>
      (segments[0] === '~' ? underHome : [plain]).some(
        (reading) => (literal === undefined || reading.includes(literal)) && matchesPath(segments, reading),
      ) &&
      (!atRoot || mayActAt(world, path, atRoot)),
  );
}

export function isOfClass(world: World, pathClass: PathClass, path: string): boolean {
  return usualNames(world, path).some((name) => matchesClass(world, pathClass, name));
}

export function isCredential(world: World, path: string): boolean {
  if (!isOfClass(world, 'credentials', path)) return false;
  return !isOfClass(world, 'not_credentials', path) || isSystemsCredential(world, path);
}

/** One that the system layer names, and so no later file can exempt. */
export function isSystemsCredential(world: World, path: string): boolean {
  const paths = world.floor?.credentials;
  return paths !== undefined && isCredential({ ...world, paths, floor: undefined }, path);
}

export function isInWorkspace(world: World, path: string): boolean {
  const { workspaces, home } = world.places;
  if (
    workspaces.some((root) => root !== '/' && isInside(path, root) && (root !== home || !path.startsWith(`${home}/.`)))
  )
    return true;
  const repository = path.startsWith('/') ? world.files.checkoutOf(path)?.repository : undefined;
  return (
    repository !== undefined &&
    workspaces.some((root) => root !== home && world.files.checkoutOf(root)?.repository === repository)
  );
}

/** A home, a project or an agent's settings that lie in a temp folder are not temporary for that. */
export function isScratch(world: World, path: string): boolean {
  const { temp, home, workspaces } = world.places;
  const isKept = (folder: string): boolean =>
    [home, ...workspaces, ...movesIn(world).map(({ now }) => now)].some(
      (own) => own !== folder && isInside(own, folder) && (isInside(path, own) || isInside(own, path)),
    );
  return temp.some((folder) => isInside(path, folder) && !isKept(folder)) || isOfClass(world, 'scratch', path);
}

/** In the user's configuration: operator keys, pins and the relay's token. */
export const OPERATOR_FOLDER = 'operators';

/** A path as a person would write it in the project at `root`. */
export function shortened(path: string, root: string, home: string): string {
  if (isInside(path, root)) return path.slice(root.length + 1) || '.';
  return isInside(path, home) ? `~${path.slice(home.length)}` : path;
}
