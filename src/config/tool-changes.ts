import { NAMED_EFFECTS, type ToolKind, type ToolRow } from '../effects/tools.js';
import { lacking } from './lists.js';
import type { Report } from './section.js';

export const OUTWARD: readonly ToolKind[] = ['remote-write', ...NAMED_EFFECTS];
/** A tool without a row is asked about more than one with these. */
const QUIET: readonly ToolKind[] = ['bookkeeping', 'collect', 'list', 'read', 'remote-read', 'search'];

export function tightens({ does, names, server, targets, ownFields, contained }: ToolRow): boolean {
  const isAboutMcp = server !== undefined || names.every((pattern) => pattern.startsWith('mcp__'));
  return isAboutMcp && OUTWARD.includes(does) && !targets && !ownFields && !contained;
}

function byName(rows: readonly ToolRow[]): ToolRow[] {
  return rows.flatMap((row) => row.names.map((name) => ({ ...row, names: [name] })));
}

const wholeOf = (row: ToolRow): string => JSON.stringify(row);
const toolOf = ({ names, server }: ToolRow): string => `${names}${server ? ` of ${server.names.join(', ')}` : ''}`;

/**
 * The reviewed rows, less those that were withdrawn. They say what sort of tool a name is. A call's effects are those of
 * both versions, since the last row that fits wins, and no choice of rows is as strict as both.
 */
export function rowsMeanwhile(reviewed: readonly ToolRow[], current: readonly ToolRow[], wait: Report): ToolRow[] {
  const [before, now] = [byName(reviewed), byName(current)];
  const [added, dropped] = [lacking(now, before, wholeOf), lacking(before, now, wholeOf)];
  for (const row of added) if (!tightens(row)) wait(`what ${toolOf(row)} does`);
  for (const row of dropped) if (!QUIET.includes(row.does)) wait(`dropping that ${toolOf(row)} does ${row.does}`);
  const order = (rows: ToolRow[], changed: ToolRow[]): string => lacking(rows, changed, wholeOf).map(wholeOf).join();
  if (order(before, dropped) !== order(now, added)) wait('the new order of tool rows');
  const [isDropped, isWithdrawn] = [new Set(dropped), new Set(lacking(dropped, added, toolOf))];
  return before
    .filter((row) => !isWithdrawn.has(row))
    .map((row) => (isDropped.has(row) ? { ...row, ownFields: undefined } : row));
}
