import type { Room } from '../../envelope/seal.js';
import { asText, isObject, type JsonObject } from '../../text/json.js';
import { responseOf } from '../claude-code/responses.js';
import { textField } from '../payload.js';

/** The text of a tool's result, and the fields to set on that result to put other text in its place. */
export interface Output {
  text: string;
  room?: Room;
  replace(sealed: string): JsonObject;
}

// OpenCode cuts an MCP result at 50 KiB or 2,000 lines after we have sealed it, which would lose the closing tag.
const MCP_BYTES = 45_000;
const MCP_LINES = 1900;
const END_OF_FILE = '\n</content>';
const INSTRUCTIONS = `${END_OF_FILE}\n\n<system-reminder>\n`;

function mcpRoom(text: string): Room {
  const lines = text.slice(0, MCP_BYTES).split('\n', MCP_LINES).join('\n');
  const { read } = new TextEncoder().encodeInto(lines, new Uint8Array(MCP_BYTES));
  return { limit: read === text.length ? read + 4000 : read };
}

function mcp(content: unknown[]): Output {
  const { text, replace } = responseOf('', content);
  return { text, room: mcpRoom(text), replace: (sealed) => ({ content: replace?.(sealed) }) };
}

/**
 * OpenCode appends a nested AGENTS.md to the file that was read. That is the project's own instruction, which is
 * scanned apart and stays outside the envelope. A file cannot fake the boundary, since its lines are numbered.
 */
function endOfContent(text: string, metadata: unknown): number {
  const { loaded, display }: JsonObject = isObject(metadata) ? metadata : {};
  const hasInstructions = Array.isArray(loaded) && loaded.length > 0 && isObject(display);
  const at = hasInstructions && !asText(display.path).includes('\n') ? text.indexOf(INSTRUCTIONS) : -1;
  return at < 0 ? text.length : at + END_OF_FILE.length;
}

export function outputOf(tool: string, result: JsonObject): Output {
  if (Array.isArray(result.content)) return mcp(result.content);
  const text = textField(result, 'output');
  const end = tool === 'read' ? endOfContent(text, result.metadata) : text.length;
  return { text: text.slice(0, end), replace: (sealed) => ({ output: sealed + text.slice(end) }) };
}

/** What the model is given for a call that had no `after`: one that the user ran, that was interrupted, or that failed. */
export function outputInHistory(state: JsonObject): Output {
  if (state.status === 'completed') return { text: asText(state.output), replace: (output) => ({ output }) };
  const { metadata } = state;
  if (isObject(metadata) && metadata.interrupted === true && typeof metadata.output === 'string')
    return { text: metadata.output, replace: (output) => ({ metadata: { ...metadata, output } }) };
  return { text: asText(state.error), replace: (error) => ({ error }) };
}
