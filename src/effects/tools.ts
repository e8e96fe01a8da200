import { matchesName } from '../text/glob.js';
import type { JsonObject } from '../text/json.js';

/** Effects that a row can name as they are. */
export const NAMED_EFFECTS = [
  'send',
  'post',
  'pull-request',
  'push',
  'merge',
  'publish',
  'deploy',
  'db-mutate',
  'destroy',
  'read-credentials',
] as const;

export const PAGE_KINDS = ['page-open', 'page-move', 'page-look', 'page-input', 'page-script', 'page-storage'] as const;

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
  'command',
  'query',
  'memory',
  'discuss',
  ...NAMED_EFFECTS,
  ...PAGE_KINDS,
] as const;

export const ARGUMENT_ROLES = [
  'value',
  'text',
  'path',
  'moved',
  'output',
  'upload',
  'folder',
  'url',
  'script',
  'script-file',
  'sql',
  'owner',
  'repo',
  'item',
  'branch',
  'repo-path',
  'tab',
] as const;

export type ToolKind = (typeof TOOL_KINDS)[number];
export type ArgumentRole = (typeof ARGUMENT_ROLES)[number];

/** What the rows of one MCP server share. Names are in lower case, with `_` for `-`. */
export interface Server {
  names: readonly string[];
  /** Its rows also hold under a name that is neither in `names` nor in `except`. */
  anyName: boolean;
  except: readonly string[];
  /** It acts on this machine. */
  isLocal: boolean;
  /** A call is this server's only if it has one of these arguments. */
  with: readonly string[];
  /** The service behind it. */
  hosts: readonly string[];
  /** Regular expressions: for the lines of a reply that name a page, and for a reply in which the server wrote one. */
  page?: { lines: readonly string[]; certain?: string | undefined } | undefined;
}

export interface ToolRow {
  does: ToolKind;
  /** In lower case. With a server, they are its own names for its tools. */
  names: readonly string[];
  server?: Server | undefined;
  with?: readonly string[];
  when?: Readonly<Record<string, readonly string[]>> | undefined;
  arguments?: Readonly<Record<string, ArgumentRole>>;
  runs?: string | undefined;
  showsPage?: boolean | undefined;
  /** Arguments, and fields of the reply, each with the sort of thing that it names. */
  targets?: Readonly<Record<string, string>> | undefined;
  ownFields?: Readonly<Record<string, string>> | undefined;
  reply?: 'json' | 'yaml' | undefined;
  /** It stays among the user's own records, and destroys nothing. */
  contained?: boolean | undefined;
  /** From a repository that nobody has trusted: its effects come on top of those that the call has anyway. */
  onlyAdds?: true;
}

export function isOneOf<Kind extends string>(kinds: readonly Kind[], kind: string): kind is Kind {
  return kinds.some((known) => known === kind);
}

export function isMcpResourceTool(name: string): boolean {
  return /^(?:read|list)_?mcp_?resource/i.test(name);
}

/** The server behind an MCP call, in lower case, or undefined for any other call. */
export function mcpServerOf(name: string, input: JsonObject): string | undefined {
  if (isMcpResourceTool(name)) return String(input.server ?? '').toLowerCase();
  return /^mcp__(.+?)__/i.exec(name)?.[1]?.toLowerCase();
}

/** A server picks its own tools' names, so only a row that is about MCP can speak for one. */
export function namesTool({ names }: ToolRow, lower: string): boolean {
  return names.some(
    (pattern) => matchesName(pattern, lower) && lower.startsWith('mcp__') === pattern.startsWith('mcp__'),
  );
}

/** By the rows that hold for every call of the tool. */
export function kindOfTool(rows: readonly ToolRow[], name: string): ToolKind {
  const lower = name.toLowerCase();
  const isWhole = (row: ToolRow): boolean => !row.server && !row.onlyAdds && !row.when && !row.with?.length;
  return rows.findLast((row) => isWhole(row) && namesTool(row, lower))?.does ?? 'unknown';
}
