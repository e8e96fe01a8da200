import type { Remarks } from '../../guard/remarks.js';
import { joinRemarks } from '../../guard/remarks.js';
import type { Ruling } from '../../guard/ruling.js';
import { asText, type JsonObject } from '../../text/json.js';
import { type Adapter, type Exchange, type Hook, json, type Reply, SILENCE } from '../adapter.js';
import { objectField, optionalName, requiredName, standardConversation, textField } from '../payload.js';
import { callOf, respelled } from './events.js';
import { nestedInstructions, parentsOfFork } from './files.js';

/** A progress line is shown to the person only. */
function answer(fields: JsonObject, notice?: string): Reply {
  const progress = notice ? json({ type: 'progress', message: notice }).stdout : '';
  const body = Object.values(fields).some((value) => value !== undefined) ? json(fields).stdout : '';
  return { ...SILENCE, stdout: progress + body };
}

function remark({ warning, notice }: Remarks): Reply {
  return answer({ additionalContext: warning }, notice);
}

function decide({ verdict, reason, redirect }: Pick<Ruling, 'verdict' | 'reason' | 'redirect'>): Reply {
  if (redirect) return answer({ modifiedArgs: redirect });
  if (verdict === 'pass') return SILENCE;
  return answer({ permissionDecision: verdict === 'ask' ? 'ask' : 'deny', permissionDecisionReason: reason });
}

function output(event: JsonObject): Exchange {
  const call = callOf(event);
  // Copilot takes no replacement for the text of a failure.
  if (event.tool_result === undefined && 'error' in event)
    return { kind: 'output', call, text: asText(event.error), mayNotHaveRun: true, reply: remark };
  const result = respelled(objectField(event, 'tool_result'));
  const hasFailed = (result.resultType ?? result.result_type) !== 'success';
  return {
    kind: 'output',
    call,
    text: textField(result, 'text_result_for_llm'),
    mayNotHaveRun: hasFailed,
    instructions: nestedInstructions(call),
    reply({ replacement, ...remarks }, onInstructions) {
      const all = joinRemarks([remarks, onInstructions]);
      if (replacement === undefined || hasFailed) return remark(all);
      const modifiedResult = { resultType: 'success', textResultForLlm: replacement };
      return answer({ modifiedResult, additionalContext: onInstructions.warning }, all.notice);
    },
  };
}

/** Copilot's own events do not name themselves, so the hook that was wired for one does. */
function read(hook: Hook, payload: JsonObject): Exchange {
  const event = respelled(payload);
  const isSubagent = optionalName(event, 'parent_agent_id') !== undefined;
  switch (hook) {
    case 'pre-tool':
      // With nobody there, Copilot turns a question into a refusal with the same words.
      return {
        kind: 'call',
        call: callOf(event),
        canAsk: true,
        repeatsShareId: true,
        // `modifiedArgs` is known to work only for events in Copilot's own spelling.
        redirects: 'toolName' in payload ? { view: 'path' } : undefined,
        reply: decide,
      };
    case 'post-tool':
      return output(event);
    case 'user-prompt':
      return { kind: 'prompt', text: textField(event, 'prompt'), isFromModel: isSubagent, reply: remark };
    case 'session-start':
      return {
        kind: 'start',
        parents: event.source === 'resume' ? parentsOfFork(requiredName(event, 'session_id')) : undefined,
        reply: remark,
      };
    case 'session-end':
      return { kind: isSubagent ? 'other' : 'end' };
    case 'final-reply':
      return { kind: 'other' };
  }
}

export const copilot: Adapter = {
  conversation(payload) {
    const event = respelled(payload);
    return { ...standardConversation(event), parent: optionalName(event, 'parent_agent_id') };
  },
  read,
  // Copilot drops stderr, and after a failing status it shows the model the raw output.
  refuse(hook, reason) {
    if (hook === 'pre-tool') return decide({ verdict: 'deny', reason });
    return hook === 'post-tool' || hook === 'user-prompt' ? answer({ decision: 'block', reason }) : answer({}, reason);
  },
};
