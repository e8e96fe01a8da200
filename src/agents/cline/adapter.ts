import { resolve } from 'node:path';
import { argumentsOf } from '../../effects/arguments.js';
import type { Remarks } from '../../guard/remarks.js';
import { asText, isObject, type JsonObject } from '../../text/json.js';
import { type Adapter, type Exchange, type Hook, json, type Reply } from '../adapter.js';
import { objectField, optionalName } from '../payload.js';
import { readable } from '../results.js';
import { callOf } from './call.js';

function part(payload: JsonObject, field: string): JsonObject {
  return isObject(payload[field]) ? payload[field] : {};
}

function workspace(payload: JsonObject): string {
  return resolve(argumentsOf({ paths: payload.workspaceRoots }, 'path')[0] ?? '.');
}

/** Cline ignores exit codes, and this stops its whole run: it has no way to refuse one call. */
function cancel(reason: string): Reply {
  return json({ cancel: true, errorMessage: reason });
}

function remark({ warning, notice }: Remarks): Reply {
  return { ...json({ cancel: false, contextModification: warning }), stderr: notice ? `${notice}\n` : '' };
}

function read(hook: Hook, payload: JsonObject): Exchange {
  switch (hook) {
    case 'pre-tool': {
      const call = callOf(payload, 'preToolUse', workspace(payload));
      return {
        kind: 'call',
        findAddedFolders: () => argumentsOf({ paths: payload.workspaceRoots }, 'path'),
        call,
        reply: ({ verdict, reason }) => (verdict === 'pass' ? remark({}) : cancel(reason)),
        // The extension may hand the later hook "[object Object]" in place of the files' text.
        preview: call.name === 'read_files' && !payload.tool_call ? remark : undefined,
      };
    }
    case 'post-tool': {
      const { output, error } = part(payload, 'tool_result');
      const results = [output ?? objectField(payload, 'postToolUse').result, error];
      const text = results.map(readable).filter(Boolean).join('\n');
      return { kind: 'output', call: callOf(payload, 'postToolUse', workspace(payload)), text, reply: remark };
    }
    case 'user-prompt': {
      const { prompt, attachments } = part(payload, 'userPromptSubmit');
      return {
        kind: 'prompt',
        text: asText(prompt),
        isFromModel: Boolean(payload.parent_agent_id),
        files: argumentsOf({ files: attachments }, 'path'),
        reply: remark,
      };
    }
    case 'session-start':
      return {
        kind: 'start',
        reply: remark,
      };
    case 'session-end':
      // A subagent shares its parent's session, which goes on.
      return payload.parent_agent_id ? { kind: 'other' } : { kind: 'end' };
    case 'final-reply':
      return { kind: 'other' };
  }
}

export const cline: Adapter = {
  conversation: (payload) => ({
    id: optionalName(payload, 'taskId'),
    parent: optionalName(part(payload, 'sessionContext'), 'rootSessionId'),
    cwd: workspace(payload),
  }),
  read,
  refuse: (_hook, reason) => cancel(reason),
};
