import { dirname } from 'node:path';
import { parseYaml } from '../config/files.js';
import { policyFiles } from '../config/load.js';
import type { Context } from '../guard/context.js';
import type { Fault } from '../install/installer.js';
import { userConfigDir } from '../platform/places.js';
import { statOf } from '../platform/read.js';
import { visibleLine } from '../text/display.js';
import { isObject } from '../text/json.js';
import { tried } from '../text/outcome.js';

export interface LayerHealth {
  layer: 'system' | 'user' | 'repository';
  root: string;
  /** Each file, with the keys that it sets. */
  files: Record<string, string[]>;
  /** For the system layer: the mode that nothing can go below. */
  least_mode?: string;
}

const TITLES = { system: 'System policy (enforced)', user: 'Your policy', repository: "The repository's policy" };

/** The layers that have files. A broken file is reported as a fault, not here. */
export function layersOf({ config: { floor }, store }: Context): LayerHealth[] {
  const roots = [
    ['system', floor?.root],
    ['user', userConfigDir()],
    ['repository', store.root],
  ] as const;
  return roots.flatMap(([layer, root]) => {
    const files = (root && tried(() => policyFiles(root)).value) || [];
    const keys = files.map((file) => {
      const said = tried(() => parseYaml(file)).value;
      return [file.name, isObject(said) ? Object.keys(said) : []];
    });
    const least_mode = layer === 'system' ? floor?.mode : undefined;
    return root && files.length > 0 ? { layer, root, files: Object.fromEntries(keys), least_mode } : [];
  });
}

/** Whoever can change one of its files or folders can lower the floor. */
export function floorFaults({ config: { floor } }: Context): Fault[] {
  if (!floor) return [];
  const upward = (path: string): string[] =>
    path.length > floor.root.length ? [...upward(dirname(path)), path] : [path];
  const files = tried(() => policyFiles(floor.root)).value ?? [];
  return [...new Set(files.flatMap(({ path }) => upward(path)))].flatMap((path) => {
    const stats = statOf(path);
    if (!stats || (stats.uid === 0 && (stats.mode & 0o022) === 0)) return [];
    const fix = 'make root its owner, and take away write permission from its group and others';
    return { problem: `Someone other than root can change the system policy at ${path}`, fix };
  });
}

/** Only beside a system layer is there any doubt about who decides. */
export function layerLines(layers: readonly LayerHealth[]): string[] {
  if (layers[0]?.layer !== 'system') return [];
  return layers
    .flatMap(({ layer, root, files, least_mode }) => [
      `${TITLES[layer]}: ${root}`,
      ...(least_mode ? [`  The mode is at least ${least_mode}`] : []),
      ...Object.entries(files).map(([name, keys]) => `  ${name}: ${keys.join(', ')}`),
    ])
    .map(visibleLine);
}
