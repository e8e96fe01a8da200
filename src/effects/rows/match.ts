import { matchesName } from '../../text/glob.js';
import { asText } from '../../text/json.js';
import type { ToolCall } from '../effect.js';
import { namesTool, type ToolRow } from '../tools.js';
import type { World } from '../world.js';
import { textsAt } from './fields.js';

const MAX_NAME = 256;

export interface Match {
  row: ToolRow;
  /** All that comes before the tool's own name. Empty for a row without a server. */
  server: string;
  /** The server is called what the row expects. */
  isNamed: boolean;
  /** And that name is surely the user's choice, not a part of the tool's name, which the server picks. */
  isVouchedFor: boolean;
}

/** One way to cut a name into a server and a tool. */
interface Reading {
  server: string;
  /** For a gateway that puts a server's name before its tools' names: that name. Otherwise as `server`. */
  inner: string;
  tool: string;
  /** A separator shows that the tool's name starts here. */
  isClear: boolean;
  isStandard: boolean;
}

/** `mcp__fs__write_file`, `mcp_fs_write_file`, `fs-write_file`, `fs_write_file`, `mcp__apps__fs_write_file`. */
function readingsOf(lower: string): Reading[] {
  if (lower.length > MAX_NAME) return [];
  const name = lower.replace(/^mcp(?:__|[-_.:/])/, '');
  const end = lower.startsWith('mcp__') ? name.indexOf('__') : -1;
  const plain = (text: string): string => text.replaceAll('-', '_');
  return [...name.matchAll(/__|[-_.:/]/g)]
    .filter(({ index }) => index > 0 && index >= end)
    .map(({ 0: separator, index }) => ({
      server: plain(name.slice(0, index)),
      inner: plain(name.slice(end >= 0 && index > end ? end + 2 : 0, index)),
      tool: plain(name.slice(index + separator.length)),
      isClear: end >= 0 ? separator === '__' : separator !== '_' || name !== lower,
      isStandard: index === end,
    }));
}

function fitsArguments(row: ToolRow, { input }: ToolCall): boolean {
  const hasOne = (paths: readonly string[] = []): boolean =>
    paths.length === 0 || paths.some((path) => textsAt(input, path).length > 0);
  // A condition can make a call look milder, so it takes the argument's exact name.
  const holds = ([key, values]: [string, readonly string[]]): boolean =>
    values.includes(asText(input[key]).toLowerCase() || 'none');
  return hasOne(row.with) && hasOne(row.server?.with) && Object.entries(row.when ?? {}).every(holds);
}

/** The rows that fit a call, in their order. */
function matchesIn(rows: readonly ToolRow[], call: ToolCall): Match[] {
  const lower = call.name.toLowerCase();
  let readings: Reading[] | undefined;
  const isAmong = (patterns: readonly string[], text: string): boolean =>
    patterns.some((pattern) => matchesName(pattern, text));
  const matchOf = (row: ToolRow): Match | undefined => {
    if (!row.server) return namesTool(row, lower) ? { row, server: '', isNamed: true, isVouchedFor: false } : undefined;
    const { names, except, anyName } = row.server;
    readings ??= readingsOf(lower);
    const fitting = readings.filter(({ server, tool }) => isAmong(row.names, tool) && !isAmong(except, server));
    const named = fitting.find(({ inner }) => isAmong(names, inner));
    const found = named ?? fitting.find(({ isClear }) => anyName && isClear);
    return found && { row, server: found.server, isNamed: found === named, isVouchedFor: named?.isStandard === true };
  };
  return rows.flatMap((row) => matchOf(row) ?? []).filter(({ row }) => fitsArguments(row, call));
}

/** The row that says what a call does. Configured rows come before presets, and a server's usual name before any other. */
export function matchFor({ tools, presets }: World, call: ToolCall): Match | undefined {
  const configured = matchesIn(tools, call).findLast(({ row }) => !row.onlyAdds);
  if (configured) return configured;
  const shipped = matchesIn(presets(), call);
  return shipped.findLast(({ isNamed }) => isNamed) ?? shipped.at(-1);
}

export function addedMatches({ tools }: World, call: ToolCall): Match[] {
  return matchesIn(
    tools.filter(({ onlyAdds }) => onlyAdds),
    call,
  );
}
