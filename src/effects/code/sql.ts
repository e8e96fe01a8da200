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
  pragma_(?:table|index|foreign_key)_\\w+ read_(?:csv|json|parquet)(?:_auto)? (?:count|sum|avg)_?if uniq safe_cast safe_divide
  arg_?(?:min|max) (?:min|max)_by list list_(?:value|contains|extract|sort|distinct|aggregate) first last range epoch(?:_ms)? strptime dayname monthname weekday
  yearweek datepart datename eomonth to_days timestamp_(?:trunc|add|sub|diff) (?:format|parse)_(?:date|timestamp) regexp_extract(?:_all)? string_split
  contains ends_with charindex nvl2 count_big count_distinct array_(?:remove|append|dims) json_(?:set|quote|search) jsonb_set justify_(?:days|hours|interval)
  to(?:Date|DateTime|String|YYYYMM|StartOf(?:Minute|Hour|Day|Week|Month|Year)) today uniqExact groupArray sec_to_time octet_length bit_length cbrt div gcd`;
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

const NAMES = String.raw`\((?:[\w\s,.]|"\w+")*\)`;
/** Forms that the parser lacks, as ones that it has. Only keywords and bare names are dropped, so every call stays. */
const PLAINER: [string, string][] = [
  [String.raw`\)\s*within\s+group\s*\(\s*order\s+by\b`, ') + max(0 order by '],
  [String.raw`\s+separator\s+(?='[^'\\]*'\s*\))`, ', '],
  [String.raw`\b(?:use|force|ignore)\s+(?:index|key)\s*(?:for\s+(?:join|(?:order|group)\s+by)\s*)?${NAMES}`, ' '],
  [String.raw`\*\s*exclude\s*(?:${NAMES}|\w+\b(?!\s*[(.]))`, '* '],
  [String.raw`\*\s*replace\s*\(([^()]*(?:\([^()]*\)[^()]*)*)\)`, '*, $1 '],
  [String.raw`\b(from|join) '[\w./*-]+\.(?:csv|tsv|parquet)'`, '$1 t'],
  [String.raw`\b(group|order)\s+by\s+all\b`, '$1 by 1'],
  [String.raw`\bwith\s*\(\s*(?:nolock|readuncommitted)\s*\)|\bwith\s+rollup\b`, ' '],
  [String.raw`\bselect\s+(distinct\s+)?top\s*(?:\d+|\(\d+\))`, 'select $1'],
  [String.raw`\b(?:using\s+sample|tablesample)\s+\d+\s*(?:%|percent\b|rows\b)?`, ' '],
  [String.raw`\b(union(?:\s+all)?)\s+by\s+name\b`, '$1'],
  [String.raw`\b(?:asof|semi|anti|positional)\s+(?=(?:left\s+)?join\b)`, ''],
  [String.raw`\b(?:try_|safe_)cast(?=\s*\()`, 'cast'],
  [String.raw`\bas\s+(?:un)?signed(?:\s+integer)?\s*\)`, 'as int)'],
  [String.raw`\s+using\s+(?:utf8\w*|latin1|ascii)\s*\)`, ')'],
  [
    String.raw`\b(substring|overlay|position|trim)\s*\(\s*(?:(?:both|leading|trailing)\s+)?([\w.]+|'[^'\\]*')\s+(?:from|in)\s+([\w.]+|'[^'\\]*')(?:\s+for\s+\d+)?\s*\)`,
    'concat($2, $3)',
  ],
  [String.raw`\bagainst\s*\(\s*('[^'\\]*')\s+in\s+(?:boolean|natural\s+language)\s+mode\s*\)`, 'against ($1)'],
  [String.raw`\bmatch\s*${NAMES}\s*against\s*\(`, 'concat('],
  [String.raw`\s+format\s+(?:json\w*|csv\w*|tsv\w*|pretty\w*|vertical)\s*$`, ''],
  [String.raw`(?<=[\s,(])@@[\w.]+`, '0'],
];

function plainer(statement: string): string {
  const spaced = statement.replace(/\s+/g, ' ');
  return PLAINER.reduce((text, [form, plain]) => text.replace(new RegExp(form, 'gi'), plain), spaced);
}

/** Whether some dialect parses the statement, and each one that does finds only reads in it. */
export function parsesAsRead(statement: string): boolean {
  const asWritten = readingsOf(statement);
  // Rewriting could pull the next line into a comment.
  const readings = asWritten.length > 0 || /--|#|\/\*/.test(statement) ? asWritten : readingsOf(plainer(statement));
  return readings.length > 0 && readings.every(Boolean);
}

function readingsOf(statement: string): boolean[] {
  if (isTooDeep(statement)) return [false];
  const { parse }: typeof import('sql-parser-cst') = require('sql-parser-cst');
  return DIALECTS.flatMap((dialect) => {
    try {
      return onlyReads(parse(statement, { dialect, paramTypes: ['?', '$nr', ':name'] }));
    } catch {
      return [];
    }
  });
}
