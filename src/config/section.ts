import * as v from 'valibot';
import { KNOWN_KEYS } from './files.js';

/** Where a configuration file comes from, and so what it may change. */
export interface Layer {
  kind: 'package' | 'system' | 'user' | 'repository';
  file: string;
  isTrusted: boolean;
  /** Reports `what` as being ignored, and gives false. */
  ignore(what: string, fix: string): false;
  /** False for a repository file that nobody has trusted; `what` is then reported as being ignored. */
  mayLoosen(what: string): boolean;
  /** False for every repository file, trusted or not. */
  isOwn(what: string): boolean;
}

export type Report = (what: string) => void;

/** A section as the system layer leaves it, and that layer's own files of it. */
export interface Held<File, Value> {
  value: Value;
  files: readonly File[];
}

/** One topic of the configuration: its file, that file's shape, and how layers add up. */
export interface Section<File, Value> {
  /** Relative to a layer's root, without `.yml`. Files in a folder of that name plus `.d` are read after it. */
  path: string;
  schema: v.GenericSchema<unknown, File>;
  empty: Value;
  /** Returns a new value. It may throw an Error, whose message is reported with the file's name. */
  merge(base: Value, file: File, layer: Layer): Value;
  /** What counts while a change awaits review: no looser than either value. Reports what `current` has to wait for. */
  stricter(reviewed: Value, current: Value, wait: Report): Value;
  /** Takes back what a later file loosened of the system layer's floor, and reports it. */
  hold?(floor: Held<File, Value>, value: Value, ignore: Report): Value;
}

/** Tells the JSON Schemas for editors of a shorter way to write a value: one item for a list, a string, or a boolean. */
export function orShort<Value>(short: 'item' | 'string' | 'boolean'): v.MetadataAction<Value, { short: string }> {
  return v.metadata({ short });
}

function withPlainKeys(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  const result = new Map<string, unknown>();
  for (const [typed, value] of Object.entries(input)) {
    const key = typed.toLowerCase().replaceAll('-', '_');
    // The second spelling of a key stays as typed, so that the schema reports it.
    if (value !== null) result.set(result.has(key) ? `${typed} (given twice)` : key, value);
  }
  return Object.fromEntries(result);
}

/** Reads a mapping's keys in any letter case, and takes a key with no value as absent. */
export function anyCase<Output>(schema: v.GenericSchema<unknown, Output>): v.GenericSchema<unknown, Output> {
  return v.pipe(
    v.unknown(),
    v.check((input) => !Array.isArray(input), 'expected "key: value" lines, not a list'),
    v.transform(withPlainKeys),
    schema,
  );
}

/** A mapping in which an unknown key is a mistake. */
export function fields<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, undefined>>> {
  const known = Object.keys(entries).join(', ');
  return anyCase(
    v.strictObject(entries, (issue) => {
      if (issue.expected === 'never') return KNOWN_KEYS + known;
      return issue.expected === 'Object' ? `expected "key: value" lines with ${known}` : 'this key is required';
    }),
  );
}

/** One of some words, in any letter case. */
export function choice<const Options extends readonly string[]>(
  options: Options,
): v.GenericSchema<unknown, Options[number]> {
  const expected = `expected one of ${options.join(', ')}`;
  return v.pipe(v.string(expected), v.trim(), v.toLowerCase(), v.picklist(options, expected));
}

/** A number in a range, quoted or not. */
export function numberIn(min: number, max: number): v.GenericSchema<unknown, number> {
  const expected = (issue: v.BaseIssue<unknown>): string =>
    `expected a number from ${min} to ${max}, not ${issue.received}`;
  return v.pipe(
    v.unknown(),
    v.transform((input) => (typeof input === 'string' && /^\s*\d*\.?\d+\s*$/.test(input) ? Number(input) : input)),
    v.number(expected),
    v.minValue(min, expected),
    v.maxValue(max, expected),
  );
}

export const flag: v.GenericSchema<unknown, boolean> = v.pipe(
  v.unknown(),
  v.transform((input): unknown => String(input)),
  choice(['true', 'false', 'yes', 'no', 'on', 'off']),
  v.transform((word) => ['true', 'yes', 'on'].includes(word)),
  orShort('boolean'),
);

/** A list that may be left out. One item needs no brackets. */
export function listOf<Item>(item: v.GenericSchema<unknown, Item>) {
  return v.optional(
    v.pipe(
      v.unknown(),
      v.transform((input) => (Array.isArray(input) ? input : [input])),
      v.array(item),
      orShort('item'),
    ),
    [],
  );
}

export const name: v.GenericSchema<unknown, string> = v.pipe(v.string('expected a name'), v.trim(), v.nonEmpty());
