import { resolve } from 'node:path';
import { readBytes } from '../../config/read.js';
import type { ToolCall } from '../../effects/effect.js';
import type { Inspection, Remarks } from '../../guard/inspect-output.js';
import { asText, isObject, type JsonObject, parseObject, stringsIn } from '../../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply, SILENCE } from '../adapter.js';
import { optionalName, standardCall, standardConversation, textField } from '../payload.js';
import { hasSearchedWeb, parentsOfFork, planOfTurn, refusals, workdirOf } from './transcript.js';

// Codex cuts a replacement near 10,000 bytes.
const MAX_REPLACEMENT_BYTES = 9_000;
const MAX_PLAN_BYTES = 4 * 1024 * 1024;
const HAND_OFF = /^Read the approved plan at (.+approved-plan\.md) and implement it\./;

const EVENT_OF_HOOK: Record<Hook, string> = {
  'pre-tool': 'PreToolUse',
  'post-tool': 'PostToolUse',
  'session-start': 'SessionStart',
  'user-prompt': 'UserPromptSubmit',
  'session-end': 'SessionEnd',
  'final-reply': 'Stop',
};

function remark(hookEventName: string, { warning, notice }: Remarks): Reply {
  if (!warning && !notice) return SILENCE;
  return json({
    systemMessage: notice,
    hookSpecificOutput: warning ? { hookEventName, additionalContext: warning } : undefined,
  });
}

function callOf(payload: JsonObject): ToolCall {
  const call = standardCall(payload);
  const workdir = call.name === 'Bash' && call.id ? workdirOf(payload, call.id, call.input.command) : undefined;
  return workdir && resolve(call.cwd, workdir) !== call.cwd ? { ...call, input: { ...call.input, workdir } } : call;
}

function isText(block: unknown): block is { text: string } {
  return isObject(block) && block.type === 'text' && typeof block.text === 'string';
}

/** What the model will read, and whether that is all there is to the result. */
function outputOf(call: ToolCall, response: unknown): { text: string; isPlainMcp: boolean } {
  if (!isObject(response) || !Array.isArray(response.content)) {
    // Other tools than the shell answer with JSON in a string, whose escapes would hide line breaks from the scan.
    const decoded = call.name === 'Bash' ? undefined : parseObject(asText(response));
    return { text: decoded ? stringsIn(decoded).join('\n') : asText(response), isPlainMcp: false };
  }
  const { content, structuredContent } = response;
  const isMedia = (block: unknown): boolean => isObject(block) && (block.type === 'image' || block.type === 'audio');
  const texts = content.flatMap((block) => (isText(block) ? block.text : isMedia(block) ? [] : stringsIn(block)));
  return {
    text: [...texts, ...stringsIn(structuredContent)].join('\n'),
    isPlainMcp: content.every(isText) && !structuredContent,
  };
}

/** A replacement drops a command's exit code, and code mode ignores it. So only short MCP text can be sealed. */
function answerOutput(inspection: Inspection, canReplace: boolean): Reply {
  const { replacement, withheld, notice } = inspection;
  if (withheld) return blocking(withheld);
  if (canReplace && replacement !== undefined && Buffer.byteLength(replacement) <= MAX_REPLACEMENT_BYTES)
    return json({ continue: false, stopReason: replacement, systemMessage: notice });
  return remark('PostToolUse', inspection);
}

function read(hook: Hook, payload: JsonObject): Exchange {
  const event = optionalName(payload, 'hook_event_name') ?? EVENT_OF_HOOK[hook];
  const tellPerson = ({ notice }: Remarks): Reply => remark(event, { notice });
  switch (event) {
    case 'PostToolUse': {
      const call = callOf(payload);
      const { text, isPlainMcp } = outputOf(call, payload.tool_response);
      const canReplace = isPlainMcp && !call.id?.startsWith('exec-');
      return {
        kind: 'output',
        call,
        text,
        joinsReplacements: canReplace,
        reply: (inspection) => answerOutput(inspection, canReplace),
      };
    }
    case 'UserPromptSubmit': {
      const prompt = textField(payload, 'prompt');
      const planFile = HAND_OFF.exec(prompt)?.[1];
      return {
        kind: 'prompt',
        text: (planFile && readBytes(planFile, MAX_PLAN_BYTES)?.toString()) || prompt,
        isFromModel: Boolean(payload.agent_id || planFile),
        reply: (remarks) => remark(event, remarks),
      };
    }
    case 'SessionStart':
      return {
        kind: 'start',
        parents: payload.source === 'fork' ? parentsOfFork(payload) : undefined,
        reply: (policy, { warning, notice }) =>
          remark(event, { warning: warning ? `${policy}\n\n${warning}` : policy, notice }),
      };
    case 'SubagentStop': {
      // The answer goes to the parent as a message of its own, which no tool hook sees.
      const call = { name: 'spawn_agent', input: {}, cwd: standardConversation(payload).cwd };
      return { kind: 'output', call, text: asText(payload.last_assistant_message), reply: tellPerson };
    }
    case 'Stop':
      return {
        kind: 'reply',
        text: asText(payload.last_assistant_message),
        plan: planOfTurn(payload),
        reply: tellPerson,
      };
    case 'SessionEnd':
      return { kind: 'end' };
    default:
      // An event that we do not know must not be a way past the gate.
      if (event !== 'PreToolUse' && (hook !== 'pre-tool' || event === 'PermissionRequest' || !('tool_name' in payload)))
        return { kind: 'other' };
      return {
        kind: 'call',
        call: callOf(payload),
        findUnhooked: () => (hasSearchedWeb(payload) ? 'web_search' : undefined),
        parentCallId: optionalName(payload, 'parent_tool_use_id'),
        // Not JSON: Codex runs the call if a shell's start-up file prints anything before it.
        reply: ({ verdict, reason }) => (verdict === 'pass' ? SILENCE : blocking(reason)),
      };
  }
}

export const codex: Adapter = {
  conversation: standardConversation,
  read,
  refusals,
  refuse: (_hook, reason) => blocking(reason),
};
