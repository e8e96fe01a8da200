import type { Decision } from '../../guard/gate-call.js';
import type { Remarks } from '../../guard/inspect-output.js';
import { isObject, type JsonObject } from '../../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply, SILENCE } from '../adapter.js';
import { optionalName, standardCall, standardConversation, textField } from '../payload.js';
import { readable } from '../results.js';

function decide({ verdict, reason }: Decision): Reply {
  if (verdict === 'pass') return SILENCE;
  const permissionDecision = verdict === 'ask' ? 'ask' : 'deny';
  return json({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: reason },
  });
}

function read(hook: Hook, payload: JsonObject): Exchange {
  const hookEventName = optionalName(payload, 'hook_event_name');
  const remark = ({ warning, notice }: Remarks): Reply => {
    const hookSpecificOutput = warning ? { hookEventName, additionalContext: warning } : undefined;
    return warning || notice ? json({ systemMessage: notice, hookSpecificOutput }) : SILENCE;
  };
  switch (hook) {
    case 'pre-tool': {
      // With nobody to ask, Qwen Code takes a question as a denial. What its yolo mode does is not documented.
      const canAsk = !payload.agent_id && /^(?:default|plan|auto[-_]edit)$/.test(String(payload.permission_mode));
      return { kind: 'call', call: standardCall(payload), canAsk, reply: decide };
    }
    case 'post-tool': {
      const call = standardCall(payload);
      if (hookEventName === 'PostToolUseFailure')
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
        reply: (policy, { warning, notice }) => remark({ warning: `${policy}\n\n${warning ?? ''}`.trim(), notice }),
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
