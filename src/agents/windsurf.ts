import { resolve } from 'node:path';
import type { ToolCall } from '../effects/effect.js';
import type { Remarks } from '../guard/remarks.js';
import { UNSEEN_WEB } from '../intent/exposure.js';
import { asText, isObject, type JsonObject } from '../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, type Reply, SILENCE } from './adapter.js';
import { objectField, optionalName, requiredName, textField } from './payload.js';
import { decoded, readable } from './results.js';

/** Windsurf runs hooks from the workspace root, and names a folder only for a command. */
function callOf(action: string, info: JsonObject): ToolCall {
  const cwd = resolve(optionalName(info, 'cwd') ?? '.');
  switch (action) {
    case 'read_code':
      return { name: 'Read', input: { file_path: requiredName(info, 'file_path') }, cwd };
    case 'write_code':
      return { name: 'MultiEdit', input: { file_path: requiredName(info, 'file_path'), edits: info.edits ?? [] }, cwd };
    case 'run_command':
      return { name: 'run_command', input: { command: textField(info, 'command_line') }, cwd };
    case 'mcp_tool_use': {
      const name = `mcp__${requiredName(info, 'mcp_server_name')}__${requiredName(info, 'mcp_tool_name')}`;
      const input = decoded(info.mcp_tool_arguments ?? {});
      return { name, input: isObject(input) ? input : { input }, cwd };
    }
    default:
      return { name: action, input: info, cwd };
  }
}

/** With `show_output`, the person sees stdout. */
function tellPerson({ notice }: Remarks): Reply {
  return { ...SILENCE, stdout: notice ? `${notice}\n` : '' };
}

/** Stderr with exit 2 is the only way to the model. Before a tool runs, it also blocks. */
function tellBoth(forModel: string | undefined, remarks: Remarks): Reply {
  return { ...(forModel ? blocking(forModel) : SILENCE), stdout: tellPerson(remarks).stdout };
}

function read(hook: Hook, payload: JsonObject): Exchange {
  const action = requiredName(payload, 'agent_action_name').replace(/^(?:pre|post)_/, '');
  const info = objectField(payload, 'tool_info');
  switch (hook) {
    case 'pre-tool':
      return {
        kind: 'call',
        call: callOf(action, info),
        reply: ({ verdict, reason }) => (verdict === 'pass' ? SILENCE : blocking(reason)),
        preview: action === 'read_code' ? (found) => tellBoth(found.withheld, found) : undefined,
      };
    case 'post-tool':
      return {
        kind: 'output',
        call: callOf(action, info),
        text: readable(info.mcp_result),
        reply: (inspection) => tellBoth(inspection.warning, inspection),
      };
    case 'user-prompt':
      return { kind: 'prompt', text: textField(info, 'user_prompt'), unhooked: UNSEEN_WEB, reply: tellPerson };
    case 'session-start':
      return { kind: 'start', reply: tellPerson };
    case 'final-reply':
      return { kind: 'reply', text: asText(info.response), reply: tellPerson };
    case 'session-end':
      return { kind: 'other' };
  }
}

export const windsurf: Adapter = {
  conversation: (payload) => ({ id: optionalName(payload, 'trajectory_id'), cwd: resolve('.') }),
  read,
  refuse: (_hook, reason) => blocking(reason),
};
