import { tried } from '../text/outcome.js';
import type { ConfigFile } from './files.js';
import { addFile, type Ignored, type Merged, type Place, type Step } from './layers.js';
import { recent } from './recent.js';
import type { Section } from './section.js';

/** One layer's files of a section. */
export interface Shelved {
  place: Place;
  files: readonly ConfigFile[];
  /** Empty if none was ever trusted. */
  reviewed: readonly ConfigFile[];
}

export interface Settled {
  value: unknown;
  ignored: Ignored[];
  /** As the system layer leaves it. */
  floor: Merged;
  /** While a change awaits review: the section as it was trusted, and as it would be. */
  versions?: [reviewed: unknown, current: unknown];
}

type AnySection = Section<unknown, unknown>;

const REVIEW_IT = 'see the change with `devops trust --dry-run`, then run `devops trust`';
const DROP_IT =
  'the rule comes from the last trusted version, and `devops trust` drops it; see the change first with `devops trust --dry-run`';
const settled = recent<Settled>();

const isAmong = (files: readonly ConfigFile[], { name, digest }: ConfigFile): boolean =>
  files.some((file) => file.name === name && file.digest === digest);

function changedIn({ files, reviewed }: Shelved): ConfigFile[] {
  if (reviewed.length === 0) return [];
  return [...files.filter((file) => !isAmong(reviewed, file)), ...reviewed.filter((file) => !isAmong(files, file))];
}

function asPinned({ place, files }: Shelved): Step[] {
  return files.map((file) => ({ place, file, trusted: place.isTrusted(file) }));
}

function stepsOf(shelves: readonly Shelved[], version: 'files' | 'reviewed'): Step[] {
  return shelves.flatMap((shelf) =>
    shelf.reviewed.length === 0
      ? asPinned(shelf)
      : shelf[version].map((file) => ({ place: shelf.place, file, trusted: true })),
  );
}

/** Adds up a section. Where files have changed since they were trusted, the stricter of the two versions counts. */
export function settle(section: AnySection, shelves: readonly Shelved[]): Settled {
  const sum = (steps: readonly Step[]): Merged & Settled => {
    const root = shelves.find(({ place }) => place.kind === 'system')?.place.root;
    let merged: Merged = { id: 0, value: section.empty, ignored: [] };
    let floor: Step['floor'];
    for (const step of steps) {
      if (root && step.place.kind !== 'package' && step.place.kind !== 'system') floor ??= { ...merged, root };
      merged = addFile(section, merged, { ...step, floor });
    }
    return { ...merged, floor: floor ?? merged };
  };
  const changed = shelves.flatMap(changedIn);
  // What was trusted may no longer add up, as when it names a source that the user has since removed.
  const before = changed.length > 0 ? tried(() => sum(stepsOf(shelves, 'reviewed'))).value : undefined;
  if (!before) return sum(shelves.flatMap(asPinned));
  const steps = stepsOf(shelves, 'files');
  const now = sum(steps);
  return settled(`${section.path} ${before.id} ${now.id} ${changed[0]?.path}`, () => {
    const waitsFor = (value: unknown): [unknown, Set<string>] => {
      const waiting = new Set<string>();
      return [section.stricter(before.value, value, (what) => waiting.add(what)), waiting];
    };
    const [value, waiting] = waitsFor(now.value);
    // Each is laid to the first changed file after which it shows.
    const upTo = steps.flatMap(({ file }, index) =>
      changed.includes(file) && waiting.size > 0
        ? { file, waiting: waitsFor(sum(steps.slice(0, index + 1)).value)[1] }
        : [],
    );
    const fileOf = (what: string): string =>
      (upTo.find((step) => step.waiting.has(what))?.file ?? changed[0])?.path ?? '';
    const ignored = [...waiting].map((what) => ({
      file: fileOf(what),
      what,
      fix: what.startsWith('dropping ') ? DROP_IT : REVIEW_IT,
    }));
    return { value, floor: now.floor, ignored: [...now.ignored, ...ignored], versions: [before.value, now.value] };
  });
}
