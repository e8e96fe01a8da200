import { isObject, type JsonObject } from '../text/json.js';

/** A string anywhere in a tool's input, with the name that it stands under. */
export interface Loose {
  key: string;
  text: string;
  /** It stands where a message or a search does, so what it mentions is not acted on. */
  isProse: boolean;
}

const MAX_PATH = 4096;
const PROSE =
  /(?:^|_)(?:body|text|contents?|message|description|title|summary|comment|notes?|prompt|thought|reason|subject|markdown|html|observations|pattern|query|q|question|str|string|code)$/;
const COMMAND_KEY = /(?:^|_)(?:commands?|cmd|cmdline|shell|bash|argv|exec|run|entrypoint)(?:_|$)/;
const QUERY_KEY = /(?:^|_)(?:sql|statements?|stmt|cypher|ddl|dml)(?:_|$)/;
const DATABASE_TOOL =
  /sql|cypher|(?<!san|fee)db|database|postgres|supabase|snowflake|bigquery|clickhouse|redis|mongo|neo4j/i;
const OPENS_STATEMENT =
  /^(?:select|with|insert|update|delete|drop|alter|create|truncate|grant|merge|mutation|match)\b/i;
/** More than a first word, which a sentence could share. */
const STATEMENT =
  /^(?:(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s|update\s+(?:\S+\s+){1,3}set\s|delete\s+from\s|(?:drop|alter|create)\s+(?:\w+\s+){0,3}(?:table|database|schema|index|view|user|role|function|trigger|extension|system)\b|truncate\s+(?:table\s|\S+$)|(?:grant|revoke)\s.{1,200}\s(?:to|from)\s|(?:call|select)\s+[\w.]+\s*\(|select\s.{1,2000}\sinto\s|with\s+(?:recursive\s+)?\w+\s+as\s*\(|copy\s.{1,200}\s(?:to|from)\s+(?:program|')|do\s+\$|explain\s+\(?analyze\b|mutation\s*\w*\s*[({])/is;
const FORGE_SERVER = /^(?:mcp__)?[\w-]{0,40}?(?:github|gitlab|gitea|forgejo|bitbucket|azure.?devops|sourcegraph)/i;

/** The members of a mapping may be named by what they are for, so names count as strings too. */
export function looseArguments(input: JsonObject): Loose[] {
  const found: Loose[] = [];
  const waiting: [string, unknown][] = [['', input]];
  for (const [key, value] of waiting) {
    if (typeof value === 'string') found.push({ key, text: value, isProse: PROSE.test(key) });
    else if (Array.isArray(value)) {
      for (const item of value) waiting.push([key, item]);
    } else if (isObject(value)) {
      for (const [name, item] of Object.entries(value)) {
        if (name.includes('/')) waiting.push(['', name]);
        waiting.push([name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase(), item]);
      }
    }
  }
  return found;
}

/** The local path that a whole value could be. */
export function pathIn({ text, isProse }: Loose): string | undefined {
  const value = text.trim().replace(/^\$\{?HOME\}?(?=\/)/, '~');
  if (value.length > MAX_PATH || value.includes('\n')) return undefined;
  if (/^file:/i.test(value))
    return URL.parse(value)?.pathname.replace(/(?:%[\da-f]{2})+/gi, (run) =>
      Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
    );
  if (isProse) return /^~?\/\S+$/.test(value) ? value : undefined;
  return /^[~./]|^[^\s:]*[/.]/.test(value) ? value : undefined;
}

/** A forge's tools name the files of a repository on its server. An argument cannot make a tool one of them. */
export function isRemotePath(toolName: string, path: string): boolean {
  const server = toolName.replace(/^(mcp__.+?)__.*/, '$1');
  return FORGE_SERVER.test(server) && !/^[/~]|\.\./.test(path) && !/download|upload|clone|local/i.test(toolName);
}

export const isCommand = ({ key }: Loose): boolean => COMMAND_KEY.test(key);

/** Command lines that are given as a list of words, or as a program beside its arguments. */
export function wordListsIn(input: JsonObject): string[][] {
  const lists: string[][] = [];
  const waiting: unknown[] = [input];
  for (const value of waiting) {
    if (typeof value !== 'object' || value === null) continue;
    const members: unknown[] = Object.values(value);
    const program =
      isObject(value) && (value.command ?? value.cmd ?? value.program ?? value.executable ?? value.binary);
    for (const member of members) {
      waiting.push(member);
      if (Array.isArray(member) && member.length > 0 && member.every((word) => typeof word === 'string'))
        lists.push(typeof program === 'string' ? [program, ...member] : member);
    }
  }
  return lists;
}

export function queriesIn(toolName: string, loose: readonly Loose[]): string[] {
  const isSearch = /search|docs|documentation/i.test(toolName.replace(/^mcp__.+?__/, ''));
  const isDatabase = DATABASE_TOOL.test(toolName) && !isSearch;
  const isQuery = ({ key, text, isProse }: Loose): boolean => {
    const isAsked = /(?:^|_)(?:query|queries|q)$/.test(key);
    if (QUERY_KEY.test(key) && !/_(?:id|name|type|timeout|dialect|mode)$/.test(key)) return true;
    if (isAsked && isDatabase && !/^\s*[{[]/.test(text)) return true;
    if (isAsked && !isSearch && /query/i.test(toolName) && OPENS_STATEMENT.test(text.trim())) return true;
    if (isSearch ? isProse : isProse && !isAsked && !isDatabase) return false;
    const statements = text.replace(/\/\*[\s\S]*?(?:\*\/|$)|(?:--|#)[^\n]*/g, ' ').split(';');
    return [...statements, ...text.split(';')].some((statement) => STATEMENT.test(statement.trim()));
  };
  return loose.filter((one) => one.text.trim() !== '' && isQuery(one)).map(({ text }) => text);
}
