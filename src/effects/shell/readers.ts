import { effectsOfRemoval } from '../file-effects.js';
import type { Program } from '../programs.js';
import { derivedFrom, isArbitrary, isKnown, SOME_FILE, UNKNOWN } from '../unknown.js';
import { writeFile } from './files.js';
import type { Invocation } from './invocation.js';
import { applyRoles } from './roles.js';

const OPEN_TO_AGENTS = ['status', 'explain', 'scan', 'verify', 'doctor', 'help'];
const XARGS_VALUE = /^(?:-[InLPsEdaJRS]|--(?:max-args|max-procs|max-lines|max-chars|delimiter|arg-file|eof))$/;

function devops(invocation: Invocation, args: readonly string[]): string {
  const [command = 'help', ...rest] = args;
  const asksForHelp = /^(?:--help|-h|--version|-V)$/.test(args.at(-1) ?? '') && args.length <= 2 && args.every(isKnown);
  invocation.doing = OPEN_TO_AGENTS.includes(command) || asksForHelp ? 'nothing' : 'tamper';
  if (command === 'scan' || command === 'verify') {
    for (const value of rest.filter((arg) => !arg.startsWith('-')))
      invocation.given.push({ role: 'read', value, rest: [], isOption: false });
  }
  return applyRoles(invocation);
}

/** What a search below `start` stands for: its `-name`, where that says more than "some file". */
function found(start: string, args: readonly string[]): string[] {
  const names = args.filter(
    (_, index) =>
      /^-i?name$/.test(args[index - 1] ?? '') &&
      !/^(?:!|-not)$/.test(args[index - 2] ?? '') &&
      args[index + 1] !== '-prune',
  );
  const folder = start.replace(/\/$/, '');
  return names.length > 0
    ? names.map((name) => `${folder}/${name.replaceAll('*', SOME_FILE)}`)
    : [`${folder}/${SOME_FILE}`];
}

function find(invocation: Invocation, args: readonly string[]): string {
  const { shell, via } = invocation;
  const words = args.filter((arg) => !/^-[HLPEx]$/.test(arg));
  const end = words.findIndex((arg) => /^[-(!]/.test(arg));
  const named = end < 0 ? words : words.slice(0, end);
  const starts = named.length > 0 ? named : ['.'];
  const paths = starts.flatMap((start) => found(start, words));
  for (const start of starts)
    shell.add(...shell.locate(start).map(({ real }) => ({ kind: 'read' as const, via, target: real })));
  let printed = '';
  for (let index = named.length; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '-delete') {
      for (const at of paths.flatMap((path) => shell.locate(path)))
        shell.add(...effectsOfRemoval(shell.world, at, via, 'delete-deep'));
    } else if (/^-f(?:print[0f]?|ls)$/.test(word)) {
      writeFile(shell, words[++index] ?? '', via);
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const stop = words.findIndex((arg, at) => at > index && (arg === ';' || (arg === '+' && words[at - 1] === '{}')));
      const command = words.slice(index + 1, stop < 0 ? undefined : stop);
      for (const path of paths)
        printed += shell.analysis.run.words(
          shell.child(),
          command.map((arg) => arg.replaceAll('{}', () => path)),
        );
      index += command.length + 1;
    } else if (isArbitrary(word) && !words[index - 1]?.startsWith('-')) {
      shell.add({ kind: 'exec', via });
    }
  }
  return printed || `${paths.join('\n')}\n`;
}

function xargs(invocation: Invocation, args: readonly string[]): string {
  const { shell, input } = invocation;
  let placeholder: string | undefined;
  let text = input?.text ?? UNKNOWN;
  let index = 0;
  for (; args[index]?.startsWith('-'); index++) {
    const word = args[index] ?? '';
    const value = XARGS_VALUE.test(word.replace(/^-[0rtx]+(?=[A-Za-z]$)/, '-'))
      ? args[++index]
      : word.replace(/^(?:-[0rtx]*\w|--[\w-]+=?)/, '');
    if (/^-[0rtx]*[IiJ]|^--replace/.test(word)) placeholder = value || '{}';
    if (/^-a|^--arg-file/.test(word)) text = UNKNOWN;
  }
  const command = index < args.length ? args.slice(index) : ['echo'];
  const items = text.split(placeholder ? '\n' : /\s+/).filter(Boolean);
  const given = items.length === 0 ? [derivedFrom(text)] : items;
  const run = (words: string[]): string => shell.analysis.run.words(shell.child(), words);
  if (!placeholder) return run([...command, ...given]);
  return given.map((item) => run(command.map((word) => word.replaceAll(placeholder, () => item)))).join('');
}

/** Grammars that a row cannot express. */
export const READERS: Record<
  NonNullable<Program['reader']>,
  (invocation: Invocation, args: readonly string[]) => string
> = { devops, find, xargs };
