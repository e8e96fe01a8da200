import type { Clue } from '../clue.js';
import { SECRET as SECRET_MARK, UNKNOWN } from '../unknown.js';
import { cluesOfLibrary } from './libraries.js';
import {
  type Call,
  ENVIRONMENT,
  environmentVariable,
  formatted,
  HIDDEN,
  holdsOf,
  isEnvironment,
  isKnown,
  joined,
  known,
  memberOf,
  named,
  SECRET,
  unknown,
  type Value,
} from './value.js';

const MAX_WORDS = 1000;
const PAIRS = '<variables>';
const READ =
  /^(?:readFile(?:Sync)?|readTextFile(?:Sync)?|createReadStream|ReadFile|file_get_contents|readfile|read_file|read_to_string|read_csv|load_dotenv|dotenv_values|slurp)$|^(?:Bun\.file|(?:File|IO)\.(?:read|readlines|binread|foreach)|os\.Open|file)$/;
const WRITE =
  /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|WriteFile|OpenFile|file_put_contents|write_file|(?:unlink|chmod|truncate)Sync|unlink)$|^(?:(?:Bun|File|IO|fs)\.write|File\.delete|os\.(?:Create|[rR]emove|[cC]hmod)|fs\.chmod)$/;
const COPY =
  /^(?:copyFile(?:Sync)?|cpSync|renameSync|symlinkSync|copyfile|copytree|copy2)$|^(?:shutil|os|fs|File|FileUtils)\.(?:copy|cp|cp_r|move|mv|[rR]ename|replace|[sS]ymlink)$|^(?:copy|rename)$/;
const DELETE = /^(?:rmtree|RemoveAll|rm_rf?|remove_tree|remove_dir_all|rimraf(?:Sync)?|removeSync)$/;
const RUN =
  /^(?:system|popen|Popen|shell_exec|passthru|proc_open|exec(?:File)?Sync|execFile|spawn(?:Sync)?|execa(?:Sync|Command)?|check_(?:output|call)|get(?:status)?output|create_subprocess_\w+|capture[23]e?|popen3)$|^(?:subprocess\.(?:run|call)|(?:child_process|cp)\.exec|exec\.Command(?:Context)?|os\.exec[lv]p?|Deno\.Command|Command\.new|os\.(?:spawn[lv]p?e?|exec[lv]p?e|posix_spawnp?|StartProcess)|syscall\.Exec|shelljs\.exec)$|^pcntl_exec$/;
const EVALUATE = /^(?:pickle|marshal)\.loads$/;
/** A member of one of these whose name is not shown could be any of its functions. */
const POWERFUL = /^(?:os|subprocess|child_process|fs|shutil|https?|net|socket|requests|process)\.\p{Cc}|^\p{Cc}/u;
const INPUT = /^(?:input|open|read|readlines?|read_text|read_bytes|ReadAll|fgets|stream_get_contents)$/;
/** These take a credential to log in with, and what they give back does not show it. */
const LOGS_IN =
  /^(?:[A-Z](?!\w*(?:Error|Exception)$|tring$|RL|print|ncode|arshal)\w*|connect\w*|create_?(?:[eE]ngine|[cC]lient|[pP]ool|[cC]onnection)|from_url|postgres|neon|drizzle|client|sign)$/;
const DECODE =
  /^(?:\w*b(?:16|32|64|85)decode|atob|base64_decode|decode_base64|decode64|fromhex|unhexlify|decompress|gzinflate|fromCharCode|DecodeString|codecs\.decode)$/;
const PRINT =
  /^(?:p?print\w*|puts|pp?|say|echo|var_dump|Print\w*|console\.\w+|std(?:out|err)\.write|eprintln|print_r|Fprint\w*|(?:log|logging|logger)\.\w+|sys\.exit|t\.Logf?)$/;
const PATH_JOIN = /^(?:(?:path|posix|filepath|File)\.(?:[jJ]oin|resolve)|(?:Pure|Posix)?Path|join|resolve|catfile)$/;
const SAME_TEXT =
  /^(?:expanduser|expand_path|abspath|realpath|normalize|absolute|resolve|str|String|URL|URI|URI\.parse|strip|trim|toString|encode|as_posix)$/;
