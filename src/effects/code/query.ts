import { parsesAsRead } from './sql.js';

const MAX_LENGTH = 1 << 18;
const words = (list: string, flags = 'i'): RegExp =>
  new RegExp(`\\b(?:${list.trim().split(/\s+/).join('|')})\\b`, flags);

const OPENING =
  /^[\s(]*(?:select|from|summarize|with|show|describe|desc|explain|values|table|match|optional|unwind|return|exists|use)\b/i;
const TRANSACTION =
  /^(?:begin(?: transaction)?(?: read only)?|start transaction(?: read only)?|commit|rollback|end|set (?:local )?(?:search_path|statement_timeout|time zone|timezone)\b[^()]*)$/i;
const PRAGMA =
  /^pragma (?:\w+\.)?(?:(?:table_x?info|table_list|index_x?info|index_list|foreign_key_(?:list|check)|integrity_check|quick_check) ?(?:\([^()]*\))?|\w+_(?:list|version|count|size|mode|keys|options)|encoding)$/i;
const WRITING = String.raw`insert(?!\s?\() update delete merge drop alter create truncate(?!\s?\() grant revoke into set
  remove detach attach call exec execute foreach load shutdown kill dbcc backup restore reconfigure`;
const SIDE_EFFECT =
  /\b(?:nextval|setval|set_config|pg_(?:terminate|cancel|reload|rotate|switch|create|drop|promote|notify|read|ls|file|advisory|logical|replication|stat_reset|stat_statements_reset)\w*|lo_\w+|dblink\w*|query_to_xml\w*|load_\w+|writefile|readfile|edit|sys_\w+|[xs]p_\w+|openrowset|openquery|url|s3|remote|file|executable|http\w*|(?:cron|net|apoc|dbms_\w+|utl_\w+)\.[\w.]{1,80}|(?:create|drop|delete|update|insert|add|remove|set|reset|purge|refresh|send|run|exec|truncate)_\w+) ?\(/i;
/** To the terminal only: a file or a program is another matter. */
const COPY_OUT = /^\\?copy\s+(?:\((.*)\)|([\w.]+)(?:\s*\([\w\s,]*\))?)\s+to\s+stdout\b(?:[\w\s(),]|'[^'\\]?')*;?$/is;
const META =
  /^(?:\\(?:d[a-zA-Z]{0,3}\+?|l\+?|list|x|timing|conninfo|pset|a|t|q|z|sf|sv|c|connect)|\.(?:tables|schema|fullschema|indexes|indices|databases|headers?|mode|width|dump|show|dbinfo|timer|quit|exit))(?: [\w .*"+-]*)?$/;
const REDIS =
  /^(?:get|mget|getrange|strlen|exists|type|p?ttl|keys|[hsz]?scan|dbsize|info|ping|time|select \d+|h(?:get|getall|mget|keys|vals|len|exists)|l(?:range|len|index|pos)|s(?:members|card|ismember|inter|union|diff)|z(?:(?:rev)?range(?:byscore|bylex)?|card|count|score|(?:rev)?rank)|x(?:(?:rev)?range|len|info|pending)|json\.get|config get|client list|memory (?:usage|stats)|slowlog (?:get|len)|cluster (?:info|nodes))(?: [^;]*)?$/i;
const MONGO_READS = `find findOne aggregate count countDocuments estimatedDocumentCount distinct getIndexes stats explain limit
  skip sort project pretty toArray hint getCollection getCollectionNames getCollectionInfos getSiblingDB getName version
  serverStatus ObjectId ISODate Date NumberLong print printjson stringify`;

/** The ways in which servers differ on where a string or comment ends. A query must read in each of them. */
const DIALECTS = [
  /--[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|(?<![\w$])(\$\w{0,64}\$)[\s\S]*?(?:\1|$)/g,
  /--[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^[\]]*\]/g,
  /(?:--\s|#)[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^'\\]|\\[\s\S])*'?|"(?:[^"\\]|\\[\s\S])*"?|`[^`]*`?/g,
  /\/\/[^\n]*|--[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^'\\]|\\[\s\S])*'?|"(?:[^"\\]|\\[\s\S])*"?/g,
];

function statementReads(statement: string): boolean {
  if (statement === '' || TRANSACTION.test(statement) || PRAGMA.test(statement)) return true;
  if (!OPENING.test(statement) || statement.includes('\\') || SIDE_EFFECT.test(statement)) return false;
  // Without ANALYZE, a statement is planned and not run.
  if (/^explain (?:query plan )?(?:insert|update|delete)\b/i.test(statement)) return true;
  return !words(WRITING).test(statement.replace(/^show create\b|\bcharacter set\b|(?<=[a-z_])\.\w+/gi, ''));
}

/** Statements with a grammar in which any function can be called are also parsed. */
function allParse(sql: string): boolean {
  const blanked = sql.replace(DIALECTS[0] ?? '', (skipped) =>
    (/^[-/]/.test(skipped) ? ' ' : '0').repeat(skipped.length),
  );
  return [...blanked.replace(/\\[Gg]/g, '; ').matchAll(/[^;]+/g)].every(({ 0: bare, index }) => {
    const [opening = ''] =
      /^\s*(?:explain\s+(?:\([\w\s,]*\)|(?:(?:analyze|verbose|extended|query plan|format\s?=\s?\w+)\s+)*))?\s*/i.exec(
        bare,
      ) ?? [];
    const rest = bare.slice(opening.length);
    // A plan runs nothing, and the rest have no place for a function but inside brackets.
    if (/^(?:insert|update|delete|pragma|match|optional|unwind|return)\b/i.test(rest)) return true;
    if (!/^(?:select|with|values)\b/i.test(rest) && !rest.includes('(')) return true;
    const statement = sql.slice(index + opening.length, index + bare.length);
    return parsesAsRead(statement.replace(/^from\b/i, 'select * from'));
  });
}

function sqlReads(text: string): boolean {
  // MySQL runs what stands in `/*! */`, and only some servers nest comments.
  if (/\/\*M?!/.test(text) || text.split('*/').some((part) => part.split('/*').length > 2 && !/['"]/.test(part)))
    return false;
  const sql = text
    .replace(COPY_OUT, (_, query, table) => query ?? `select * from ${table}`)
    .split('\n')
    .filter((line) => !META.test(line.trim()) || line.split('"').length % 2 === 0)
    .join('\n');
  return (
    DIALECTS.every((dialect) =>
      sql
        .replace(dialect, (skipped) =>
          /^[-/#]/.test(skipped)
            ? ' '
            : /^"\w+"$/.test(skipped)
              ? skipped.replaceAll('"', '').replace(words(WRITING), 'name')
              : ' 0 ',
        )
        .replace(/\\[Gg]/g, ';')
        .split(';')
        .every((statement) => statementReads(statement.replace(/\s+/g, ' ').trim())),
    ) && allParse(sql)
  );
}

function mongoReads(text: string): boolean {
  if (/\$(?:out|merge|function|where|accumulator)\b|`|\\[ux]|\/[/*]/.test(text)) return false;
  const code = text.replace(/'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?/g, '0');
  const reads = words(MONGO_READS, '');
  return (
    !code.includes('=') &&
    code
      .split('(')
      .slice(0, -1)
      .every((before) => reads.test(/\w*$/.exec(before.trimEnd().slice(-40))?.[0] ?? ''))
  );
}

function graphReads(text: string): boolean {
  const code = text.replace(/"""[\s\S]*?(?:(?<!\\)"""|$)|"(?:[^"\\\n]|\\.)*"?|#[^\r\n]*/g, ' ');
  let depth = 0;
  let opensDefinition = true;
  for (const [token] of code.matchAll(/[{}()]|\w+|[;:]/g)) {
    if (token === ';' || (depth === 0 && token === ':')) return false;
    if (opensDefinition && !/^(?:query|fragment|\{)$/.test(token)) return false;
    if (token === '{' || token === '(') depth++;
    if (token === '}' || token === ')') depth--;
    opensDefinition = depth === 0 && token === '}';
  }
  // A JSON object has quoted keys, and may be a command.
  return (
    opensDefinition &&
    !/^\{\s*(?:["']|(?:insert|update|delete|drop\w*|create\w*|findAndModify|aggregate)\s*:)/.test(text)
  );
}

/** Whether a SQL, Cypher, Redis, MongoDB or GraphQL query only reads, as far as its text shows. */
export function isReadOnlyQuery(text: string): boolean {
  const query = text.trim().replaceAll('\r\n', '\n');
  if (query === '' || query.length > MAX_LENGTH || /[^\P{Cc}\t\n]/u.test(query)) return false;
  if (/^(?:(?:printjson|print|JSON\.stringify)\()?db\./.test(query)) return mongoReads(query);
  if (/^(?:#[^\n]*\n\s*)*(?:\{|query\b|fragment\b)/.test(query)) return graphReads(query);
  const isRedis = (line: string): boolean => REDIS.test(line.trim()) && !/^select \d+ /i.test(line.trim());
  if (query.split('\n').every(isRedis)) return true;
  // Redis takes each line as a command, and its SELECT chooses a database.
  return !/^select \d+\n/i.test(query) && sqlReads(query);
}
