import { asText, isObject, type JsonObject, MAX_DEPTH } from '../../text/json.js';
import type { ArgumentRole, ToolRow } from '../tools.js';

// A row names an argument by a path such as `files.path`. Lists on the way are looked into.

/** `pullNumber` and `pull_number` are both read, so that a decoy under one cannot hide the other. */
const plainName = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');

/** Some servers take a list that is written as JSON in a string. */
function itemsOf(value: unknown): unknown[] {
  if (typeof value !== 'string' || !/^\s*\[/.test(value)) return [value].flat(MAX_DEPTH);
  try {
    return [JSON.parse(value)].flat(MAX_DEPTH);
  } catch {
    return [value];
  }
}

/** A value that stands where the path expects a mapping counts too: the tool may take either. */
export function textsAt(input: JsonObject, path: string): string[] {
  let values: unknown[] = [input];
  for (const step of path.split('.').map(plainName)) {
    values = values.flatMap((value) =>
      isObject(value)
        ? Object.entries(value).flatMap(([key, member]) => (plainName(key) === step ? itemsOf(member) : []))
        : [value],
    );
  }
  return values.map(asText).filter((text) => text.trim() !== '');
}

export function pathsWith(row: ToolRow, ...roles: ArgumentRole[]): string[] {
  return Object.entries(row.arguments ?? {}).flatMap(([path, role]) => (roles.includes(role) ? path : []));
}

export function textsWith(row: ToolRow, input: JsonObject, role: ArgumentRole): string[] {
  return pathsWith(row, role).flatMap((path) => textsAt(input, path));
}

/** The arguments in which these paths start, and the others. */
export function splitBy(input: JsonObject, paths: readonly string[]): { named: JsonObject; others: JsonObject } {
  const starts = new Set(paths.map((path) => plainName(path.replace(/\..*/, ''))));
  const having = (isNamed: boolean): JsonObject =>
    Object.fromEntries(Object.entries(input).filter(([key]) => starts.has(plainName(key)) === isNamed));
  return { named: having(true), others: having(false) };
}
