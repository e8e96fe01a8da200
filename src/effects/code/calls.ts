import type { Clue } from '../clue.js';
import { UNKNOWN } from '../unknown.js';
import {
  type Call,
  ENVIRONMENT,
  environmentVariable,
  formatted,
  HIDDEN,
  holdsOf,
  isKnown,
  joined,
  unknown,
  type Value,
} from './value.js';

const MAX_WORDS = 1000;
const READ =
  /^(?:readFile(?:Sync)?|readTextFile(?:Sync)?|createReadStream|ReadFile|file_get_contents|readfile|read_file|read_to_string|read_csv|load_dotenv|dotenv_values|slurp)$|^(?:Bun\.file|(?:File|IO)\.(?:read|readlines|binread|foreach)|os\.Open|file)$/;
const WRITE =
  /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|WriteFile|OpenFile|file_put_contents|write_file|(?:unlink|chmod|truncate)Sync|unlink)$|^(?:(?:Bun|File|IO|fs)\.write|File\.delete|os\.(?:Create|[rR]emove|[cC]hmod)|fs\.chmod)$/;
const COPY =
  /^(?:copyFile(?:Sync)?|cpSync|renameSync|symlinkSync|copyfile|copytree|copy2)$|^(?:shutil|os|fs|File|FileUtils)\.(?:copy|cp|cp_r|move|mv|[rR]ename|replace|[sS]ymlink)$|^(?:copy|rename)$/;
const DELETE = /^(?:rmtree|RemoveAll|rm_rf?|remove_tree|remove_dir_all|rimraf(?:Sync)?|removeSync)$/;
const RUN =
  /^(?:system|popen|Popen|shell_exec|passthru|proc_open|exec(?:File)?Sync|execFile|spawn(?:Sync)?|execa(?:Sync|Command)?|check_(?:output|call)|get(?:status)?output|create_subprocess_\w+|capture[23]e?|popen3)$|^(?:subprocess\.(?:run|call)|(?:child_process|cp)\.exec|exec\.Command(?:Context)?|os\.exec[lv]p?|Deno\.Command)$/;
const EVALUATE = /^(?:eval|exec|Function|instance_eval|vm\.run\w+|(?:pickle|marshal)\.loads)$/;
const DECODE =
  /^(?:\w*b(?:16|32|64|85)decode|atob|base64_decode|decode_base64|decode64|fromhex|unhexlify|decompress|gzinflate|fromCharCode|DecodeString|codecs\.decode)$/;
const PRINT = /^(?:p?print\w*|puts|pp?|say|echo|var_dump|Print\w*|console\.\w+|std(?:out|err)\.write)$/;
const PATH_JOIN = /^(?:(?:path|posix|filepath|File)\.(?:[jJ]oin|resolve)|(?:Pure|Posix)?Path|join|resolve|catfile)$/;
const SAME_TEXT =
  /^(?:expanduser|expand_path|abspath|realpath|normalize|absolute|resolve|str|String|URL|URI|URI\.parse|strip|trim|toString|encode|as_posix)$/;
const HOME = /^(?:homedir|UserHomeDir|home_dir|(?:Path|Dir)\.home)$/;
const ONE_VARIABLE = /^(?:[gG]etenv|LookupEnv|(?:environ|env|ENV)\.(?:get|fetch|pop|setdefault))$/;
const QUERY = /^(?:execute|executemany|executescript|exec|query|Exec|Query|run|prepare)$/;
const SQL =
  /^\s*(?:insert\s+(?:or\s+\w+\s+)?into|update\s+\S+\s+set|delete\s+from|(?:drop|alter|create)\s+(?:table|database|schema|index|user|role)|truncate|grant)\s/i;

/** Tests the last name in a call's path, and the last two. */
export function isCalled({ path }: Call, pattern: RegExp): boolean {
  const dot = path.lastIndexOf('.');
  return (
    pattern.test(path.slice(dot + 1)) || (dot >= 0 && pattern.test(path.slice(path.lastIndexOf('.', dot - 1) + 1)))
  );
}

/** The member with this key, among the arguments or in an options object. */
export function option(args: readonly Value[], key: RegExp): Value | undefined {
  return args
    .flatMap((arg) => [arg, ...(arg.items?.slice(0, 100) ?? [])])
    .find((item) => key.test(item.key?.replace(/^\./, '') ?? ''));
}

const isPositional = ({ key }: Value): boolean => key === undefined || key.startsWith('.');
const about = (kind: 'read' | 'write' | 'delete' | 'shell', value: Value | undefined): Clue[] =>
  value && isKnown(value) ? [{ kind, value: value.text }] : [];