const HOME = /^(?:homedir|UserHomeDir|home_dir|(?:Path|Dir)\.home)$/;
const ONE_VARIABLE = /^(?:[gG]etenv|LookupEnv|env\.var|(?:environ|env|ENV)\.(?:get|fetch|pop|setdefault))$/;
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
  const [first, second] = isKnown(receiver) ? [receiver, ...args] : args;
  if (first?.text.includes('://')) return [];
  const mode = (option(args, /^mode$/) ?? second)?.text ?? '';
  return about(/^(?:[bt]?[wax][bt+]{0,2}|r[bt]?\+b?)(?::\w+)?$/.test(mode) ? 'write' : 'read', first);
}

function started(args: readonly Value[], isTest: boolean): Clue[] {
  const given = args.filter((arg) => isPositional(arg) || /^(?:args|cmd)$/.test(arg.key ?? ''));
  const isOptions = ({ items }: Value): boolean =>
    items?.some(
      (item) =>
        !isPositional(item) || (/^\.(?:cwd|env)$/.test(item.key ?? '') && items.length < 3 && item === items[0]),
    ) ?? false;
  const parts = given.filter((arg) => !isOptions(arg) && !arg.run && arg.key !== '.ctx');
  if (parts.reduce((count, { items }) => count + (items?.length ?? 1), 0) > MAX_WORDS) return [{ kind: 'unresolved' }];
  const words = parts.flatMap((arg) => arg.items ?? arg);
  const [program] = words;
  if (program && program.holds & HIDDEN) return [{ kind: 'unresolved' }];
  if (!program) return [];
  if (program.text.startsWith(UNKNOWN) && !/^\p{Cc}+\/\S*\w(?:\s|$)/u.test(program.text))
    return isTest ? [] : [{ kind: 'unresolved' }];
  const runsHidden = words.some(
    (word, at) => word.holds & HIDDEN && /^(?:-l?c|-e|--eval)$/.test(words[at - 1]?.text ?? ''),
  );
  if (runsHidden) return [{ kind: 'unresolved' }];
  // A test that moves git to a folder of its own making works on a throwaway repository.
  const folder = option(args, /^cwd$/);
  if (
    isTest &&
    folder?.text.startsWith(UNKNOWN) &&
    /^git(?: [^;&|$`\n]*)?$/.test(program.text) &&
    !words.some(({ text }) => /:\/\/|@\S+:/.test(text))
  )
    return [];
  if (!parts[0]?.items && (words.length === 1 || /\s/.test(program.text)))
    return about('shell', program.holds & SECRET ? known(program.text.replaceAll(UNKNOWN, SECRET_MARK)) : program);
  return [{ kind: 'command', words: words.map(({ text, holds }) => (holds & SECRET ? text + SECRET_MARK : text)) }];
}

/** What a call does to files, processes and databases. */
export function cluesOfCall(call: Call, isTest: boolean): Clue[] {
  const { path, receiver, args } = call;
  const [first, second] = args;
  const is = (pattern: RegExp): boolean => isCalled(call, pattern);
  if (is(PRINT)) return holdsOf(args) & (ENVIRONMENT | SECRET) ? [{ kind: 'environment' }] : [];
  if (POWERFUL.test(path)) return [{ kind: 'unresolved' }];
  if (EVALUATE.test(path) && holdsOf(args) & HIDDEN) return [{ kind: 'unresolved' }];
  if (is(QUERY) && first && SQL.test(first.text)) return [{ kind: 'sql', value: first.text }];
  // These templates quote what is filled into them, so it stays an argument.
  if (/^(?:(?:zx|execa|bun|Bun)\.)?\$$/.test(path) && first && /^\s*\w/.test(first.text) && !(first.holds & SECRET))
    return about('shell', known(first.text.replaceAll(UNKNOWN, '$VALUE""')));
  if (is(RUN) || /^(?:exec|(?:(?:zx|execa|bun|Bun)\.)?\$)$/.test(path)) return started(args, isTest);
  if (/Command\.new(?:\.\w+)*\.args?$/.test(path)) return started([resultOf(call)], isTest);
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
  // Tests give such libraries stand-ins and throwaway repositories.
  return isTest ? [] : cluesOfLibrary(call);
}

/** What a call gives back, as far as that can be told without running it. */
export function resultOf(call: Call): Value {
  const { path, receiver, args } = call;
  const [first] = args;
  const is = (pattern: RegExp): boolean => isCalled(call, pattern);
  const holds = holdsOf([receiver, ...args]);
  if (/^(?:getattr|Reflect\.get)$/.test(path) && first && args[1])
    return memberOf(first, args[1].text, !first.origin?.includes('env'));
  if (first && isEnvironment(first) && /^(?:sorted|list|set|tuple|iter|\.join|Object\.getOwnPropertyNames)$/.test(path))
    return unknown(holdsOf([receiver, ...args.slice(1)]));
  if (/^(?:sorted|list)$/.test(path) && first?.origin === PAIRS && args.length === 1) return first;
  if ((is(/^items$/) && isEnvironment(receiver)) || (path === 'Object.entries' && first && isEnvironment(first)))
    return { ...unknown(holds), origin: PAIRS, items: [{ ...unknown(holds), items: [unknown(), unknown(holds)] }] };
  if (/^httptest\.New(?:TLS|Unstarted)?Server$/.test(path))
    return { ...unknown(), origin: path, items: [{ ...known('http://127.0.0.1:1'), key: 'URL' }] };
  if (is(/^(?:promisify|partial)$/) && first && args.length === 1) return first;
  if (is(/^Command\.new$/) && first) return { ...unknown(holds), origin: path, items: [first] };
  if (/Command\.new(?:\.\w+)*\.args?$/.test(path) && first)
    return {
      ...unknown(holds),
      origin: path,
      items: [...(receiver.items ?? []), ...(first.items ?? [first])].slice(0, MAX_WORDS + 1),
    };
  if (is(/^(?:shutil\.which|shlex\.quote|compile)$/) && first) return { text: first.text, holds };
  if (is(/^split$/) && /^ ?$/.test(path === 'shlex.split' ? '' : (first?.text ?? ''))) {
    const { text } = path === 'shlex.split' ? (first ?? receiver) : receiver;
    if (!/["'\\]/.test(text))
      return {
        ...unknown(holds),
        items: text
          .trim()
          .split(/\s+/, MAX_WORDS + 1)
          .map((word) => ({ text: word, holds })),
      };
    return { text, holds };
  }
  if (is(READ) || is(INPUT)) return { ...unknown(holds | HIDDEN), origin: path };
  if (is(/^dotenv\.(?:config|configDotenv)$|^@dotenvx\/dotenvx\.config$/))
    return {
      ...unknown(ENVIRONMENT),
      items: [
        { ...named('process.env'), key: 'parsed' },
        { ...unknown(), key: 'error' },
      ],
    };
  if (is(HOME)) return { text: '~', holds: 0 };
  if (is(ONE_VARIABLE) && first) {
    const variable = environmentVariable(first.text);
    return isKnown(variable) ? variable : { text: args[1]?.text ?? UNKNOWN, holds: variable.holds };
  }
  if (is(/^(?:Environ|getenv|env\.vars)$/)) return unknown(ENVIRONMENT);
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
  if (is(RUN)) return unknown(HIDDEN);
  if (is(/^(?:len|keys|has|includes|key|hasOwn|bool|Boolean|starts[wW]ith|ends[wW]ith|isset|empty)$/)) return unknown();
  if (is(LOGS_IN)) return { ...unknown(holds & HIDDEN), origin: path };
  const isHandedOn = args.some((arg) => option([arg], /^env$/));
  return { ...unknown(isHandedOn ? holds & ~ENVIRONMENT : holds), origin: path };
}
