import { keepingOnly } from '../../effects/arguments.js';
import type { ToolCall } from '../../effects/effect.js';
import { asText, isObject, type JsonObject } from '../../text/json.js';
import { shellWord } from '../../text/shell-word.js';
import { badPayload, objectField, optionalName, requiredName } from '../payload.js';
import { decoded } from '../results.js';

/** The argument that a tool may also be given bare. Other text stays text, even where it looks like JSON. */
const MAIN_ARGUMENT = new Map([
  ['run_commands', 'commands'],
  ['read_files', 'files'],
  ['search_codebase', 'queries'],
  ['fetch_web_content', 'requests'],
  ['apply_patch', 'input'],
]);

/** A command is a line for the shell, or a program with a list of arguments. */
function commandLine(command: unknown): unknown {
  if (!isObject(command) || !Array.isArray(command.args)) return command;
  return [asText(command.command), ...command.args.map((word) => shellWord(asText(word)))].join(' ');
}

/** A line such as `"ls"` is JSON too, and must keep its quotes. */
function listOrText(value: unknown): unknown {
  const inner = decoded(value);
  return typeof inner === 'object' ? inner : value;
}

function inputOf(tool: string, given: unknown): JsonObject {
  const main = MAIN_ARGUMENT.get(tool);
  const input = isObject(given) ? given : { [main ?? 'input']: given };
  if (!main || tool === 'apply_patch') return input;
  const batch = Object.fromEntries(Object.entries(input).map(([name, value]) => [name, listOrText(value)]));
  if (tool === 'read_files') return { ...batch, files: [batch.files ?? [], batch.file_paths ?? []].flat() };
  if (tool !== 'run_commands') return batch;
  const { commands, cmd, command, args, ...rest } = batch;
  const lines = [commands, cmd, args ? { command, args } : command].flat().filter(Boolean);
  if (lines.length === 0) throw badPayload('has no commands');
  return { ...keepingOnly(rest, 'folder'), commands: lines.map(commandLine) };
}

/** The extension sends every argument as a string. The CLI also sends them as they were. */
export function callOf(payload: JsonObject, field: 'preToolUse' | 'postToolUse', cwd: string): ToolCall {
  const event = objectField(payload, field);
  const tool = requiredName(event, 'toolName');
  const exact = [payload.tool_call, payload.tool_result].find(isObject) ?? {};
  return {
    name: tool.includes('__') ? `mcp__${tool}` : tool,
    input: inputOf(tool, exact.input ?? event.parameters ?? {}),
    id: optionalName(exact, 'id'),
    cwd,
  };
}
