import { posix } from 'node:path';
import { matchesName } from '../text/glob.js';
import { movesIn } from './moved-settings.js';
import type { PathRules } from './path-rules.js';
import { mayBeInside } from './paths.js';
import type { World } from './world.js';

/** Protected names, folder by folder. One with nothing below it is protected whole. */
type Tree = Map<string, Tree>;

interface Link {
  named: string;
  real: string;
}

const trees = new WeakMap<PathRules, Tree>();
const found = new WeakMap<World, Map<string, Link[]>>();

/** The system's folders are left out: what links there lead to is outside the workspace anyway. */
function treeOf({ paths, policyPaths }: World): Tree {
  const known = trees.get(paths);
  if (known) return known;
  const tree: Tree = new Map();
  const policies = policyPaths.flatMap((name) => ['.yml', '.yaml', '.d'].map((ending) => name + ending));
  for (const pattern of [...paths.guard_settings, ...paths.lasting, ...policies]) {
    if (pattern.startsWith('/')) continue;
    let node = tree;
    for (const name of pattern
      .toLowerCase()
      .replace(/^[~.]\//, '')
      .split('/')) {
      if (!node.has(name)) node.set(name, new Map());
      node = node.get(name) ?? node;
    }
  }
  trees.set(paths, tree);
  return tree;
}

/** Only what exists is resolved, and only one level inside a protected folder, so a write costs a few listings. */
function linksIn(world: World, folder: string, tree: Tree): Link[] {
  const { files } = world;
  const patterns = [...tree.keys()].filter((name) => name.includes('*'));
  const realFolder = files.realPath(folder);
  return files.list(folder).flatMap((entry) => {
    const name = entry.toLowerCase();
    const below = tree.get(name) ?? tree.get(patterns.find((pattern) => matchesName(pattern, name)) ?? '');
    if (name.endsWith('.sample') || (!below && tree.size > 0)) return [];
    const named = posix.join(folder, entry);
    const real = files.realPath(named);
    // Agents keep a folder for each project, and there may be thousands.
    const goesOn = below && !below.has('*') && files.kind(real) === 'folder';
    return [
      ...(real === posix.join(realFolder, entry) ? [] : [{ named, real }]),
      ...(goesOn ? linksIn(world, named, below) : []),
    ];
  });
}

function treeAt(world: World, usual: string): Tree | undefined {
  const names = posix.relative(world.places.home, usual).toLowerCase().split('/');
  return names.reduce<Tree | undefined>((tree, name) => tree?.get(name), treeOf(world));
}

/** The names under which links in protected places, or beside the path, lead to it. */
export function linkedNames(world: World, real: string): string[] {
  if (!real.startsWith('/')) return [];
  const byFolder = found.get(world) ?? new Map<string, Link[]>();
  found.set(world, byFolder);
  const { home, workspaces } = world.places;
  const beside = workspaces.some((root) => mayBeInside(real, root)) ? [posix.dirname(real)] : [];
  const starts = new Map<string, Tree | undefined>([
    ...[home, ...workspaces, ...beside].map((folder) => [folder, treeOf(world)] as const),
    ...movesIn(world).map(({ usual, now }) => [now, treeAt(world, usual)] as const),
  ]);
  return Array.from(starts, ([folder, tree]) => {
    const links = byFolder.get(folder) ?? (tree ? linksIn(world, folder, tree) : []);
    byFolder.set(folder, links);
    return links;
  })
    .flat()
    .filter((link) => mayBeInside(real, link.real))
    .map((link) => link.named + real.slice(link.real.length));
}
