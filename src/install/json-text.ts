import {
  createScanner,
  type Node,
  type ParseError,
  type ParseOptions,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { Problem } from '../text/problem.js';

// Insertion and removal are exact inverses and touch no other byte. jsonc-parser's own `modify`
// reformats the neighbouring lines, so only its parser and scanner are used.

const MAX_DEPTH = 200;

interface Token {
  start: number;
  text: string;
}

function tokens(text: string, from: number, to: number): Token[] {
  const scanner = createScanner(text.slice(from, to), false);
  const found: Token[] = [];
  while (scanner.getPosition() < to - from) {
    scanner.scan();
    const start = from + scanner.getTokenOffset();
    found.push({ start, text: text.slice(start, from + scanner.getPosition()) });
  }
  return found;
}

function splice(text: string, from: number, to: number, insert = ''): string {
  return text.slice(0, from) + insert + text.slice(to);
}

function end(node: Node): number {
  return node.offset + node.length;
}

/** The root object. Offsets are those of `text`, BOM included. */
export function parseObject(text: string, label: string, options: ParseOptions = {}): Node {
  const source = text.replace(/^\uFEFF/, ' ');
  let depth = 0;
  for (const token of tokens(source, 0, source.length)) {
    depth += Number(/^[[{]/.test(token.text)) - Number(depth > 0 && /^[\]}]/.test(token.text));
    if (depth > MAX_DEPTH) throw new Problem(`${label} is nested more than ${MAX_DEPTH} deep`, 'correct the file');
  }
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, options);
  if (errors[0]) {
    const line = source.slice(0, errors[0].offset).split('\n').length;
    const cause = `${label} is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`;
    throw new Problem(cause, 'correct the file and run this again; nothing was changed');
  }
  if (!root && options.allowEmptyContent) return { type: 'object', offset: 0, length: 0, children: [] };
  if (root?.type !== 'object') throw new Problem(`${label} does not hold a JSON object`, 'correct the file');
  return root;
}

export function lineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function interior(text: string, container: Node): string {
  return text.slice(container.offset + 1, end(container) - 1);
}

export function withInterior(text: string, container: Node, content: string): string {
  return splice(text, container.offset + 1, end(container) - 1, content);
}

export function hasComment(text: string, node: Node): boolean {
  return tokens(text, node.offset, end(node)).some((token) => token.text.startsWith('/'));
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Adds a last element, or with `key` a last property, laid out like its neighbours. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const inside = interior(text, container);
  const at = container.offset + 1 + inside.trimEnd().length;
  const eol = lineEnding(text);
  const name = key === undefined ? '' : `${JSON.stringify(key)}:`;
  let addition = name + JSON.stringify(value);
  if (inside.includes('\n') || !last) {
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const outer = indentAt(text, container.offset);
    const ownLine = last && text.slice(container.offset, last.offset).includes('\n');
    const indent = ownLine ? indentAt(text, last.offset) : outer + unit;
    const lines = `\n${name && `${name} `}${JSON.stringify(value, null, unit)}`;
    addition = lines.replaceAll('\n', eol + indent) + (/^[ \t]*$/.test(inside) ? eol + outer : '');
  }
  // Blanks at the end of a line comment belong to it, and to the line that it is on.
  const position = at + (/^[ \t]+(?=\r?\n)/.exec(text.slice(at, end(container)))?.[0].length ?? 0);
  const added = splice(text, position, position, addition);
  return last ? splice(added, end(last), end(last), ',') : added;
}

/** Takes out an element or a property with its comma and the line break before it. Comments around it stay. */
export function detach(text: string, node: Node): string {
  const container = node.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const before = tokens(text, previous ? end(previous) : container.offset + 1, node.offset);
  const next = siblings[siblings.indexOf(node) + 1];
  const comma = (next ? tokens(text, end(node), next.offset) : before).find((token) => token.text === ',');
  const gap = text.slice(text.slice(0, node.offset).trimEnd().length, node.offset);
  const lead = gap.slice(Math.max(0, gap.search(/[\r\n]/)));
  const afterLineComment = before.findLast((token) => token.text.trim())?.text.startsWith('//');
  const endsLine = /^,?[ \t]*[\r\n]/.test(text.slice(end(node)));
  const from = node.offset - (afterLineComment && !endsLine ? 0 : lead.length);
  if (!comma) return splice(text, from, end(node));
  return next
    ? splice(splice(text, comma.start, comma.start + 1), from, end(node))
    : splice(splice(text, from, end(node)), comma.start, comma.start + 1);
}
