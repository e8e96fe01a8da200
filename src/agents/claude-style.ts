import { MASK_NOTE } from '../guard/masked-copy.js';
import type { Remarks } from '../guard/remarks.js';
import type { Ruling } from '../guard/ruling.js';
import type { JsonObject } from '../text/json.js';
import { type Hook, json, type Reply, SILENCE } from './adapter.js';
import { optionalName } from './payload.js';

// Claude Code's event names and replies, which other agents have taken over in part.

const EVENT_OF_HOOK: Record<Hook, string> = {
  'pre-tool': 'PreToolUse',
  'post-tool': 'PostToolUse',
  'session-start': 'SessionStart',
  'user-prompt': 'UserPromptSubmit',
  'session-end': 'SessionEnd',
  'final-reply': 'Stop',
};

export const CLAUDE_CODE_READS = { Read: 'file_path' };

export function eventOf(hook: Hook, payload: JsonObject): string {
  return optionalName(payload, 'hook_event_name') ?? EVENT_OF_HOOK[hook];
}

/** An event that we do not know must not be a way past the gate. */
export function looksLikeCall(hook: Hook, payload: JsonObject): boolean {
  return hook === 'pre-tool' && payload.hook_event_name !== 'PermissionRequest' && 'tool_name' in payload;
}

/** `systemMessage` is shown to the person only. */
export function answer(hookEventName: string, specific: JsonObject, systemMessage?: string): Reply {
  const hasSpecific = Object.values(specific).some((value) => value !== undefined);
  if (!hasSpecific && !systemMessage) return SILENCE;
  return json({ systemMessage, hookSpecificOutput: hasSpecific ? { hookEventName, ...specific } : undefined });
}

export function remarkOn(event: string, { warning, notice, refused }: Remarks, more: JsonObject = {}): Reply {
  const withRefused = (text?: string): string | undefined => [text, refused].filter(Boolean).join('\n') || undefined;
  return answer(event, { ...more, additionalContext: withRefused(warning) }, withRefused(notice));
}

export function decide({ verdict, reason, redirect }: Ruling, event = 'PreToolUse'): Reply {
  if (redirect) return answer(event, { updatedInput: redirect, additionalContext: MASK_NOTE });
  if (verdict === 'pass') return SILENCE;
  return answer(event, {
    permissionDecision: verdict === 'ask' ? 'ask' : 'deny',
    permissionDecisionReason: reason,
  });
}
