import type { Remarks } from '../../guard/remarks.js';
import type { Ruling } from '../../guard/ruling.js';
import { linksOfEntries } from '../../intent/search-results.js';
import { readBytes } from '../../platform/read.js';
import { OWNERS_RULES } from '../../policy/decision.js';
import { currentRun } from '../../state/runs.js';
import { asText, type JsonObject } from '../../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply } from '../adapter.js';
import { claudeCodeFolders } from '../added-folders.js';
import { answer, CLAUDE_CODE_READS, decide, eventOf, looksLikeCall, remarkOn } from '../claude-style.js';
import { isCopilotEvent } from '../copilot/events.js';
import { isCursorEvent } from '../cursor.js';
import { optionalName, requiredName, standardCall, standardConversation, textField } from '../payload.js';
import { responseOf } from './responses.js';

const MAX_TRANSCRIPT_BYTES = 512 * 1024 * 1024;
/** `sdk` is the prompt of a headless run. Any source that we do not know is not the person. */
const PERSONS_SOURCES = ['user', 'sdk'];

/** An owner's stop also ends the turn. */
function decideOrStop(decision: Ruling, event?: string): Reply {
  const reply = decide(decision, event);
  if (decision.rule !== OWNERS_RULES.stop) return reply;
  return json({ continue: false, stopReason: decision.reason, ...JSON.parse(reply.stdout) });
}

/** The prompt for leaving the sandbox drops a hook's reason. It shows the call's description, so ours goes there. */
function decideOnLeaving(decision: Ruling, input: JsonObject): Reply {
  if (decision.verdict !== 'ask') return decideOrStop(decision);
  return answer('PreToolUse', {
    permissionDecision: 'ask',
    permissionDecisionReason: decision.reason,
    updatedInput: { ...input, description: decision.reason },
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
  const event = eventOf(hook, payload);
  const remark = (remarks: Remarks): Reply => remarkOn(event, remarks);
  const isAttended = process.env.CLAUDE_CODE_SESSION_ATTENDED === '1';
  const shellPrefix = isAttended && !currentRun() ? '!' : undefined;
  switch (event) {
    case 'PreToolUse': {
      const canAsk = isAttended && payload.permission_mode !== 'dontAsk';
      const call = standardCall(payload);
      const leavesSandbox = Boolean(call.input.dangerouslyDisableSandbox && currentRun());
      return {
        kind: 'call',
        call,
        canAsk,
        shellPrefix,
        leavesSandbox,
        // The sandbox keeps the agent out of our state, where the copy would be.
        redirects: currentRun() ? undefined : CLAUDE_CODE_READS,
        findAddedFolders: (world, root) => claudeCodeFolders(world, root, payload),
        reply: leavesSandbox ? (ruling) => decideOnLeaving(ruling, call.input) : decideOrStop,
      };
    }
    case 'PreSkillShellCommand':
      // No later event says that the command ran, so a yes is given with `devops approve`.
      return { kind: 'call', call: standardCall(payload), shellPrefix, reply: (ruling) => decideOrStop(ruling, event) };
    case 'PostToolUse': {
      const call = standardCall(payload);
      const { text, room, replace } = responseOf(call.name, payload.tool_response);
      return {
        kind: 'output',
        call,
        text,
        result: payload.tool_response,
        room,
        links: call.name === 'WebSearch' ? linksOfEntries(payload.tool_response) : undefined,
        reply: (inspection) =>
          replace && inspection.replacement !== undefined
            ? remarkOn(
                event,
                { ...inspection, warning: undefined },
                { updatedToolOutput: replace(inspection.replacement) },
              )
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
        isFromModel: Boolean(payload.agent_id) || !PERSONS_SOURCES.includes(optionalName(payload, 'source') ?? 'user'),
        reply: remark,
      };
    case 'InstructionsLoaded':
      return {
        kind: 'instructions',
        paths: [requiredName(payload, 'file_path')],
        reply: ({ notice }) => remark({ notice }),
      };
    case 'SessionStart':
      return {
        kind: 'start',
        // Compaction and /clear start no new process, so they must not make a refused change the new normal.
        hasLoadedSettings: payload.source !== 'compact' && payload.source !== 'clear',
        saysIfConfined: payload.source !== 'compact' || currentRun() !== undefined,
        parents: payload.source === 'fork' ? parentsOfFork(payload) : undefined,
        reply: remark,
      };
    case 'ConfigChange': {
      const file = optionalName(payload, 'file_path');
      return file ? { kind: 'settings', file } : { kind: 'other' };
    }
    case 'Stop':
      return { kind: 'reply', text: asText(payload.last_assistant_message), reply: remark };
    case 'SessionEnd':
      return { kind: 'end' };
    default:
      return looksLikeCall(hook, payload)
        ? { kind: 'call', call: standardCall(payload), reply: decideOrStop }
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
  refuse: (_hook, reason) => blocking(reason),
};
