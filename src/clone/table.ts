import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { parse } from 'yaml';
import type { PathRules } from '../effects/path-rules.js';
import { packageRoot } from '../platform/places.js';
import { foldCase, matchesPath } from '../text/glob.js';

// The shape of governance/clone.yml.

const names = v.array(v.string());
const pattern = v.optional(
  v.pipe(
    v.string(),
    v.transform((source) => new RegExp(source, 'i')),
  ),
);
const row = v.strictObject({
  keys: names,
  has: v.optional(names),
  notIn: v.optional(v.literal('list')),
  when: pattern,
  unless: pattern,
  is: v.picklist([
    'command',
    'commands',
    'server',
    'tasks',
    'upload',
    'text',
    'import',
    'notice',
    'api-redirect',
    'checks-off',
    'loads-code',
  ]),
  what: v.string(),
});
const schema = v.strictObject({
  texts: names,
  plugins: v.strictObject({ manifests: names, parts: names }),
  installed: names,
  project_variables: names,
  scripts: v.array(v.strictObject({ files: names, with: v.optional(v.string()), what: v.string() })),
  settings: v.array(v.strictObject({ files: names, rows: v.array(row) })),
  loaders: names,
});

export type Row = v.InferOutput<typeof row>;
export type Table = v.InferOutput<typeof schema>;

export function loadTable(paths: PathRules): Table {
  const table = v.parse(schema, parse(readFileSync(join(packageRoot(), 'governance/clone.yml'), 'utf8')));
  const lists: Record<string, readonly string[]> = { $loaders: table.loaders, $switches: paths.hook_switches };
  const spelledOut = (key: string): string[] => {
    const [list = ''] = /\$\w+/.exec(key) ?? [];
    return lists[list]?.map((name) => key.replace(list, name)) ?? [key];
  };
  for (const each of table.settings.flatMap(({ rows }) => rows))
    each.keys = each.keys.flatMap(spelledOut).map((key) => key.toLowerCase());
  return { ...table, texts: [...table.texts, ...paths.instructions, ...paths.skills] };
}

const segmentsOf = (path: string): string[] => foldCase(path).split('/');

const compiled = new WeakMap<readonly string[], { segments: string[]; literal?: string }[]>();

/** Whether a file, named from the clone's top, is one of these or lies in one. */
export function isAmong(patterns: readonly string[], file: string): boolean {
  const known =
    compiled.get(patterns) ??
    patterns
      .map(segmentsOf)
      .map((own) => ({ segments: ['**', ...own, '**'], literal: own.find((name) => !/[*?]/.test(name)) }));
  compiled.set(patterns, known);
  const path = segmentsOf(file);
  return known.some(({ segments, literal }) => (!literal || path.includes(literal)) && matchesPath(segments, path));
}

/** Whether the name is that of a file in the table, or of a folder on the way to one. */
export function mayMatter({ texts, scripts, settings }: Table, name: string): boolean {
  const patterns = [...texts, ...[...scripts, ...settings].flatMap(({ files }) => files)];
  const starts = patterns.flatMap((each) => segmentsOf(each).map((_, at, all) => ['**', ...all.slice(0, at + 1)]));
  return isAmong(patterns, name) || starts.some((start) => matchesPath(start, segmentsOf(name)));
}
