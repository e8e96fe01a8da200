import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packageRoot, userConfigDir } from '../platform/places.js';
import { readBytes } from '../platform/read.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { messageOf } from '../text/problem.js';
import { confinement } from './confinement.js';
import { egress } from './egress.js';
import { type ConfigFile, isForeign, layerReader, mistakeIn, parseFile, type Shelf } from './files.js';
import { paths } from './paths.js';
import { patterns } from './patterns.js';
import { permissions } from './permissions.js';
import { programs } from './programs.js';
import { recent } from './recent.js';
import type { Layer, Section } from './section.js';
import { settings } from './settings.js';
import { sources } from './sources.js';
import { thresholds } from './thresholds.js';
import { toolSchemas } from './tool-schemas.js';
import { tools } from './tools.js';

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

/** Something in a repository's file that does not count. */
export interface Ignored {
  file: string;
  what: string;
  fix: string;
}

export type Config = { [Name in keyof typeof SECTIONS]: (typeof SECTIONS)[Name]['empty'] } & {
  ignored: Ignored[];
  /** The shipped rows for MCP servers. Most calls have no use for them. */
  presets(): typeof tools.empty;
};

export interface Repository {
  root: string;
  /** By default, the disk. */
  shelf?: Shelf;
  isTrusted(file: ConfigFile): boolean;
}

interface Place extends Repository {
  kind: Layer['kind'];
}

export const SECTION_PATHS: readonly string[] = sections.map(([, section]) => section.path);

/** Names that another tool may have used first. */
const COMMON_NAME = /^governance\/(?:tools|paths|patterns|programs|egress|permissions)\./i;

const SETTINGS: readonly unknown[] = [settings, thresholds];

const shipped = recent<JsonObject>();
const isPreset = (name: string): boolean => name.startsWith(`${tools.path}.d/`);
const parsedName = ({ path }: Section<unknown, unknown>, file: ConfigFile): string =>
  isPreset(file.name) ? 'presets.json' : `${basename(path)}.json`;

/** The shipped files as parsed at build time, by digest: parsing YAML would double the cost of a hook. */
function preparsed(section: Section<unknown, unknown>, file: ConfigFile): unknown {
  const path = join(packageRoot(), 'dist/parsed', parsedName(section, file));
  return shipped(path, () => parseObject(readBytes(path, 1 << 24)?.toString()) ?? {})[`${file.name} ${file.digest}`];
}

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

/** YAML files among the user's own that no section reads: most likely a slip in a name or a folder. */
export function strayUserFiles(): Ignored[] {
  const root = userConfigDir();
  const read = new Set(policyFiles(root).map(({ name }) => name));
  const all = existsSync(root) ? readdirSync(root, { recursive: true, encoding: 'utf8' }) : [];
  const fix = `name it one of ${SECTION_PATHS.map((path) => `${path}.yml`).join(', ')}`;
  return all
    .filter((name) => /\.ya?ml$/i.test(name) && !read.has(name))
    .map((name) => ({ file: join(root, name), what: 'a file of this name', fix }));
}

export function policyFiles(root: string): ConfigFile[] {
  const read = layerReader(root);
  return SECTION_PATHS.flatMap((path) => read(path));
}

function layerOf(place: Place, file: ConfigFile, trusted: boolean, ignored: Ignored[]): Layer {
  const ignore = (what: string, fix: string): false => {
    if (!ignored.some((item) => item.what === what)) ignored.push({ file: file.path, what, fix });
    return false;
  };
  return {
    kind: place.kind,
    file: file.path,
    isTrusted: trusted,
    ignore,
    mayLoosen: (what) => trusted || ignore(what, 'read the file, then run `devops trust`'),
    isOwn: (what) => place.kind !== 'repository' || ignore(what, `set it in ${join(userConfigDir(), file.name)}`),
  };
}

/** A section after some of its files. The same files, trusted alike, always add up to the same. */
interface Merged {
  id: number;
  value: unknown;
  ignored: Ignored[];
}

const merges = recent<Merged>();
let lastId = 0;

function addFile(section: Section<unknown, unknown>, base: Merged, place: Place, file: ConfigFile): Merged {
  // A copy of one of our own tables, as in a checkout of this package, has nothing to add to it.
  if (place.kind !== 'package' && !SETTINGS.includes(section) && preparsed(section, file)) return base;
  const trusted = place.isTrusted(file);
  const ownFolder = place.kind === 'repository' ? userConfigDir() : place.kind;
  return merges(`${base.id} ${trusted} ${file.digest} ${file.path}\0${ownFolder}`, () => {
    const id = ++lastId;
    if (place.kind === 'repository' && COMMON_NAME.test(file.name) && isForeign(file, section.schema)) {
      const foreign = { what: 'a file with none of our keys', fix: 'if it is meant for devops, correct its keys' };
      return { id, value: base.value, ignored: [...base.ignored, { file: file.path, ...foreign }] };
    }
    const parsed = preparsed(section, file) ?? parseFile(file, section.schema);
    const ignored: Ignored[] = [];
    try {
      const value = section.merge(base.value, parsed, layerOf(place, file, trusted, ignored));
      return { id, value, ignored: [...base.ignored, ...ignored] };
    } catch (error) {
      throw mistakeIn(file, messageOf(error));
    }
  });
}

function merge(places: readonly Place[]): Config {
  const ignored: Ignored[] = [];
  const readers = places.map((place) => ({ place, read: layerReader(place.root, place.shelf) }));
  const add = (section: Section<unknown, unknown>, arePresets = false): unknown => {
    let merged: Merged = { id: 0, value: section.empty, ignored: [] };
    for (const { place, read } of readers) {
      const isWanted = (name: string): boolean => (place.kind === 'package' && isPreset(name)) === arePresets;
      for (const file of read(section.path, isWanted)) merged = addFile(section, merged, place, file);
    }
    ignored.push(...merged.ignored);
    return merged.value;
  };
  let presets: unknown;
  const config: Record<string, unknown> = { ignored, presets: () => (presets ??= add(tools, true)) };
  for (const [name, section] of sections) {
    // The gate has no use for the shipped rules, the largest section, or for confinement. Anyone else's are checked at once.
    const canWait =
      (section === patterns || section === confinement) &&
      readers.slice(1).every(({ read }) => read(section.path).length === 0);
    let value = canWait ? undefined : add(section);
    Object.defineProperty(config, name, { enumerable: true, get: () => (value ??= add(section)) });
  }
  return config as Config;
}

function ownPlace(kind: 'package' | 'user'): Place {
  return { kind, root: kind === 'user' ? userConfigDir() : packageRoot(), isTrusted: () => true };
}

export function defaultConfig(): Config {
  return merge([ownPlace('package')]);
}

/** Package defaults, then the user's files, then each repository's. Every call looks at the files again. */
export function loadConfig(repositories: readonly Repository[]): Config {
  const places = repositories
    .filter(({ root }) => root !== packageRoot())
    .map((repository): Place => ({ ...repository, kind: 'repository' }));
  return merge([ownPlace('package'), ownPlace('user'), ...places]);
}
