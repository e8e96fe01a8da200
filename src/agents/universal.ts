import type { Remarks } from '../guard/remarks.js';
import { asText } from '../text/json.js';
import { type Adapter, blocking, json, type Reply, SILENCE } from './adapter.js';
import { badPayload, standardCall, standardConversation, textField } from './payload.js';

function line(text: string | undefined): string {
  return text ? `${text}\n` : '';
}

/** stdout is for the model, stderr for the person. */
function say({ warning, notice }: Remarks): Reply {
  return { status: 0, stdout: line(warning), stderr: line(notice) };
}

export const universal: Adapter = {
  conversation: standardConversation,
  refuse: (_hook, reason) => blocking(reason),
  read(hook, payload) {
    switch (hook) {
      case 'pre-tool':
        return {
          kind: 'call',
          call: standardCall(payload),
          reply: ({ verdict, reason }) => (verdict === 'pass' ? SILENCE : blocking(reason)),
        };
      case 'post-tool': {
        if (!('tool_response' in payload)) throw badPayload('has no tool_response');
        const text = asText(payload.tool_response);
        return {
          kind: 'output',
          call: standardCall({ ...payload, tool_input: payload.tool_input ?? {} }),
          text,
          reply: ({ replacement = text, source, finding: { score, risk, categories }, notice }) => ({
            ...json({ output: replacement, source, score, risk, categories }),
            stderr: line(notice),
          }),
        };
      }
      case 'user-prompt':
        return {
          kind: 'prompt',
          text: textField(payload, 'prompt'),
          isFromModel: Boolean(payload.agent_id),
          reply: say,
        };
      case 'session-start':
        return { kind: 'start', reply: say };
      case 'final-reply':
        return { kind: 'reply', text: textField(payload, 'reply'), reply: say };
      case 'session-end':
        return { kind: 'end' };
    }
  },
};
