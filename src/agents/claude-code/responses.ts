import type { Room } from '../../envelope/seal.js';
import { label } from '../../text/display.js';
import { asText, isObject, type JsonObject } from '../../text/json.js';
import { textOfBlock } from '../results.js';

/** The text of a tool's response, and how to put other text in its place. */
export interface Response {
  text: string;
  room?: Room;
  /** Absent where the shape is not known: Claude Code drops a replacement of the wrong shape without a word. */
  replace?(sealed: string): unknown;
}

// Past these sizes the model gets a path and a 2 KB preview, which would lose the closing tag.
const SHELL_ROOM = 29_000;
const MCP_ROOM = 45_000;
const SEARCH_ROOM = 19_000;
/** Output that Claude Code saved to a file was meant to cost the model little. */
const PREVIEW_ROOM = 8000;

function joined(parts: readonly unknown[]): string {
  return parts.map(asText).filter(Boolean).join('\n');
}

/** The blocks that hold text become one, where the first stood. */
function blocks(list: readonly unknown[], room: number): Response {
  const isText = (block: unknown): boolean => typeof textOfBlock(block) === 'string';
  const first = list.findIndex(isText);
  return {
    text: joined(list.map(textOfBlock)),
    room: { limit: room },
    replace: (text) =>
      list.flatMap((block, index) => {
        if (index !== first) return isText(block) ? [] : [block];
        return [isObject(block) && 'text' in block && !block.resource ? { ...block, text } : { type: 'text', text }];
      }),
  };
}

function within(response: JsonObject, field: string, inner: Response): Response {
  return { ...inner, replace: (text) => ({ ...response, [field]: inner.replace?.(text) }) };
}

function plain(text: string, limit: number): Response {
  return { text, room: { limit }, replace: (sealed) => sealed };
}

function shell({ persistedOutputPath: saved, persistedOutputSize: size, ...response }: JsonObject): Response {
  const rest = `the whole output (${Number(size)} bytes) is in ${String(saved).split('/').map(label).join('/')}`;
  return {
    text: response.isImage ? '' : joined([response.stdout, response.stderr]),
    room: typeof saved === 'string' ? { limit: PREVIEW_ROOM, rest } : { limit: SHELL_ROOM },
    replace: (stdout) => ({ ...response, stdout, stderr: '' }),
  };
}

function file(response: JsonObject, read: JsonObject): Response {
  if (typeof read.content !== 'string') return { text: asText(read.cells) };
  // The opening tag takes a line, so numbering starts one earlier and the file's own lines keep their numbers.
  const startLine = Number(read.startLine ?? 1) - 1;
  return {
    text: read.content,
    replace: (content) => ({
      ...response,
      file: { ...read, content, startLine, numLines: content.split('\n').length },
    }),
  };
}

export function responseOf(tool: string, response: unknown): Response {
  if (Array.isArray(response)) return blocks(response, MCP_ROOM);
  if (!isObject(response)) return plain(asText(response), tool.startsWith('mcp__') ? MCP_ROOM : SHELL_ROOM);
  if (tool.startsWith('mcp__')) return plain(asText(response), MCP_ROOM);
  if (typeof response.stdout === 'string') return shell(response);
  if (isObject(response.file)) return file(response, response.file);
  for (const field of ['content', 'contents']) {
    const list = response[field];
    if (Array.isArray(list)) return within(response, field, blocks(list, MCP_ROOM));
  }
  if (typeof response.content === 'string' && response.content)
    return within(response, 'content', plain(response.content, SEARCH_ROOM));
  if (typeof response.result === 'string') return within(response, 'result', plain(response.result, MCP_ROOM));
  for (const field of ['filenames', 'results']) {
    const list = response[field];
    if (Array.isArray(list))
      return within(response, field, { ...plain(joined(list), SEARCH_ROOM), replace: (text) => [text] });
  }
  // The receipt for a background subagent only repeats the model's own words.
  return { text: response.isAsync === true ? '' : asText(response) };
}
