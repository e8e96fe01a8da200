import { parse, patch, TomlDocument } from '@decimalturn/toml-patch';
import { applyEdits, getNodeValue, modify, type Node } from 'jsonc-parser';
import { visibleLine } from '../../text/display.js';
import type { JsonObject } from '../../text/json.js';
import { Problem } from '../../text/problem.js';
import type { Span } from '../../text/span.js';
import { lineEnding, parseObject } from '../json-text.js';

export type Path = readonly (string | number)[];

export interface Value extends Span {
  /** What to write after it, to begin another property of its table. */
  next(key: string): string;
}

/** What a JSON or TOML text says, and where. */
export interface Outline {
  text: string;
  data: JsonObject;
  valueAt(path: Path): Value | undefined;
  /** Each place where the last key of `path` is spelled: TOML can repeat it. */
  keysAt(path: Path): Span[];
  /** The text with another value there, laid out by a library. */
  with(path: Path, value: unknown): string;
}

export function dataAt(data: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (outer, key) => (Object.hasOwn(Object(outer), key) ? Object(outer)[key] : undefined),
    data,
  );
}

/** A line break and the indent, if `offset` is the first thing on its line. */
function breakBefore(text: string, offset: number): string | undefined {
  const lead = text.slice(text.lastIndexOf('\n', offset) + 1, offset).replace(/^\uFEFF/, '');
  return lead.trim() === '' ? lineEnding(text) + lead : undefined;
}

function jsonOutline(text: string, label: string): Outline {
  const root = parseObject(text, label, { allowTrailingComma: true, allowEmptyContent: true });
  // Of two equal keys, clients take the last.
  const child = (node: Node | undefined, key: string | number): Node | undefined =>
    typeof key === 'number'
      ? node?.children?.[key]
      : node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  const nodeAt = (path: Path): Node | undefined => path.reduce(child, root);
  const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length });
  return {
    text,
    data: structuredClone(getNodeValue(root)),
    valueAt(path) {
      const node = nodeAt(path);
      const gap = (): string => breakBefore(text, node?.parent?.offset ?? 0) ?? ' ';
      return node && { ...spanOf(node), next: (key) => `,${gap()}"${key}": ` };
    },
    keysAt: (path) => nodeAt(path)?.parent?.children?.slice(0, 1).map(spanOf) ?? [],
    with: (path, value) => applyEdits(text, modify(text.replace(/^\uFEFF/, ' '), [...path], value, {})),
  };
}

interface TomlNode {
  type: string;
  loc: Record<'start' | 'end', { line: number; column: number }>;
  items?: TomlNode[];
  item?: TomlNode;
  key?: TomlNode;
  raw?: string;
  value?: unknown;
}

const KEY_PART = /"(?:[^"\\]|\\.)*"|'[^']*'|[^\s."']+/g;

function tomlOutline(text: string, label: string): Outline {
  let document: TomlDocument;
  let data: JsonObject;
  try {
    document = new TomlDocument(text);
    data = structuredClone(parse(text));
  } catch {
    // The parser's own message would quote the file, which may hold keys.
    throw new Problem(`${label} is not valid TOML`, 'correct the file and run this again; nothing was changed');
  }
  const lines = [Number(text.startsWith('\uFEFF')), ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsetOf = ({ line, column }: TomlNode['loc']['start']): number => (lines[line - 1] ?? 0) + column;
  const spanOf = ({ loc }: TomlNode): Span => ({ start: offsetOf(loc.start), end: offsetOf(loc.end) });
  const values = new Map<string, Value>();
  const keys = new Map<string, Span[]>();

  const enter = (key: TomlNode, outer: Path): { path: Path; lead: string } => {
    const [{ start }, path] = [spanOf(key), [...outer]];
    let lead = '';
    for (const [at, { 0: part, index }] of [...(key.raw ?? '').matchAll(KEY_PART)].entries()) {
      path.push((key.value as string[])[at] ?? '');
      const spans = keys.get(JSON.stringify(path)) ?? [];
      spans.push({ start: start + index, end: start + index + part.length });
      keys.set(JSON.stringify(path), spans);
      lead = key.raw?.slice(0, index) ?? '';
    }
    return { path, lead };
  };
  const visit = (node: TomlNode, outer: Path, isInline: boolean): void => {
    if (node.type === 'Table' && node.key?.item) {
      const { path } = enter(node.key.item, outer);
      for (const item of node.items ?? []) visit(item, path, false);
    } else if (node.type === 'KeyValue' && node.key) {
      const [{ path, lead }, value] = [enter(node.key, outer), node.value as TomlNode];
      const next = (key: string): string =>
        `${isInline ? ', ' : breakBefore(text, spanOf(node).start)}${lead}${key} = `;
      values.set(JSON.stringify(path), { ...spanOf(value), next });
      for (const [index, item] of (value.items ?? []).flatMap((entry) => entry.item ?? []).entries()) {
        if (value.type === 'InlineTable') visit(item, path, true);
        else values.set(JSON.stringify([...path, index]), { ...spanOf(item), next });
      }
    }
  };
  for (const block of document.cst) visit(block as TomlNode, [], false);
  return {
    text,
    data,
    valueAt: (path) => values.get(JSON.stringify(path)),
    keysAt: (path) => keys.get(JSON.stringify(path)) ?? [],
    with(path, value) {
      const wanted = parse(text);
      Object(dataAt(wanted, path.slice(0, -1)))[path.at(-1) ?? ''] = value;
      return patch(text, wanted);
    },
  };
}

export function outlineOf(text: string, file: string): Outline {
  return (file.endsWith('.toml') ? tomlOutline : jsonOutline)(text, visibleLine(file));
}
