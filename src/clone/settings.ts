import { parse as parseToml } from '@decimalturn/toml-patch';
import { getNodeValue, type Node } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { parseObject } from '../install/json-text.js';
import { matchesPath } from '../text/glob.js';
import { isDeeperThan, isObject, MAX_DEPTH } from '../text/json.js';
import { Problem } from '../text/problem.js';
import type { Row } from './table.js';

const MAX_VALUES = 20_000;

/** A value in a file of settings, and the row that says what it is. */
export interface Setting {
  row: Row;
  key: string;
  value: unknown;
  line: number;
}

interface Place {
  path: string[];
  value: unknown;
  offset: number;
  isInList: boolean;
}

/** A key that is given twice is listed twice: programs differ in which one they take. */
function* placesInJson(node: Node, path: string[]): Generator<Place> {
  yield { path, value: getNodeValue(node), offset: node.offset, isInList: node.parent?.type === 'array' };
  for (const [index, child] of (node.children ?? []).entries()) {
    const [key, value] = child.type === 'property' ? (child.children ?? []) : [undefined, child];
    if (value) yield* placesInJson(value, [...path, String(key?.value ?? index)]);
  }
}

/** These parsers give no positions, so each key is looked for after the one that holds it. */
function* placesIn(text: string, place: Place): Generator<Place> {
  yield place;
  const { path, value, offset } = place;
  if (typeof value !== 'object' || value === null) return;
  const isInList = Array.isArray(value);
  for (const [key, inner] of Object.entries(value)) {
    const found = isInList ? offset : Math.max(offset, text.indexOf(key, offset));
    yield* placesIn(text, { path: [...path, key], value: inner, offset: found, isInList });
  }
}

function parseVariables(text: string): Record<string, string> {
  const lines = text.matchAll(/^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*[=:][ \t]*["'`]?([^"'`\n#]*)/gm);
  return Object.fromEntries(Array.from(lines, ([, name, value = '']) => [name, value.trim()]));
}

function placesOf(file: string, text: string): Iterable<Place> {
  if (/\.(?:jsonc?|hook|code-workspace)$/i.test(file))
    return placesInJson(parseObject(text, 'it', { allowTrailingComma: true, allowEmptyContent: true }), []);
  const parse = /\.toml$/i.test(file) ? parseToml : /\.env(?:\.local)?$/i.test(file) ? parseVariables : undefined;
  let value: unknown;
  try {
    value = parse ? parse(text) : parseYaml(text, { merge: true, logLevel: 'error' });
  } catch {
    throw new Problem(`it is not valid ${parse ? 'TOML' : 'YAML'}`, 'correct the file');
  }
  if (isDeeperThan(value, MAX_DEPTH)) throw new Problem(`it is nested more than ${MAX_DEPTH} deep`, 'correct the file');
  return placesIn(text, { path: [], value, offset: 0, isInList: false });
}

function fits({ has, notIn, when, unless, is }: Row, { value, isInList }: Place): boolean {
  if (notIn && isInList) return false;
  if (has) return isObject(value) && has.some((key) => typeof value[key] === 'string' || Array.isArray(value[key]));
  if (is === 'server') return isObject(value);
  if (is === 'tasks') return Array.isArray(value);
  if (typeof value === 'object') return !when && /^(?:commands?|notice)$/.test(is);
  return (when?.test(String(value)) ?? true) && !unless?.test(String(value));
}

export function settingsIn(file: string, text: string, rows: readonly Row[]): Setting[] {
  const patterns = rows.map((row) => ({ row, keys: row.keys.map((key) => key.split('.')) }));
  const settings: Setting[] = [];
  let count = 0;
  for (const place of placesOf(file, text)) {
    if (++count > MAX_VALUES) throw new Problem(`it has over ${MAX_VALUES} values`, 'shorten it');
    const lower = place.path.map((name) => name.toLowerCase());
    // VS Code writes `a.b` for `b` inside `a`, while a server's name may hold a dot.
    const readings = [lower, lower.flatMap((name) => name.split('.'))];
    const { row } =
      patterns.find(
        (each) => fits(each.row, place) && each.keys.some((key) => readings.some((path) => matchesPath(key, path))),
      ) ?? {};
    if (row) settings.push({ row, key: place.path.join('.'), value: place.value, line: lineAt(text, place.offset) });
  }
  return settings;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
