import { join } from 'node:path';
import { parseObject } from '../text/json.js';
import { messageOf } from '../text/problem.js';
import { type ConfigFile, layerReader, mistakeIn, parseFile } from './files.js';
import { paths } from './paths.js';
import { patterns } from './patterns.js';
import { packageRoot, userConfigDir } from './places.js';
import { programs } from './programs.js';
import { readBytes } from './read.js';
import type { Layer, Section } from './section.js';
import { settings } from './settings.js';
import { sources } from './sources.js';
import { thresholds } from './thresholds.js';
import { toolSchemas } from './tool-schemas.js';
import { tools } from './tools.js';

const SECTIONS = { settings, thresholds, sources, patterns, tools, toolSchemas, programs, paths };
const sections: [string, Section<unknown, unknown>][] = Object.entries(SECTIONS);

/** Something in a repository's file that does not count. */
export interface Ignored {
  file: string;
  what: string;
  fix: string;
}

export type Config = { [Name in keyof typeof SECTIONS]: (typeof SECTIONS)[Name]['empty'] } & { ignored: Ignored[] };

export interface Repository {
  root: string;
  isTrusted(file: ConfigFile): boolean;
}

interface Place extends Repository {
  kind: Layer['kind'];
}

export const SECTION_PATHS: readonly string[] = sections.map(([, section]) => section.path);

let shipped: Record<string, unknown> | undefined;

/** The shipped files as parsed at build time, by digest: parsing YAML would double the cost of a hook. */
function preparsed(file: ConfigFile): unknown {
  shipped ??= parseObject(readBytes(join(packageRoot(), 'dist/parsed.json'), 1 << 24)?.toString()) ?? {};
  return shipped[`${file.name} ${file.digest}`];
}

/** What the build writes to `dist/parsed.json`. */
export function parseShippedFiles(): Record<string, unknown> {
  const read = layerReader(packageRoot());
  return Object.fromEntries(
    sections.flatMap(([, { path, schema }]) =>
      read(path).map((file) => [`${file.name} ${file.digest}`, parseFile(file, schema)]),
    ),
  );
}

export function policyFiles(root: string): ConfigFile[] {
  return SECTION_PATHS.flatMap(layerReader(root));
}

function layerOf(place: Place, file: ConfigFile, ignored: Ignored[]): Layer {
  const trusted = place.isTrusted(file);
  const ignore = (what: string, fix: string): false => {
    if (!ignored.some((item) => item.file === file.path && item.what === what))
      ignored.push({ file: file.path, what, fix });
    return false;
  };
  return {
    kind: place.kind,
    isTrusted: trusted,
    mayLoosen: (what) => trusted || ignore(what, 'read the file, then run `devops trust`'),
    isOwn: (what) => place.kind !== 'repository' || ignore(what, `set it in ${join(userConfigDir(), file.name)}`),
  };
}

function merge(places: readonly Place[]): Config {
  const ignored: Ignored[] = [];
  const readers = places.map((place) => ({ place, read: layerReader(place.root) }));
  const merged = sections.map(([name, section]) => {
    let value = section.empty;
    for (const { place, read } of readers) {
      for (const file of read(section.path)) {
        const parsed = preparsed(file) ?? parseFile(file, section.schema);
        try {
          value = section.merge(value, parsed, layerOf(place, file, ignored));
        } catch (error) {
          throw mistakeIn(file, messageOf(error));
        }
      }
    }
    return [name, value];
  });
  return { ...Object.fromEntries(merged), ignored };
}

function ownPlace(kind: 'package' | 'user'): Place {
  return { kind, root: kind === 'user' ? userConfigDir() : packageRoot(), isTrusted: () => true };
}

export function defaultConfig(): Config {
  return merge([ownPlace('package')]);
}

/** Package defaults, then the user's files, then each repository's. Every call reads the files again. */
export function loadConfig(repositories: readonly Repository[]): Config {
  const places = repositories.map((repository): Place => ({ ...repository, kind: 'repository' }));
  return merge([ownPlace('package'), ownPlace('user'), ...places]);
}
