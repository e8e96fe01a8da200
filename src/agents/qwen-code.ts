import type { ToolCall } from '../effects/effect.js';
import type { Remarks } from '../guard/remarks.js';
import { isObject, type JsonObject } from '../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply } from './adapter.js';
import { includedFolders } from './added-folders.js';
import { decide, eventOf, remarkOn } from './claude-style.js';
import { inOwnFolder, standardCall, standardConversation, textField } from './payload.js';
import { readable } from './results.js';

function callOf(payload: JsonObject): ToolCall {
  return inOwnFolder(standardCall(payload), /^(?:run_shell_command|monitor)$/, 'directory');
}

function read(hook: Hook, payload: JsonObject): Exchange {
  const event = eventOf(hook, payload);
  const remark = (remarks: Remarks): Reply => remarkOn(event, remarks);
  switch (hook) {
    case 'pre-tool': {
      // With nobody to ask, Qwen Code takes a question as a denial. What its yolo mode does is not documented.
      const canAsk = !payload.agent_id && /^(?:default|plan|auto[-_]edit)$/.test(String(payload.permission_mode));
      return {
        kind: 'call',
        call: callOf(payload),
        canAsk,
        findAddedFolders: (world, root) => includedFolders(world, root, '.qwen'),
        reply: decide,
      };
    }
    case 'post-tool': {
      const call = callOf(payload);
      if (event === 'PostToolUseFailure')
        return { kind: 'output', call, text: readable(payload.error), mayNotHaveRun: true, reply: remark };
      const response = payload.tool_response;
      return {
        kind: 'output',
        call,
        text: readable((isObject(response) && response.llmContent) || response),
        // The only replacement on offer turns the result into an error, which suits flagged output alone.
        reply: ({ withheld, warning, notice }) =>
          withheld
            ? json({ continue: false, stopReason: withheld, systemMessage: notice })
            : remark({ warning, notice }),
      };
    }
    case 'user-prompt': {
      // The event also fires after tool results. Only `submitted_prompt` is what a person typed.
      const isTyped = typeof payload.submitted_prompt === 'string' && !payload.agent_id;
      const text = textField(payload, isTyped ? 'submitted_prompt' : 'prompt');
      return text === '' ? { kind: 'other' } : { kind: 'prompt', text, isFromModel: !isTyped, reply: remark };
    }
    case 'session-start':
      return {
        kind: 'start',
        parents: payload.source === 'fork' || payload.source === 'branch' ? [] : undefined,
        reply: remark,
      };
    case 'session-end':
      return { kind: 'end' };
    case 'final-reply':
      return { kind: 'other' };
  }
}

export const qwenCode: Adapter = {
  conversation: standardConversation,
  read,
  refuse: (_hook, reason) => blocking(reason),
};
