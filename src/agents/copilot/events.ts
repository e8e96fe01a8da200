import { canonicalJson } from '../../crypto/canonical.js';
import { sha256Hex } from '../../crypto/digest.js';
import type { ToolCall } from '../../effects/effect.js';
import { isObject, type JsonObject } from '../../text/json.js';
import { standardMcpName } from '../mcp-name.js';
import { inOwnFolder, objectField, requiredName, standardConversation } from '../payload.js';
import { mcpServers } from './files.js';

// Copilot has two spellings of every event: its own, and a look-alike of Claude Code's for hooks wired in that style.

const FIELDS = new Map([
  ['sessionId', 'session_id'],
  ['parentAgentId', 'parent_agent_id'],
  ['toolName', 'tool_name'],
  ['toolArgs', 'tool_input'],
  ['toolResult', 'tool_result'],
  ['textResultForLlm', 'text_result_for_llm'],
]);

/** One name for each tool, so that a call is the same call in both spellings. */
const TOOLS = new Map([
  ['Bash', 'bash'],
  ['Read', 'view'],
  ['Write', 'create'],
  ['Edit', 'edit'],
  ['Grep', 'grep'],
  ['rg', 'grep'],
  ['Glob', 'glob'],
  ['Agent', 'task'],
  ['WebFetch', 'web_fetch'],
  ['WebSearch', 'web_search'],
  // Copilot's `sql` is its to-do list, which no other agent's tool of that name would be.
  ['sql', 'session_sql'],
]);

export function respelled(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [FIELDS.get(name) ?? name, value]));
}

/** Claude Code's own events have no time, and name a transcript of its own. */
export function isCopilotEvent({ timestamp, transcript_path: transcript }: JsonObject): boolean {
  return typeof timestamp === 'string' && (transcript === undefined || String(transcript).endsWith('/events.jsonl'));
}

/** Only the tools of MCP servers have a hyphen in their names. */
function nameOf(given: string, cwd: string): string {
  return given.includes('-') ? standardMcpName(given, mcpServers(cwd), '-') : (TOOLS.get(given) ?? given);
}

/** Copilot gives a call no id, so its content stands for one. */
export function callOf(event: JsonObject): ToolCall {
  const given = requiredName(event, 'tool_name');
  const isPatch = !isObject(event.tool_input) && (given === 'apply_patch' || given === 'Edit');
  const { cwd } = standardConversation(event);
  const name = isPatch ? 'apply_patch' : nameOf(given, cwd);
  const input =
    isPatch && typeof event.tool_input === 'string' ? { patch: event.tool_input } : objectField(event, 'tool_input');
  const id = sha256Hex(canonicalJson([name, input, cwd])).slice(0, 32);
  return inOwnFolder({ name, input, cwd, id }, /^(?:bash|powershell)$/);
}
