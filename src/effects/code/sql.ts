import type { DialectName } from 'sql-parser-cst';

const DIALECTS: DialectName[] = ['postgresql', 'sqlite', 'mysql', 'bigquery'];
/** The parser backtracks, so its time multiplies with each level of nesting. */
const MAX_DEPTH = 8;
const READING_STATEMENT = /^(?:compound_)?select_stmt$|^explain_stmt$/;

/** Any other function may be the user's own, and do anything. */
const PURE = `count sum avg min max total median mode (?:std|var|covar|regr|percentile|approx|quantile|bool|bit)\\w* corr every any_value
  (?:array|string|jsonb?|regexp|to|make|date|time|st|ts|str)_(?:agg|length|size|upper|lower|position|build_\\w+|object\\w*|array\\w*|extract\\w*|each\\w*|tree|type\\w*|pretty|path_\\w+|valid|value|query|keys|contains\\w*|unquote|group_\\w+|to_\\w+|replace|match\\w*|like|substr|split_\\w+|count|char|date|timestamp|number|jsonb?|hex|regclass|ts\\w+|interval|trunc|part|bin|format|add|sub|diff|bucket|as\\w+|distance|d?within|intersects|area|[xy]|rank|cat)
  group_concat listagg row_number (?:dense_|percent_)?rank cume_dist ntile lag lead (?:first|last|nth)_value grouping rollup cube
  coalesce nullif ifnull isnull nvl iif if greatest least cast convert typeof exists any all some row array unnest cardinality values
  abs ceil ceiling floor round trunc truncate mod pow power sqrt exp ln log\\d* sign pi a?(?:sin|cos|tan)2? radians degrees rand random width_bucket
  (?:char_|character_|octet_)?length len lower upper initcap [lrb]?trim [lr]pad left right mid substr substring(?:_index)? concat(?:_ws)? replace
  translate reverse repeat position strpos instr locate split_part starts_with format printf ascii chr char unicode (?:un)?hex md5 sha\\d* encode decode
  quote(?:_ident|_literal)? field find_in_set like glob similarity unaccent (?:plain|phrase|websearch_)to_tsquery json row_to_json generate_series
  now age date time datetime timestamp timezone julianday unixepoch strftime extract year month day hour minute second week quarter dayof\\w+
  cur(?:date|time) (?:date|time|timestamp)(?:diff|add) getdate (?:unix|clock|utc)_timestamp from_unixtime convert_tz last_day uuid gen_random_uuid
  version database schema user current_\\w+ inet_\\w+ (?:obj|col)_description format_type has_\\w+_privilege sqlite_version changes last_insert_rowid
  pg_(?:\\w+_size|size_pretty|get_\\w+|typeof|is_in_recovery|backend_pid|blocking_pids|postmaster_start_time|table_is_visible|last_\\w+|current_wal_lsn|wal_lsn_diff)
  pragma_(?:table|index|foreign_key)_\\w+ read_(?:csv|json|parquet)(?:_auto)? (?:count|sum|avg)_?if uniq safe_cast safe_divide`;
const PURE_NAME = new RegExp(`^(?:pg_catalog\\.)?(?:${PURE.trim().split(/\s+/).join('|')})$`, 'i');

interface Node {
  type?: string;
  name?: Node | string;
  object?: Node;
  property?: Node;
}

function nameOf(node: Node | string | undefined): string {
  if (typeof node !== 'object') return node ?? '';
  return node.type === 'member_expr' ? `${nameOf(node.object)}.${nameOf(node.property)}` : nameOf(node.name);
}

function onlyReads(node: Node): boolean {
  const { type = '' } = node;
  if ((type.endsWith('_stmt') && !READING_STATEMENT.test(type)) || type.startsWith('into_')) return false;
  if (type === 'func_call' && !PURE_NAME.test(nameOf(node.name))) return false;
  return Object.values(node).every((part) => typeof part !== 'object' || part === null || onlyReads(part));
}

function isTooDeep(statement: string): boolean {
  let depth = 0;
  for (const [token] of statement.matchAll(/'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?(?:\*\/|$)|[()[\]]|\b(?:case|end)\b/gi)) {
    if (/^(?:[([]|case)$/i.test(token) && ++depth > MAX_DEPTH) return true;
    if (/^(?:[)\]]|end)$/i.test(token)) depth = Math.max(0, depth - 1);
  }
  return false;
}

/** Whether some dialect parses the statement, and each one that does finds only reads in it. */
export function parsesAsRead(statement: string): boolean {
  if (isTooDeep(statement)) return false;
  const { parse }: typeof import('sql-parser-cst') = require('sql-parser-cst');
  const readings = DIALECTS.flatMap((dialect) => {
    try {
      return onlyReads(parse(statement, { dialect, paramTypes: ['?', '$nr', ':name'] }));
    } catch {
      return [];
    }
  });
  return readings.length > 0 && readings.every(Boolean);
}
