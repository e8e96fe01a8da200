import { posix } from 'node:path';
import { derivedFrom, isKnown, SOME_FILE, UNKNOWN } from '../unknown.js';
import { readFile } from './files.js';
import { type Invocation, sortArguments } from './invocation.js';
import { applyRoles } from './roles.js';

// Programs that make a command out of text.

const XARGS_VALUE = /^(?:-[InLPsEdaJRS]|--(?:max-[acp]|d|a|p(?=roc))[a-z-]*)$/;
const XARGS_LONG = { '--d': 'd', '--a': 'a', '--nu': '0', '--r': 'i', '--max-a': 'n', '--max-l': 'l' };

/** Removing or emptying each file that a search finds loses as much as a recursive delete does. */
export function onEach(command: readonly string[], item: string): string[] {
  const [program = '', ...rest] = command;
  return /^(?:rm|unlink|shred|truncate)$/.test(posix.basename(program)) && item.includes(SOME_FILE)
    ? [program, '--recursive', ...rest]
    : [...command];
}

/** Splits at blanks outside quotes. */
function wordsIn(text: string): string[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|\\.|\S)+/gs) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'|\\(.)/gs, '$1$2$3'),
  );
}

/** xargs's options by their letters, and where its command starts. */
function xargsOptions(args: readonly string[]): [Map<string, string>, number] {
  const options = new Map<string, string>();
  let index = 0;
  for (; args[index]?.startsWith('-'); index++) {
    const word = args[index] ?? '';
    if (word === '--') return [options, index + 1];
    if (/^-[0rtxpo]*0/.test(word)) options.set('0', '');
    const option = word.replace(/^-[0rtxpo]+(?=[A-Za-z])/, '-');
    const value = XARGS_VALUE.test(option) ? args[++index] : option.replace(/^(?:-\w|--[\w-]+=?)/, '');
    const long = Object.entries(XARGS_LONG).find(([start]) => option.startsWith(start));
    options.set(long?.[1] ?? option.charAt(1), value ?? '');
  }
  return [options, index];
}

export function xargs({ shell, input, via }: Invocation, args: readonly string[]): string {
  const [options, start] = xargsOptions(args);
  const file = options.get('a');
  const text = file === undefined ? (input?.text ?? UNKNOWN) : readFile(shell, file, via)();
  const replaced = options.get('I') ?? options.get('i') ?? options.get('J');
  const placeholder = replaced === '' ? '{}' : replaced;
  // A list of found files is kept as lines, whatever really parts them.
  const nul = text.includes('\0') || isKnown(text) ? '\0' : '\n';
  const delimiter =
    options.has('0') || options.get('d') === '\\0'
      ? nul
      : options.get('d')?.replace(/^\\t$/, '\t').replace(/^\\.+/, '\n');
  const lines = text
    .replace(/\n$/, '')
    .split(delimiter || '\n')
    .filter(Boolean);
  const rows = lines.map((line) => (delimiter ? [line] : placeholder ? [wordsIn(line).join(' ')] : wordsIn(line)));
  const items = rows.length > 0 ? rows.flat() : [derivedFrom(text)];
  const command = onEach(start < args.length ? args.slice(start) : ['echo'], text);
  const run = (words: string[]): string => shell.analysis.run.words(shell.child(), words);
  if (placeholder)
    return items.map((item) => run(command.map((word) => word.replaceAll(placeholder, () => item)))).join('');
  const byLine = options.get('L') ?? options.get('l');
  const groups = byLine === undefined || rows.length === 0 ? items.map((item) => [item]) : rows;
  const size = Math.max(1, Number(byLine ?? options.get('n') ?? items.length) || 1);
  let printed = '';
  for (let at = 0; at < groups.length; at += size) printed += run([...command, ...groups.slice(at, at + size).flat()]);
  return printed;
}

/** `env -S` splits its value into more of env's own arguments. */
export function env(invocation: Invocation, args: readonly string[]): string {
  if (/^--(?:help|version)$/.test(args[0] ?? '')) return UNKNOWN;
  sortArguments(invocation, args);
  const split = invocation.given.find(({ role }) => role === 'shell-words');
  if (!split) return applyRoles(invocation);
  const { shell, input } = invocation;
  for (const folder of invocation.valuesOf('cwd')) shell.folders = shell.locate(folder).map(({ real }) => real);
  if (/\$|\\[^_]/.test(split.value)) applyRoles(invocation);
  if (!isKnown(split.value) || /\\[^_]/.test(split.value)) shell.add({ kind: 'unresolved', via: 'env' });
  const words = wordsIn(split.value.replaceAll('\\_', ' ').replace(/(?:^|\s)#.*/s, ''));
  return shell.analysis.run.words(shell, ['env', ...words, ...split.rest], input);
}

/** GNU parallel puts each input into its command line, quoted. With no command, each input is one. */
export function parallel(invocation: Invocation, args: readonly string[]): string {
  const { shell, input, via } = invocation;
  const end = args.findIndex((arg) => /^::::?\+?$/.test(arg));
  sortArguments(invocation, end < 0 ? args : args.slice(0, end));
  const at = invocation.given.findIndex(({ role }) => role === 'shell-words');
  const [template] = at < 0 ? [] : invocation.given.splice(at, 1);
  applyRoles(invocation);
  const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);
  const sources = invocation.valuesOf('read').map((path) => linesOf(readFile(shell, path, via)()));
  let areFiles = false;
  for (const arg of end < 0 ? [] : args.slice(end)) {
    if (/^::::?\+?$/.test(arg)) {
      areFiles = arg.startsWith('::::');
      sources.push([]);
    } else sources.at(-1)?.push(...(areFiles ? linesOf(readFile(shell, arg, via)()) : [arg]));
  }
  if (sources.length === 0) sources.push(linesOf(input?.text ?? UNKNOWN));
  if (!template && input?.isPiped && end < 0) shell.add({ kind: 'pipe-to-shell', via });
  const line = template ? [template.value, ...template.rest].join(' ') : '';
  if (line.includes('{=')) shell.add({ kind: 'unresolved', via });
  const filled = line.replace(/\{(\d?)([./#%]{0,2})\}/g, (_, place, change) =>
    change ? `"\${${place || 1}%.*}"` : `"$${place || '@'}"`,
  );
  let jobs: string[][] = [[]];
  for (const source of sources) {
    shell.analysis.spend(jobs.length * source.length * 200);
    jobs = jobs.flatMap((job) => (source.length > 0 ? source : [UNKNOWN]).map((item) => [...job, item]));
  }
  return jobs
    .map((job) => {
      const inner = Object.assign(shell.child(), { parameters: job });
      return shell.analysis.run.script(inner, template ? (filled === line ? `${line} "$@"` : filled) : job.join(' '));
    })
    .join('');
}
