import { basename, join } from 'node:path';
import { packageRoot } from '../platform/places.js';
import { readBytes } from '../platform/read.js';
import { type JsonObject, parseObject } from '../text/json.js';
import type { ConfigFile } from './files.js';
import { recent } from './recent.js';
import type { Section } from './section.js';
import { tools } from './tools.js';

const shipped = recent<JsonObject>();
export const isPreset = (name: string): boolean => name.startsWith(`${tools.path}.d/`);
export const parsedName = ({ path }: Section<unknown, unknown>, file: ConfigFile): string =>
  isPreset(file.name) ? 'presets.json' : `${basename(path)}.json`;

/** The shipped files as parsed at build time, by digest: parsing YAML would double the cost of a hook. */
export function preparsed(section: Section<unknown, unknown>, file: ConfigFile): unknown {
  const path = join(packageRoot(), 'dist/parsed', parsedName(section, file));
  return shipped(path, () => parseObject(readBytes(path, 1 << 24)?.toString()) ?? {})[`${file.name} ${file.digest}`];
}
