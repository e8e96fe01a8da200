import { resolve } from 'node:path';
import { keepingOnly } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import { isDeeperThan, isObject, type JsonObject, MAX_DEPTH } from '../text/json.js';
import { Problem } from '../text/problem.js';

export const MAX_EVENT_BYTES = 64 * 1024 * 1024;
const MAX_NAME_CHARS = 4096;

export function badPayload(cause: string): Problem {
  return new Problem(
    `the hook's input ${cause}`,
    "send one JSON object as docs/hooks.md describes, or run `devops init` again to rewire the agent's hooks",
  );
}

export function parsePayload(bytes: Uint8Array): JsonObject {
  if (bytes.length > MAX_EVENT_BYTES) {
    throw new Problem(`the hook's input is larger than ${MAX_EVENT_BYTES} bytes`, 'read or write it in smaller parts');
  }
  const text = new TextDecoder().decode(bytes);
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    // The parser's own message would quote the input.
    throw badPayload(text.trim() === '' ? 'is empty' : 'is not valid JSON, or was cut off');
  }
  if (!isObject(payload)) throw badPayload('is not a JSON object');
  if (isDeeperThan(payload, MAX_DEPTH)) throw badPayload(`is nested more than ${MAX_DEPTH} levels deep`);
  return payload;
}

export function textField(payload: JsonObject, field: string): string {
  const value = payload[field];
  if (typeof value !== 'string') throw badPayload(`needs a string in ${field}`);
  return value;
}

/** An id, name or path. Null and empty count as absent. */
export function optionalName(payload: JsonObject, field: string): string | undefined {
  const value = payload[field] ?? '';
  if (typeof value !== 'string' || value.length > MAX_NAME_CHARS || value.includes('\0')) {
    throw badPayload(`needs a string of at most ${MAX_NAME_CHARS} characters in ${field}`);
  }
  return value.toWellFormed() || undefined;
}

export function requiredName(payload: JsonObject, field: string): string {
  const value = optionalName(payload, field);
  if (value === undefined) throw badPayload(`has no ${field}`);
  return value;
}

export function objectField(payload: JsonObject, field: string): JsonObject {
  const value = payload[field];
  if (!isObject(value)) throw badPayload(`needs an object in ${field}`);
  return value;
}

/** Many agents ignore an argument that their shell tool does not have, and run the command where they would anyway. */
export function inOwnFolder(call: ToolCall, shell: RegExp, folderArgument?: string): ToolCall {
  return shell.test(call.name) ? { ...call, input: keepingOnly(call.input, 'folder', folderArgument) } : call;
}

// The universal protocol has Claude Code's field names, and so do several other agents.

export function standardConversation(payload: JsonObject): { id: string | undefined; cwd: string } {
  return { id: optionalName(payload, 'session_id'), cwd: resolve(optionalName(payload, 'cwd') ?? '.') };
}

export function standardCall(payload: JsonObject): ToolCall {
  return {
    name: requiredName(payload, 'tool_name'),
    input: objectField(payload, 'tool_input'),
    id: optionalName(payload, 'tool_use_id'),
    cwd: standardConversation(payload).cwd,
  };
}
