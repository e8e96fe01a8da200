import { DOINGS, type Programs, programRow, type Table } from '../effects/programs.js';
import { isObject } from '../text/json.js';
import { inBoth, lacking } from './lists.js';
import type { Report } from './section.js';

const LOOSENS = /(?: =?(?:nothing|fetch)|replace: true)$/;
const ADDS_EFFECT = new RegExp(`: (?:\\+.*|=?(?:${DOINGS.slice(DOINGS.indexOf('send')).join('|')}))$`);
const BY_NAMES = /^(?:options|commands|verbs)$/;

/** Each thing that a row says, as in `kubectl commands get does: nothing`. */
function statements(path: string, value: unknown, hasNames = false): string[] {
  if (!isObject(value)) return [value].flat().map((word) => `${path}: ${word}`);
  return Object.entries(value).flatMap(([key, inner]) =>
    (hasNames ? key.split(/\s+/) : [key]).flatMap((name) =>
      statements(`${path} ${name}`.trim(), inner, !hasNames && BY_NAMES.test(key)),
    ),
  );
}

/** Those of the tables that the other version does not share, and so not the shipped ones. */
function ownStatements({ tables }: Programs, other: Programs): string[] {
  return tables
    .filter((table) => !other.tables.includes(table))
    .flatMap((table) => Object.entries(table))
    .flatMap(([names, row]) => statements('', { [names]: JSON.parse(row) }, true));
}

/** Only reports. Programs matter to a call's effects alone, and those are worked out under both versions. */
export function programsMeanwhile(reviewed: Programs, current: Programs, wait: Report): Programs {
  const [before, now] = [ownStatements(reviewed, current), ownStatements(current, reviewed)];
  const hasRow = (said: string): boolean => programRow(reviewed, said.split(' ')[0] ?? '') !== undefined;
  for (const said of lacking(now, before))
    if (LOOSENS.test(said) || (hasRow(said) && !ADDS_EFFECT.test(said))) wait(said);
  for (const said of lacking(before, now)) if (!LOOSENS.test(said)) wait(`dropping ${said}`);
  const roles = (tables: readonly Table<unknown>[]): string[] => tables.flatMap((table) => statements('', table, true));
  const [had, has] = [roles(reviewed.variables), roles(current.variables)];
  if (lacking(had, has).length + lacking(has, had).length > 0) wait('the roles of variables');
  inBoth(reviewed.commonTools, current.commonTools, wait, (tool) => `common_tools: ${tool}`);
  inBoth([...reviewed.argumentWords], [...current.argumentWords], wait, (word) => `unknown_programs: ${word}`);
  for (const { programs } of lacking(reviewed.runners, current.runners, JSON.stringify))
    wait(`dropping the runner ${programs.join(', ')}`);
  return reviewed;
}
