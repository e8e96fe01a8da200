import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Reading } from '../effects/world.js';
import { packageRoot, systemConfigDir, userConfigDir } from '../platform/places.js';
import { orElse, statOf } from '../platform/read.js';
import type { JsonObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { confinement } from './confinement.js';
import { egress } from './egress.js';
import { type ConfigFile, DISK, layerReader, parseFile } from './files.js';
import { BrokenFloor, type Floor, floorOf } from './floor.js';
import type { Ignored, Place, Repository } from './layers.js';
import { paths } from './paths.js';
import { patterns } from './patterns.js';
import { permissions } from './permissions.js';
import { isPreset, parsedName } from './preparsed.js';
import { programs } from './programs.js';
import { type Settled, type Shelved, settle } from './review.js';
import type { Held, Section } from './section.js';
import { settings } from './settings.js';
import { sources } from './sources.js';
import { thresholds } from './thresholds.js';
import { toolSchemas } from './tool-schemas.js';
import { tools } from './tools.js';

export type { Ignored, Repository };

const SECTIONS = {
  settings,
  thresholds,
  sources,
  patterns,
  tools,
  toolSchemas,
  programs,
  paths,
  egress,
  permissions,
  confinement,
};
export const sections: [string, Section<unknown, unknown>][] = Object.entries(SECTIONS);

export type Config = { [Name in keyof typeof SECTIONS]: (typeof SECTIONS)[Name]['empty'] } & {
  ignored: Ignored[];
  readings: readonly Reading[];
  /** Where the machine has a system layer. */
  floor?: Floor;
  /** The shipped rows for MCP servers. Most calls have no use for them. */
  presets(): typeof tools.empty;
};

export const SECTION_PATHS: readonly string[] = sections.map(([, section]) => section.path);

/** What the build writes to `dist/parsed/`. */
export function parseShippedFiles(): [name: string, files: JsonObject][] {
  const read = layerReader(packageRoot());
  const parsed = new Map<string, JsonObject>();
  for (const [, section] of sections) {
    for (const file of read(section.path)) {
      const name = parsedName(section, file);
      parsed.set(name, { ...parsed.get(name), [`${file.name} ${file.digest}`]: parseFile(file, section.schema) });
    }
  }
  return [...parsed];
}

/** YAML files among the user's own or the system's that no section reads: most likely a slip in a name or a folder. */
export function strayUserFiles(): Ignored[] {
  return [systemConfigDir(), userConfigDir()].flatMap(strayIn);
}

function strayIn(root: string): Ignored[] {
  const read = new Set(policyFiles(root).map(({ name }) => name));
  const all = statOf(root)?.isDirectory() ? readdirSync(root, { recursive: true, encoding: 'utf8' }) : [];
  const fix = `name it one of ${SECTION_PATHS.map((path) => `${path}.yml`).join(', ')}`;
  return all
    .filter((name) => /\.ya?ml$/i.test(name) && !read.has(name))
    .map((name) => ({ file: join(root, name), what: 'a file of this name', fix }));
}

export function policyFiles(root: string): ConfigFile[] {
  const read = layerReader(root);
  return SECTION_PATHS.flatMap((path) => read(path));
}

function merge(places: readonly Place[]): Config {
  const ignored: Ignored[] = [];
  const readers = places.map((place) => ({ place, read: layerReader(place.root, place.shelf) }));
  const shelvesOf = ({ path }: Section<unknown, unknown>, from = readers, arePresets = false): Shelved[] =>
    from.map(({ place, read }) => {
      const files = read(path, (name) => (place.kind === 'package' && isPreset(name)) === arePresets);
      return { place, files, reviewed: arePresets ? [] : (place.reviewed?.(path, files) ?? []) };
    });
  const settled = new Map<unknown, Settled>();
  const add = (section: Section<unknown, unknown>): unknown => {
    const result = settle(section, shelvesOf(section));
    ignored.push(...result.ignored);
    settled.set(section, result);
    return result.value;
  };
  const system = places.find(({ kind }) => kind === 'system');
  const held = <File, Value>(section: Section<File, Value>): Held<File, Value> => {
    if (!settled.has(section)) add(section);
    const { value, files = [] } = settled.get(section)?.floor ?? {};
    return { value, files } as Held<File, Value>;
  };
  let presets: unknown;
  const config: Record<string, unknown> = {
    ignored,
    presets: () => (presets ??= settle(tools, shelvesOf(tools, readers, true)).value),
  };
  for (const [name, section] of sections) {
    // The gate has no use for the shipped rules, the largest section, or for confinement. Anyone else's are checked at once.
    const canWait =
      (section === patterns || section === confinement) &&
      shelvesOf(section, readers.slice(1)).every(({ files, reviewed }) => files.length + reviewed.length === 0);
    let value = canWait ? undefined : add(section);
    Object.defineProperty(config, name, { enumerable: true, get: () => (value ??= add(section)) });
  }
  const tables = Object.entries({ tools, programs, paths }).map(([name, section]) => ({
    name,
    ...settled.get(section),
  }));
  config.readings = tables.some(({ versions }) => versions)
    ? [0, 1].map((at) => Object.fromEntries(tables.map(({ name, value, versions }) => [name, versions?.[at] ?? value])))
    : [];
  config.floor = system && floorOf(system.root, held);
  return config as Config;
}

function ownPlace(kind: 'package' | 'user'): Place {
  return { kind, root: kind === 'user' ? userConfigDir() : packageRoot(), isTrusted: () => true };
}

export function defaultConfig(): Config {
  return merge([ownPlace('package')]);
}

/** On a machine without one, this costs a single stat. */
function systemPlaces(root: string): Place[] {
  const isThere = orElse(true, root, () => statSync(root, { throwIfNoEntry: false })?.isDirectory());
  return isThere && policyFiles(root).length > 0 ? [{ kind: 'system', root, isTrusted: () => true }] : [];
}

/** What stands in for a broken file of the user's: the defaults and the system layer. */
export function systemConfig(root = systemConfigDir()): Config {
  const { value, fault } = tried(() => merge([ownPlace('package'), ...systemPlaces(root)]));
  if (value) return value;
  throw new BrokenFloor(fault?.message ?? '', `ask whoever manages ${root} to ${fault?.fix}`);
}

/** As if its files were deleted, which leaves the restrictions that were last trusted. */
export function withoutFiles(repository: Repository): Repository {
  return { ...repository, shelf: { ...DISK, namesIn: () => [] } };
}

/** Package defaults, the system's files, the user's, then each repository's. Every call looks at the files again. */
export function loadConfig(repositories: readonly Repository[], systemRoot = systemConfigDir()): Config {
  const places = repositories
    .filter(({ root }) => root !== packageRoot())
    .map((repository): Place => ({ ...repository, kind: 'repository' }));
  return merge([ownPlace('package'), ...systemPlaces(systemRoot), ownPlace('user'), ...places]);
}
