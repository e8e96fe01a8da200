import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { isObject, MAX_DEPTH } from '../text/json.js';
import { MAX_VALUES } from './limits.js';

// Parsing and printing would round large numbers and move keys that look like numbers, so changes are made in the text.

export type { Node };

/** JSON that every reader takes in the same way. */
export interface Json<Value = unknown> {
  text: string;
  value: Value;
  tree: Node;
}

/** The JSON to put in a node's place. Undefined removes it, with its key. */
export type Edits = Map<Node, string | undefined>;

function isWithinLimits(value: unknown): boolean {
  let count = 0;
  const fits = (member: unknown, depth: number): boolean =>
    ++count <= MAX_VALUES &&
    depth <= MAX_DEPTH &&
    (Array.isArray(member) ? member : isObject(member) ? Object.values(member) : []).every((inner) =>
      fits(inner, depth + 1),
    );
  return fits(value, 0);
}

/** The keys and values of an object. */
export function membersOf(node: Node | undefined): [key: Node, value: Node][] {
  return node?.type === 'object' ? (node.children ?? []).map(({ children }) => children as [Node, Node]) : [];
}

export function itemsOf(node: Node | undefined): Node[] {
  return (node?.type === 'array' && node.children) || [];
}

export function nodeAt(node: Node | undefined, ...path: string[]): Node | undefined {
  return node && findNodeAtLocation(node, path);
}

export function sourceOf({ text }: Pick<Json, 'text'>, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}

/** Some readers end a line at these too, and would find a message of its own behind one. */
export function onOneLine(json: string): string {
  return json.replace(/[\r\n\x85\u2028\u2029]/g, (mark) =>
    mark < ' ' ? ' ' : `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function edited(json: Json, edits: Edits, node: Node = json.tree): string {
  if (edits.size === 0) return sourceOf(json, node);
  const isKept = (member: Node): boolean => !edits.has(member) || edits.get(member) !== undefined;
  const write = (member: Node): string => {
    const given = edits.get(member);
    if (given !== undefined) return given;
    if (member.type === 'array') return `[${itemsOf(member).filter(isKept).map(write).join()}]`;
    if (member.type !== 'object') return sourceOf(json, member);
    const kept = membersOf(member).filter(([, value]) => isKept(value));
    return `{${kept.map(([key, value]) => `${write(key)}:${write(value)}`).join()}}`;
  };
  return write(node);
}

/** Of a key that is given twice, we read the last value and other parsers the first. */
function dropShadowed(node: Node, edits: Edits): Edits {
  const last = new Map<string, Node>();
  for (const [key, value] of membersOf(node)) {
    const earlier = last.get(key.value);
    if (earlier) edits.set(earlier, undefined);
    last.set(key.value, value);
  }
  for (const inner of node.type === 'array' ? itemsOf(node) : last.values()) dropShadowed(inner, edits);
  return edits;
}

/** Gives the cause, for text that cannot be read. */
export function readJson(given: string): Json | string {
  try {
    const value: unknown = JSON.parse(given);
    if (!isWithinLimits(value)) return `has over ${MAX_VALUES} values or ${MAX_DEPTH} levels`;
    const text = onOneLine(given);
    const json = { text, value, tree: parseTree(text) as Node };
    const shadowed = dropShadowed(json.tree, new Map());
    return shadowed.size === 0 ? json : readJson(edited(json, shadowed));
  } catch {
    return 'is not JSON';
  }
}
