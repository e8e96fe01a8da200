import { isDeeperThan, isObject, MAX_DEPTH, stringsIn } from '../text/json.js';

// Reading a tool's reply by its structure, which other people's text inside it must not be able to imitate.

const MAX_JSON_CHARS = 4 * 1024 * 1024;
const MAX_YAML_CHARS = 256 * 1024;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const BLOCK_KEYS = ['type', 'text', 'annotations', '_meta'];
const RESULT_KEYS = ['content', 'structuredContent', 'isError', '_meta', 'resultType'];

export interface ToolReply {
  /** One for each content block. Empty for a block that is not text. */
  texts: string[];
  structured?: unknown;
  isError: boolean;
}

/** A key that is given twice is what text that broke out of its string leaves behind. */
function parseJson(text: string): unknown {
  if (text.length > MAX_JSON_CHARS) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    const isWhole =
      !isDeeperThan(value, MAX_DEPTH) && stringsIn(value).length === (text.match(JSON_STRING)?.length ?? 0);
    return isWhole ? value : undefined;
  } catch {
    return undefined;
  }
}

function parseYaml(text: string): unknown {
  if (text.length > MAX_YAML_CHARS) return undefined;
  const yaml: typeof import('yaml') = require('yaml');
  // The parser's own search for repeated keys is quadratic.
  const document = yaml.parseDocument(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
  let isSound = document.errors.length === 0;
  yaml.visit(document, {
    Map(_, { items }) {
      isSound &&= new Set(items.map(({ key }) => String(key))).size === items.length;
    },
  });
  return isSound ? document.toJS() : undefined;
}

const hasOnly = (value: object, keys: readonly string[]): boolean =>
  Object.keys(value).every((key) => keys.includes(key));

function textsOfBlocks(blocks: unknown): string[] | undefined {
  const isText = (block: unknown): block is { text: string } =>
    isObject(block) && typeof block.text === 'string' && hasOnly(block, BLOCK_KEYS);
  const isOther = (block: unknown): boolean =>
    isObject(block) && /^(?:image|audio|resource|resource_link)$/.test(String(block.type));
  if (!Array.isArray(blocks) || !blocks.every((block) => isText(block) || isOther(block))) return undefined;
  return blocks.map((block) => (isText(block) ? block.text : ''));
}

/** Takes off MCP's wrapping, once. `result` is the reply as the agent gave it, or else its text. */
export function replyOf(result: unknown): ToolReply {
  const value = typeof result === 'string' ? parseJson(result) : result;
  const wrapped = isObject(value) && hasOnly(value, RESULT_KEYS) ? value : undefined;
  const texts = textsOfBlocks(wrapped ? wrapped.content : value);
  if (texts) return { texts, structured: wrapped?.structuredContent, isError: wrapped?.isError === true };
  return typeof result === 'string'
    ? { texts: [result], isError: false }
    : { texts: [], structured: result, isError: false };
}

/** Less the tag that Gemini, or our own proxy, has put around it. */
export function unwrapped(text: string): string {
  const [opening, tag] = /^<(untrusted_context|external-content)(?: [^<>\n]*)?>\n/.exec(text) ?? [];
  const end = text.lastIndexOf(`\n</${tag}>`);
  return opening && end > 0 && text.slice(end).trim() === `</${tag}>` ? text.slice(opening.length, end) : text;
}

/** The data of a reply. Of several blocks, any could be somebody's file that is written like a record. */
export function dataOf({ texts, structured, isError }: ToolReply, format: 'json' | 'yaml'): unknown {
  if (isError) return undefined;
  if (structured !== undefined) return structured;
  const [text] = texts;
  if (text === undefined || texts.length > 1) return undefined;
  return (format === 'yaml' ? parseYaml : parseJson)(unwrapped(text));
}

/** The values at a path from the top, such as `items.id`. Lists are looked into, and a final `*` gives a mapping's keys. */
export function valuesOfField(data: unknown, path: string): string[] {
  let values: unknown[] = [data].flat(MAX_DEPTH);
  for (const step of path.split('.')) {
    values = values
      .filter(isObject)
      .flatMap((value) => (step === '*' ? Object.keys(value) : Object.hasOwn(value, step) ? [value[step]] : []))
      .flat(MAX_DEPTH);
  }
  // A larger number has lost digits, and so is some other id.
  return values.flatMap((value) =>
    (typeof value === 'string' && value !== 'null') || Number.isSafeInteger(value) ? String(value) : [],
  );
}
