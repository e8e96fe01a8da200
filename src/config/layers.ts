import { join } from 'node:path';
import { userConfigDir } from '../platform/places.js';
import { messageOf } from '../text/problem.js';
import { type ConfigFile, isForeign, mistakeIn, parseFile, type Shelf } from './files.js';
import { preparsed } from './preparsed.js';
import { recent } from './recent.js';
import type { Layer, Section } from './section.js';
import { settings } from './settings.js';
import { thresholds } from './thresholds.js';

/** Something in a file that does not count. */
export interface Ignored {
  file: string;
  what: string;
  fix: string;
}

export interface Repository {
  root: string;
  /** By default, the disk. */
  shelf?: Shelf;
  isTrusted(file: ConfigFile): boolean;
  /** A section's files as they were last trusted, as far as their text is known. */
  reviewed?(sectionPath: string, current: readonly ConfigFile[]): ConfigFile[];
}

export interface Place extends Repository {
  kind: Layer['kind'];
}

export const TRUST_IT = 'read the file, then run `devops trust`';

/** Names that another tool may have used first. */
const COMMON_NAME = /^governance\/(?:tools|paths|patterns|programs|egress|permissions)\./i;

const SETTINGS: readonly unknown[] = [settings, thresholds];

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
    mayLoosen: (what) => trusted || ignore(what, TRUST_IT),
    isOwn: (what) => place.kind !== 'repository' || ignore(what, `set it in ${join(userConfigDir(), file.name)}`),
  };
}

/** A section after some of its files. The same files, trusted alike, always add up to the same. */
export interface Merged {
  id: number;
  value: unknown;
  ignored: Ignored[];
  /** What the system layer's files say. */
  files?: readonly unknown[];
}

export interface Step {
  place: Place;
  file: ConfigFile;
  trusted: boolean;
  /** For a file above a system layer: the section as that leaves it. */
  floor?: Merged & { root: string };
}

const merges = recent<Merged>();
let lastId = 0;

export function addFile(section: Section<unknown, unknown>, base: Merged, step: Step): Merged {
  const { place, file, trusted, floor } = step;
  const ownFolder = place.kind === 'repository' ? userConfigDir() : place.kind;
  // A copy of one of our own tables, as in a checkout of this package, has nothing to add to it.
  const isCopy = place.kind !== 'package' && !SETTINGS.includes(section) && preparsed(section, file) !== undefined;
  if (isCopy && place.kind !== 'system') return base;
  return merges(`${base.id} ${trusted} ${file.digest} ${file.path}\0${ownFolder}\0${floor?.root}`, () => {
    const id = ++lastId;
    if (place.kind === 'repository' && COMMON_NAME.test(file.name) && isForeign(file, section.schema)) {
      const foreign = { what: 'a file with none of our keys', fix: 'if it is meant for devops, correct its keys' };
      return { ...base, id, ignored: [...base.ignored, { file: file.path, ...foreign }] };
    }
    const parsed = preparsed(section, file) ?? parseFile(file, section.schema);
    const ignored: Ignored[] = [];
    const layer = layerOf(place, file, trusted, ignored);
    try {
      let value = isCopy ? base.value : section.merge(base.value, parsed, layer);
      if (floor && section.hold) {
        const fix = `remove it, or ask whoever manages ${floor.root}, which forbids it`;
        value = section.hold({ value: floor.value, files: floor.files ?? [] }, value, (what) =>
          layer.ignore(what, fix),
        );
      }
      const files = place.kind === 'system' ? [...(base.files ?? []), parsed] : base.files;
      return { id, value, files, ignored: [...base.ignored, ...ignored] };
    } catch (error) {
      throw mistakeIn(file, messageOf(error));
    }
  });
}
