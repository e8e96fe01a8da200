import { resolve } from 'node:path';
import type { ToolCall } from '../../effects/effect.js';
import type { Inspection } from '../../guard/inspect-output.js';
import type { Remarks } from '../../guard/remarks.js';
import { readBytes } from '../../platform/read.js';
import { currentRun } from '../../state/runs.js';
import { asText, isObject, type JsonObject, stringsIn } from '../../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply, SILENCE } from '../adapter.js';
import { eventOf, looksLikeCall, remarkOn } from '../claude-style.js';
import { optionalName, standardCall, standardConversation, textField } from '../payload.js';
import { readable } from '../results.js';
import { parentsOfFork, planOfTurn, refusals, unhookedSearch, workdirsOf, writableRoots } from './transcript.js';

// Codex cuts a replacement near 10,000 bytes.
const MAX_REPLACEMENT_BYTES = 9_000;
const MAX_PLAN_BYTES = 4 * 1024 * 1024;
const HAND_OFF = /^Read the approved plan at (.+approved-plan\.md) and implement it\./;

function callOf(payload: JsonObject): ToolCall {
  const call = standardCall(payload);
  const folders = call.name === 'Bash' && call.id ? workdirsOf(payload, call.id, call.input.command) : [];
  if (folders.every((folder) => resolve(call.cwd, folder) === call.cwd)) return call;
  return { ...call, input: { ...call.input, workdir: folders.length > 1 ? folders : folders[0] } };
}

/** A script can print any field of a result, so all of them count but for binary data. */
function stringsBeside(block: unknown): string[] {
  if (!isObject(block)) return stringsIn(block);
  const { type, text, data, ...rest } = block;
  const isMedia = type === 'image' || type === 'audio';
  return stringsIn([
    type === 'text' || isMedia ? [] : type,
    isMedia ? [] : data,
    typeof text === 'string' ? [] : text,
    rest,
  ]);
}

/** What the model will read, and whether that is all there is to the result. */
function outputOf(call: ToolCall, response: unknown): { text: string; isPlainMcp: boolean } {
  if (!isObject(response) || !Array.isArray(response.content))
    return { text: call.name === 'Bash' ? asText(response) : readable(response), isPlainMcp: false };
  const { content, isError: _, ...rest } = response;
  const texts = content.flatMap((block) => (isObject(block) && typeof block.text === 'string' ? block.text : []));
  const others = [...content.flatMap(stringsBeside), ...stringsIn(Object.values(rest))];
  return { text: [...texts, ...others].join('\n'), isPlainMcp: texts.length === content.length && others.length === 0 };
}

/** A replacement drops a command's exit code, and code mode ignores it. So only short MCP text can be sealed. */
function answerOutput(inspection: Inspection, canReplace: boolean): Reply {
  const { replacement, withheld, notice } = inspection;
  if (withheld) return blocking(withheld);
  if (canReplace && replacement !== undefined && Buffer.byteLength(replacement) <= MAX_REPLACEMENT_BYTES)
    return json({ continue: false, stopReason: replacement, systemMessage: notice });
  return remarkOn('PostToolUse', inspection);
}

function read(hook: Hook, payload: JsonObject): Exchange {
  const event = eventOf(hook, payload);
  const tellPerson = ({ notice }: Remarks): Reply => remarkOn(event, { notice });
  switch (event) {
    case 'PostToolUse': {
      const call = callOf(payload);
      const { text, isPlainMcp } = outputOf(call, payload.tool_response);
      const canReplace = isPlainMcp && !call.id?.startsWith('exec-');
      return {
        kind: 'output',
        call,
        text,
        result: payload.tool_response,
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
        reply: (remarks) => remarkOn(event, remarks),
      };
    }
    case 'SessionStart':
      return {
        kind: 'start',
        saysIfConfined: payload.source !== 'compact' || currentRun() !== undefined,
        parents: payload.source === 'fork' ? parentsOfFork(payload) : undefined,
        reply: (remarks) => remarkOn(event, remarks),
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
      if (event !== 'PreToolUse' && !looksLikeCall(hook, payload)) return { kind: 'other' };
      return {
        kind: 'call',
        findAddedFolders: (world, root) => writableRoots(payload, world, root),
        call: callOf(payload),
        findUnhooked: () => unhookedSearch(payload),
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
