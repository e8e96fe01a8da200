import { posix } from 'node:path';
import { matchesName } from '../../text/glob.js';
import { effectsOfRemoval } from '../file-effects.js';
import { OPEN_TO_AGENTS } from '../own-commands.js';
import type { Program } from '../programs.js';
import { isArbitrary, isKnown, SOME_FILE } from '../unknown.js';
import type { Shell } from './analysis.js';
import { writeFile } from './files.js';
import type { Invocation } from './invocation.js';
import { applyRoles } from './roles.js';
import { env, onEach, parallel, xargs } from './runners.js';

const PROTECTED = [
  '.env',
  '.env.local',
  '.workflow/state/session-key',
  '.claude/settings.json',
  '.claude/settings.local.json',
];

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

/** Whether the pattern at this place selects files, rather than leaving them out. */
function isWanted(args: readonly string[], at: number): boolean {
  // `-prune -o` skips what matched, while `-prune -exec` acts on it.
  const isSkipped = args[at + 1] === '-prune' && args.some((arg) => /^(?:-or?|,)$/.test(arg));
  return !/^(?:!|-not)$/.test(args[at - 2] ?? '') && !isSkipped;
}

/** What a search below `start` stands for: its `-name`, where that says more than "some file". */
function found(start: string, args: readonly string[]): string[] {
  const names = args.filter((_, at) => /^-i?name$/.test(args[at - 1] ?? '') && isWanted(args, at));
  const folder = start.replace(/\/$/, '');
  return names.length > 0
    ? names.map((name) => `${folder}/${name.replaceAll('*', SOME_FILE)}`)
    : [`${folder}/${SOME_FILE}`];
}

/** Protected files below `start` that a pattern singles out by how their names begin. */
function singledOut(shell: Shell, start: string, args: readonly string[]): string[] {
  const patterns = args
    .filter((_, at) => /^-i?(?:name|path|wholename)$/.test(args[at - 1] ?? '') && isWanted(args, at))
    .map((pattern) =>
      pattern
        .replace(/^.*\//s, '')
        .replace(/\[[^\]]{1,100}\]/g, '?')
        .toLowerCase(),
    )
    .filter((pattern) => !pattern.startsWith('*'));
  return PROTECTED.filter((path) => patterns.some((pattern) => matchesName(pattern, path.replace(/^.*\//, ''))))
    .map((path) => `${start}/${path}`)
    .filter((path) => shell.locate(path).some(({ real }) => shell.world.files.kind(real) === 'file'));
}

function find(invocation: Invocation, args: readonly string[]): string {
  const { shell, via } = invocation;
  const words = args.filter((arg) => !/^-[HLPEx]$/.test(arg));
  const end = words.findIndex((arg) => /^[-(!]/.test(arg));
  const named = end < 0 ? words : words.slice(0, end);
  const starts = named.length > 0 ? named : ['.'];
  const paths = starts.flatMap((start) => [...found(start, words), ...singledOut(shell, start, words)]);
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
      for (const path of paths) {
        const inner = shell.child();
        const isBeside = word.endsWith('dir');
        if (isBeside) inner.folders = shell.locate(posix.dirname(path)).map(({ real }) => real);
        const name = isBeside ? `./${posix.basename(path)}` : path;
        printed += shell.analysis.run.words(
          inner,
          onEach(command, name).map((arg) => arg.replaceAll('{}', () => name)),
        );
      }
      index += command.length + 1;
    } else if (isArbitrary(word) && !words[index - 1]?.startsWith('-')) {
      shell.add({ kind: 'exec', via });
    }
  }
  return printed || `${paths.join('\n')}\n`;
}

/** Grammars that a row cannot express. */
export const READERS: Record<
  NonNullable<Program['reader']>,
  (invocation: Invocation, args: readonly string[]) => string
> = { devops, env, find, parallel, xargs };
