import { isUtf8 } from 'node:buffer';
import { stringsIn } from '../text/json.js';
import { itemsOf, type Json, membersOf, type Node, nodeAt, readJson } from './json-tree.js';

/** One string of a message, key or value. */
export interface Piece {
  node: Node;
  text: string;
  /** It travels in base64. */
  isEncoded?: boolean;
}

/** Left out of a scan, so that no replacement can break a message's shape. */
const VOCABULARY = new Set(
  `jsonrpc 2.0 id method params result error code message data content contents structuredContent isError resultType
  complete input_required type text image audio resource resource_link uri name mimeType blob _meta annotations role user
  assistant messages description title level logger progress progressToken total ttlMs cacheScope`.split(/\s+/),
);
/** Encoders wrap at 60 characters or more. Shorter lines may be words, which a model reads as they stand. */
const NOT_BASE64 = /[^A-Za-z\d+/=\r\n]|^.{1,59}[\r\n]+./m;
const SHORTEST_BINARY = 1024;
/** Five words or more, joined by signs that base64 has too. Real bytes seldom spell that, and then only briefly. */
const JOINED_WORDS = /(?<![a-z\d])(?:(?:[a-z]{1,24}|\d{1,8})[+/=]{1,8}){4,200}[a-z]{1,24}/gi;

function wordsAmong(base64: string): string {
  const runs = new Set(base64.replace(/[\r\n]/g, '').match(JOINED_WORDS));
  return [...runs].join(' ').replace(/[+/=]+/g, ' ');
}

function isBytes(holder: Node, key: string): boolean {
  return key === 'blob' || (key === 'data' && /^(?:image|audio)$/.test(nodeAt(holder, 'type')?.value));
}

/** Every string below a node, but for pictures, sounds and other binary data, and for the nodes in `except`. */
export function piecesIn(node: Node, except: ReadonlySet<Node | undefined>, found: Piece[] = []): Piece[] {
  if (except.has(node)) return found;
  if (node.type === 'string' && node.value !== '' && !VOCABULARY.has(node.value))
    found.push({ node, text: node.value });
  for (const item of itemsOf(node)) piecesIn(item, except, found);
  for (const [key, value] of membersOf(node)) {
    if (except.has(value)) continue;
    piecesIn(key, except, found);
    const isBase64 = value.type === 'string' && isBytes(node, key.value) && !NOT_BASE64.test(value.value);
    const bytes = isBase64 ? Buffer.from(value.value, 'base64') : undefined;
    const isText = bytes && (isUtf8(bytes) || /^text\//.test(nodeAt(node, 'mimeType')?.value));
    if (isText) found.push({ node: value, text: bytes.toString(), isEncoded: true });
    else if (!bytes || bytes.length < SHORTEST_BINARY) piecesIn(value, except, found);
    const words = bytes && wordsAmong(value.value);
    if (words) found.push({ node: value, text: words, isEncoded: true });
  }
  return found;
}

/** Servers repeat structured content as text. Scanned twice, one doubtful passage would count as two. */
export function mirrorOf(text: string, known: ReadonlySet<string>): Json | undefined {
  const json = known.size > 0 && /^\s*[[{]/.test(text) ? readJson(text) : '';
  if (typeof json === 'string') return undefined;
  // A shadowed key's value is gone from what was read, but not from what the model is shown.
  const isWhole = json.text.length === text.length;
  return isWhole && stringsIn(json.value).every((string) => known.has(string)) ? json : undefined;
}

/** The texts that a model is given as data: text blocks, and resources that are not a page for the client to show. */
export function blockTexts(result: Node | undefined, mayBePage = false): Node[] {
  const blocks = itemsOf(nodeAt(result, 'content'));
  const resources = [...blocks.map((block) => nodeAt(block, 'resource')), ...itemsOf(nodeAt(result, 'contents'))];
  const isPage = (resource: Node | undefined): boolean =>
    mayBePage && /profile=mcp-app|skybridge/.test(nodeAt(resource, 'mimeType')?.value);
  return [...blocks, ...resources.filter((resource) => !isPage(resource))]
    .flatMap((holder) => nodeAt(holder, 'text') ?? [])
    .filter(({ type, value }) => type === 'string' && value !== '');
}
