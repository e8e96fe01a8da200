import * as v from 'valibot';
import { ARGUMENT_ROLES, type Server, TOOL_KINDS, type ToolRow } from '../effects/tools.js';
import { choice, fields, flag, type Layer, listOf, name, type Section } from './section.js';
import { OUTWARD, rowsMeanwhile, tightens } from './tool-changes.js';

/** What a field or a target names, where its row does not say. */
const ANY_RECORD = 'record';

function isRegExp(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

const lowerNames = listOf(v.pipe(name, v.toLowerCase()));
const roles = v.optional(v.record(v.string(), choice(ARGUMENT_ROLES)));
const regExp = v.pipe(v.string(), v.check(isRegExp, 'expected a regular expression'));
const word = v.union([v.string(), v.number(), v.boolean()], 'expected a word');
const sorted = v.optional(
  v.union([name, v.array(name), v.record(v.string(), name)], 'expected a list of names, or "name: sort" lines'),
);

const row = fields({
  does: choice(TOOL_KINDS),
  names: lowerNames,
  with: listOf(name),
  when: v.optional(v.record(v.string(), listOf(word))),
  arguments: roles,
  runs: v.optional(name),
  shows_page: v.optional(flag),
  targets: sorted,
  own_fields: sorted,
  reply: v.optional(choice(['json', 'yaml'])),
  contained: v.optional(flag),
});

const server = fields({
  names: lowerNames,
  any_name: v.optional(flag),
  except: lowerNames,
  local: v.optional(flag),
  with: listOf(name),
  hosts: lowerNames,
  arguments: roles,
  page: v.optional(fields({ lines: listOf(regExp), certain: v.optional(regExp) })),
  tools: listOf(row),
});

const schema = fields({ tools: listOf(row), servers: listOf(server) });

function withSorts(given: v.InferOutput<typeof sorted>): ToolRow['targets'] {
  if (given === undefined) return undefined;
  const pairs =
    typeof given === 'string' || Array.isArray(given)
      ? [given].flat().map((field) => [field, ANY_RECORD])
      : Object.entries(given).map(([field, sort]) => [field, sort.toLowerCase()]);
  return Object.fromEntries(pairs);
}

function rowOf({ shows_page, own_fields, targets, when, ...given }: v.InferOutput<typeof row>): ToolRow {
  const { does, contained, runs } = given;
  if (targets && does !== 'fetch' && !OUTWARD.includes(does))
    throw new Error(`a tool that does ${does} has no targets; they go with fetch, ${OUTWARD.join(', ')}`);
  if (contained && does !== 'remote-write')
    throw new Error(`a tool that does ${does} cannot be contained; that goes with remote-write`);
  if ((does === 'command') !== (runs !== undefined)) throw new Error('runs and does: command go together');
  const values = Object.entries(when ?? {}).map(([key, list]) => [key, list.map((one) => String(one).toLowerCase())]);
  return {
    ...given,
    showsPage: shows_page,
    when: when && Object.fromEntries(values),
    targets: withSorts(targets),
    ownFields: withSorts(own_fields),
  };
}

function rowsOf(given: v.InferOutput<typeof server>): ToolRow[] {
  const plain = (names: readonly string[]): string[] => names.map((one) => one.replaceAll('-', '_'));
  const shared: Server = {
    names: plain(given.names),
    anyName: given.any_name === true,
    except: plain(given.except),
    isLocal: given.local === true,
    with: given.with,
    hosts: given.hosts,
    page: given.page,
  };
  return given.tools.map((one) => ({
    ...rowOf(one),
    names: plain(one.names),
    arguments: { ...given.arguments, ...one.arguments },
    server: shared,
  }));
}

/** A row that no tool can match is left out, not refused: earlier releases opened such files. */
function canMatch({ does, names, server }: ToolRow, layer: Layer): boolean {
  if (server && server.names.length === 0 && !server.anyName)
    return layer.ignore('a server with no names', 'give it `names`, or `any_name: true`');
  return names.length > 0 || layer.ignore(`the row "does: ${does}" with no names`, 'list its tools under `names`');
}

export const tools: Section<v.InferOutput<typeof schema>, readonly ToolRow[]> = {
  path: 'governance/tools',
  schema,
  empty: [],
  merge(base, file, layer) {
    const rows = [...file.servers.flatMap(rowsOf), ...file.tools.map(rowOf)].filter((one) => canMatch(one, layer));
    if (layer.isTrusted) return [...base, ...rows];
    const kept = rows.filter((one) => tightens(one) || layer.mayLoosen('what tools do'));
    return [...base, ...kept.map((one): ToolRow => ({ ...one, onlyAdds: true }))];
  },
  stricter: rowsMeanwhile,
};