function opened({ receiver, args }: Call): Clue[] {
  const [first, second, third] = isKnown(receiver) ? [receiver, ...args] : args;
  // Perl names a handle first, and puts the mode before the path.
  const [, sign, rest = ''] = /^(\+?[<>]{1,2}|-\||\|-?)\s*([\s\S]*)/.exec(second?.text ?? '') ?? [];
  if (sign)
    return about(sign.includes('|') ? 'shell' : sign === '<' ? 'read' : 'write', third ?? { text: rest, holds: 0 });
  if (first?.text.includes('://')) return [];
  const mode = (option(args, /^mode$/) ?? second)?.text ?? '';
  return about(/^(?:[bt]?[wax][bt+]{0,2}|r[bt]?\+b?)(?::\w+)?$/.test(mode) ? 'write' : 'read', first);
}

function started(args: readonly Value[]): Clue[] {
  const given = args.filter((arg) => isPositional(arg) || /^(?:args|cmd)$/.test(arg.key ?? ''));
  const isOptions = ({ items }: Value): boolean => items?.some((item) => !isPositional(item)) ?? false;
  const parts = given.filter((arg) => !isOptions(arg) && arg.key !== '.ctx');
  if (parts.reduce((count, { items }) => count + (items?.length ?? 1), 0) > MAX_WORDS) return [{ kind: 'unresolved' }];
  const words = parts.flatMap((arg) => arg.items ?? arg);
  const [program] = words;
  if (program && program.holds & HIDDEN) return [{ kind: 'unresolved' }];
  if (!program || program.text.startsWith(UNKNOWN)) return [];
  if (!parts[0]?.items && (words.length === 1 || /\s/.test(program.text))) return about('shell', program);
  return [{ kind: 'command', words: words.map(({ text }) => text) }];
}

/** What a call does to files, processes and databases. */
export function cluesOfCall(call: Call): Clue[] {
  const { path, receiver, args } = call;
  const [first, second] = args;
  const is = (pattern: RegExp): boolean => isCalled(call, pattern);
  if (is(PRINT)) return holdsOf(args) & ENVIRONMENT ? [{ kind: 'environment' }] : [];
  if (EVALUATE.test(path) && holdsOf(args) & HIDDEN) return [{ kind: 'unresolved' }];
  if (is(QUERY) && first && SQL.test(first.text)) return [{ kind: 'sql', value: first.text }];
  if (is(RUN) || path === 'exec') return started(args);
  if (is(/^(?:open|openSync|fopen|File\.new)$/)) return opened(call);
  if (is(/^read_(?:text|bytes)$/)) return about('read', receiver);
  if (is(/^(?:write_(?:text|bytes)|touch|unlink|symlink_to|chmod)$/) && isKnown(receiver))
    return about('write', receiver);
  if (is(READ)) return first?.text.includes('://') ? [] : about('read', first);
  if (is(WRITE)) return about('write', first);
  if (is(COPY)) return [...about('read', first), ...about('write', second)];
  if (is(DELETE)) return about('delete', first);
  if (is(/^(?:rm|rmdir)(?:Sync)?$|^Deno\.remove$/))
    return about(option(args, /^recursive$/) ? 'delete' : 'write', first);
  return [];
}

/** What a call gives back, as far as that can be told without running it. */
export function resultOf(call: Call): Value {
  const { path, receiver, args } = call;
  const [first] = args;
  const is = (pattern: RegExp): boolean => isCalled(call, pattern);
  const holds = holdsOf([receiver, ...args]);
  if (is(HOME)) return { text: '~', holds: 0 };
  if (is(ONE_VARIABLE) && first) {
    const variable = environmentVariable(first.text);
    return isKnown(variable) ? variable : { text: args[1]?.text ?? UNKNOWN, holds: variable.holds };
  }
  if (is(/^(?:Environ|getenv|env\.vars)$/)) return unknown(ENVIRONMENT);
  if (/^(?:require|import|__import__|importlib\.import_module)$/.test(path) && first)
    return { ...unknown(), origin: first.text.replace(/^node:|\/promises$/g, '').slice(0, 100) };
  if (is(DECODE) || (is(/^Buffer\.from$/) && /^(?:base64|hex)/.test(args[1]?.text ?? '')))
    return unknown(holds | HIDDEN);
  if (is(/^join$/) && first?.items && receiver.text !== UNKNOWN)
    return joined(first.items.slice(0, 200), receiver.text.slice(0, 40));
  if (is(/^join$/) && receiver.items) return joined(receiver.items.slice(0, 200), first?.text.slice(0, 40) ?? ',');
  if (is(/^joinpath$/)) return joined([receiver, ...args], '/');
  if (is(PATH_JOIN) && first) return joined(args, '/');
  if (is(SAME_TEXT)) return { text: (isKnown(receiver) ? receiver : (first ?? receiver)).text, holds };
  if (is(/^format$/) && isKnown(receiver)) return formatted(receiver, args);
  if (is(/^[sS]printf$/) && first) return formatted(first, args.slice(1));
  // A child's output is not the environment that it was given, and a count or a list of names shows no value.
  if (is(RUN) || is(/^(?:len|keys|has|includes|key|hasOwn|bool|Boolean)$/)) return unknown();
  const isHandedOn = args.some((arg) => option([arg], /^env$/));
  return { ...unknown(isHandedOn ? holds & ~ENVIRONMENT : holds), origin: path };
}
