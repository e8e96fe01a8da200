import { readBytes } from '../../config/read.js';
import type { Decision } from '../../guard/gate-call.js';
import type { Remarks } from '../../guard/inspect-output.js';
import { STOP_RULE } from '../../guard/steering.js';
import { currentRun } from '../../state/runs.js';
import { asText, type JsonObject } from '../../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply, SILENCE } from '../adapter.js';
import { isCopilotEvent } from '../copilot/events.js';
import { isCursorEvent } from '../cursor/adapter.js';
import { optionalName, requiredName, standardCall, standardConversation, textField } from '../payload.js';
import { responseOf } from './responses.js';
import { refusals } from './sandbox-refusals.js';
import { opensSandbox } from './sandbox-settings.js';
import { rememberSettings, switchesUsOff } from './settings.js';

const MAX_TRANSCRIPT_BYTES = 512 * 1024 * 1024;

const EVENT_OF_HOOK: Record<Hook, string> = {
  'pre-tool': 'PreToolUse',
  'post-tool': 'PostToolUse',
  'session-start': 'SessionStart',
  'user-prompt': 'UserPromptSubmit',
  'session-end': 'SessionEnd',
  'final-reply': 'Stop',
};

/** `systemMessage` is shown to the person only. */
function answer(hookEventName: string, specific: JsonObject, systemMessage?: string): Reply {
  const hasSpecific = Object.values(specific).some((value) => value !== undefined);
  if (!hasSpecific && !systemMessage) return SILENCE;
  return json({ systemMessage, hookSpecificOutput: hasSpecific ? { hookEventName, ...specific } : undefined });
}

function decide({ verdict, rule, reason }: Decision): Reply {
  if (verdict === 'pass') return SILENCE;
  return json({
    ...(rule === STOP_RULE && { continue: false, stopReason: reason }),
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: verdict === 'ask' ? 'ask' : 'deny',
      permissionDecisionReason: reason,
    },
  });
}

/** A fork's payload names no parent, but the entries copied into its transcript do. */
function parentsOfFork(payload: JsonObject): string[] {
  try {
    const transcript =
      readBytes(requiredName(payload, 'transcript_path'), MAX_TRANSCRIPT_BYTES)?.toString('latin1') ?? '';
    return [...new Set(Array.from(transcript.matchAll(/"requestSessionId":"([\w-]{1,100})"/g), ([, id = '']) => id))];
  } catch {
    // With no parent named, the fork takes on the level of every session in the project.
    return [];
  }
}

function read(hook: Hook, payload: JsonObject): Exchange {
  const event = optionalName(payload, 'hook_event_name') ?? EVENT_OF_HOOK[hook];
  const remark = ({ warning, notice }: Remarks): Reply => answer(event, { additionalContext: warning }, notice);
  switch (event) {
    case 'PreToolUse': {
      const canAsk = process.env.CLAUDE_CODE_SESSION_ATTENDED === '1' && payload.permission_mode !== 'dontAsk';
      const call = standardCall(payload);
      const leavesSandbox = Boolean(call.input.dangerouslyDisableSandbox && currentRun());
      return { kind: 'call', call, canAsk, leavesSandbox, reply: decide };
    }
    case 'PostToolUse': {
      const call = standardCall(payload);
      const { text, room, replace } = responseOf(call.name, payload.tool_response);
      return {
        kind: 'output',
        call,
        text,
        room,
        reply: (inspection) =>
          replace && inspection.replacement !== undefined
            ? answer(event, { updatedToolOutput: replace(inspection.replacement) }, inspection.notice)
            : remark(inspection),
      };
    }
    case 'PostToolUseFailure': {
      const text = asText(payload.error);
      return {
        kind: 'output',
        call: standardCall(payload),
        text,
        mayNotHaveRun: !text.startsWith('Exit code'),
        reply: remark,
      };
    }
    case 'UserPromptSubmit':
      return {
        kind: 'prompt',
        text: textField(payload, 'prompt'),
        isFromModel: Boolean(payload.agent_id),
        reply: remark,
      };
    case 'InstructionsLoaded':
      return {
        kind: 'instructions',
        path: requiredName(payload, 'file_path'),
        reply: ({ notice }) => remark({ notice }),
      };
    case 'SessionStart':
      return {
        kind: 'start',
        // Compaction and /clear start no new process, so they must not make a refused change the new normal.
        noteSettings: payload.source === 'compact' || payload.source === 'clear' ? undefined : rememberSettings,
        parents: payload.source === 'fork' ? parentsOfFork(payload) : undefined,
        reply: (policy, { warning, notice }) =>
          remark({ warning: warning ? `${policy}\n\n${warning}` : policy, notice }),
      };
    case 'ConfigChange': {
      const file = optionalName(payload, 'file_path');
      return file
        ? { kind: 'settings', fault: (root) => switchesUsOff(file, root) ?? opensSandbox(root) }
        : { kind: 'other' };
    }
    case 'Stop':
      return { kind: 'reply', text: asText(payload.last_assistant_message), reply: remark };
    case 'SessionEnd':
      return { kind: 'end' };
    default:
      // An event that we do not know must not be a way past the gate.
      return hook === 'pre-tool' && event !== 'PermissionRequest' && 'tool_name' in payload
        ? { kind: 'call', call: standardCall(payload), reply: decide }
        : { kind: 'other' };
  }
}

export const claudeCode: Adapter = {
  impostor(payload) {
    if (isCursorEvent(payload)) return 'cursor';
    return isCopilotEvent(payload) ? 'copilot' : undefined;
  },
  conversation: standardConversation,
  read,
  refusals,
  refuse: (_hook, reason) => blocking(reason),
};
