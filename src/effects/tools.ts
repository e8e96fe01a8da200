import { matchesName } from '../text/glob.js';
import type { JsonObject } from '../text/json.js';

export const TOOL_KINDS = [
  'read',
  'list',
  'write',
  'patch',
  'shell',
  'fetch',
  'search',
  'collect',
  'delegate',
  'skill',
  'orchestrate',
  'schedule',
  'bookkeeping',
  'remote-read',
  'remote-write',
  'unknown',
] as const;

export type ToolKind = (typeof TOOL_KINDS)[number];

export interface ToolRow {
  does: ToolKind;
  /** In lower case. */
  names: readonly string[];
}

export function isMcpResourceTool(name: string): boolean {
  return /^(?:read|list)_?mcp_?resource/i.test(name);
}

/** The server behind an MCP call, in lower case, or undefined for any other call. */
export function mcpServerOf(name: string, input: JsonObject): string | undefined {
  if (isMcpResourceTool(name)) return String(input.server ?? '').toLowerCase();
  return /^mcp__(.+?)__/i.exec(name)?.[1]?.toLowerCase();
}

export function kindOfTool(rows: readonly ToolRow[], name: string): ToolKind {
  const lower = name.toLowerCase();
  // A server picks its own tools' names, so only a row that is about MCP can speak for one.
  const fits = (pattern: string): boolean =>
    matchesName(pattern, lower) && lower.startsWith('mcp__') === pattern.startsWith('mcp__');
  return rows.findLast((row) => row.names.some(fits))?.does ?? 'unknown';
}
