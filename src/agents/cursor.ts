import { resolve } from 'node:path';
import { argumentsOf } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import { isInside } from '../effects/paths.js';
import type { Preview } from '../guard/inspect-output.js';
import type { Remarks } from '../guard/remarks.js';
import type { Ruling } from '../guard/ruling.js';
import type { Kinship } from '../state/subagents.js';
import { asText, isObject, type JsonObject } from '../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply } from './adapter.js';
import { textsAmong } from './added-folders.js';
import { responseOf } from './claude-code/responses.js';
import { optionalName, requiredName, textField } from './payload.js';
import { decoded, readable } from './results.js';

/** Cursor's events name no MCP server. */
const MCP_PREFIX = 'mcp__cursor__';

export function isCursorEvent(payload: JsonObject): boolean {
  return typeof payload.cursor_version === 'string';
}

function argumentsIn(payload: JsonObject): JsonObject {
  const input = decoded(payload.tool_input ?? {});
  return isObject(input) ? input : { input };
}

/** Of a window's folders, the one that the event is about. A user's hooks run from ~/.cursor, which says nothing. */
function workspace(payload: JsonObject): string {
  const roots = [payload.workspace_roots].flat().filter((root) => typeof root === 'string');
  const cwd = optionalName(payload, 'cwd');
  const places = [...argumentsOf(argumentsIn(payload), 'path'), ...argumentsOf(payload, 'path'), cwd ?? ''];
  const [root] = places.flatMap((place) => roots.filter((folder) => isInside(place, folder)));
  return resolve(root ?? roots[0] ?? process.env.CURSOR_PROJECT_DIR ?? cwd ?? '.');
}

function callOf(payload: JsonObject, name: string, input: JsonObject): ToolCall {
  const cwd = resolve(workspace(payload), optionalName(payload, 'cwd') ?? '.');
  return { name, input, id: optionalName(payload, 'tool_use_id'), cwd };
}

/** Two events announce one read. Both must name the same call, so that it costs one approval. */
function readOf(payload: JsonObject, path: string): ToolCall {
  const call = callOf(payload, 'Read', {});
  const file_path = path.startsWith('~') ? path : resolve(call.cwd, path);
  return { ...call, input: { file_path }, cwd: workspace(payload) };
}

function toolCall(payload: JsonObject, isMcp = false): ToolCall {
  const name = requiredName(payload, 'tool_name');
  const input = argumentsIn(payload);
  if (isMcp || name.startsWith('MCP:')) return callOf(payload, MCP_PREFIX + name.replace(/^MCP:/, ''), input);
  // Read and Write share their names, and so their schemas, with Claude Code's, but not their arguments.
  const path = input.file_path ?? input.target_file ?? argumentsOf(input, 'path')[0];
  const isOneFile = typeof path === 'string' && argumentsOf(input, 'path').every((other) => other === path);
  if (name === 'Read' && isOneFile) return readOf(payload, path);
  return callOf(payload, name, /^(?:Read|Write|Edit|Delete)$/.test(name) ? { ...input, file_path: path } : input);
}

/** Always JSON, since `failClosed` may take silence for a failure. Only Cursor's hook log shows stderr. */
function answer(fields: JsonObject, notice?: string): Reply {
  return { ...json(fields), stderr: notice ? `${notice}\n` : '' };
}

function denial(reason: string, notice: string = reason): Reply {
  return json({ permission: 'deny', user_message: notice, agent_message: reason });
}

function withhold({ withheld, notice }: Preview): Reply {
  return withheld ? denial(withheld, notice) : answer({}, notice);
}

function gate(payload: JsonObject, call: ToolCall): Exchange {
  return {
    kind: 'call',
    call,
    findAddedFolders: () => textsAmong(payload.workspace_roots),
    reply: ({ verdict, reason }: Ruling) => (verdict === 'pass' ? json({}) : denial(reason)),
    // No hook is given what a search finds.
    preview: call.name === 'Grep' ? withhold : undefined,
  };
}

function remark({ warning, notice }: Remarks): Reply {
  return answer({ additional_context: warning }, notice);
}

function mcpOutput(call: ToolCall, result: unknown): Exchange {
  const { content, structuredContent, isError } = isObject(result) ? result : ({} as JsonObject);
  const parts = Array.isArray(content) ? [...content, ...[structuredContent ?? []].flat()] : [result].flat();
  const { text, room, replace } = responseOf(call.name, parts);
  return {
    kind: 'output',
    call,
    text,
    result,
    room,
    reply: ({ replacement, warning, notice }) => {
      const sealed = replacement === undefined ? undefined : { content: replace?.(replacement), isError };
      return answer({ updated_mcp_tool_output: sealed, additional_context: warning }, notice);
    },
  };
}

/** The script that was run says what kind of event it is, whether Cursor's settings named it or Claude Code's. */
function read(hook: Hook, payload: JsonObject): Exchange {
  const event = optionalName(payload, 'hook_event_name');
  if (event === 'subagentStart')
    return { kind: 'prompt', text: asText(payload.task), isFromModel: true, reply: ({ notice }) => answer({}, notice) };
  if (event === 'beforeReadFile') {
    return {
      kind: 'output',
      call: readOf(payload, requiredName(payload, 'file_path')),
      text: textField(payload, 'content'),
      stop: ({ reason }) => denial(reason),
      reply: withhold,
    };
  }
  switch (hook) {
    case 'pre-tool':
      return gate(
        payload,
        event === 'beforeShellExecution'
          ? callOf(payload, 'Shell', { command: textField(payload, 'command') })
          : toolCall(payload, event === 'beforeMCPExecution'),
      );
    case 'post-tool': {
      const call = toolCall(payload);
      if (call.name.startsWith(MCP_PREFIX) && 'tool_output' in payload)
        return mcpOutput(call, decoded(payload.tool_output));
      return { kind: 'output', call, text: readable(payload.tool_output ?? payload.error_message), reply: remark };
    }
    case 'user-prompt':
      return {
        kind: 'prompt',
        text: textField(payload, 'prompt'),
        isFromModel: Boolean(payload.parent_conversation_id || payload.parent_tool_call_id),
        files: argumentsOf({ files: payload.attachments }, 'path'),
        reply: ({ notice }) => answer({ continue: true, user_message: notice }),
      };
    case 'session-start':
      return {
        kind: 'start',
        reply: remark,
      };
    case 'session-end':
      return { kind: 'end' };
    case 'final-reply':
      return { kind: 'other' };
  }
}

/** A subagent's own events have a fresh id and name no parent. Only the parent's `subagentStart` announces it. */
function kinshipOf(payload: JsonObject): Kinship | undefined {
  const event = optionalName(payload, 'hook_event_name');
  if (event === 'subagentStart') return 'delegates';
  if (event === 'beforeSubmitPrompt') return payload.parent_tool_call_id ? 'acts' : 'prompted';
  if (event === 'sessionStart') return 'opens';
  return event === 'sessionEnd' ? undefined : 'acts';
}

export const cursor: Adapter = {
  conversation: (payload) => ({
    id: ['subagent_id', 'conversation_id', 'session_id'].map((field) => optionalName(payload, field)).find(Boolean),
    parent: optionalName(payload, 'parent_conversation_id'),
    kinship: kinshipOf(payload),
    cwd: workspace(payload),
  }),
  read,
  neutral: json({}),
  refuse: (hook, reason) => ({
    ...blocking(reason),
    stdout: (hook === 'user-prompt' ? json({ continue: false, user_message: reason }) : denial(reason)).stdout,
  }),
};
