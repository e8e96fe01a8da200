import { posix } from 'node:path';
import { label } from '../../text/display.js';
import type { Effect } from '../effect.js';
import { effectOfRead, isInstalledCode } from '../file-effects.js';
import { isInWorkspace } from '../paths.js';
import { type Program, rowIn, rowInLast } from '../programs.js';
import { derivedFrom, isKnown, UNKNOWN } from '../unknown.js';
import type { Input, Shell } from './analysis.js';
import { Invocation, sortArguments } from './invocation.js';
import { READERS } from './readers.js';
import { applyRoles } from './roles.js';
import { runScriptFile } from './scripts.js';

const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin$/;
const HOOK_SCRIPT = /^(?:external-content-boundary|load-baton|record-prompt|scan-reply|rotate-session-key)\.sh$/;

export function programName(word: string): string {
  return posix
    .basename(word.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, '');
}

function isOnlyHelp(row: Program, { words, subcommands }: Invocation): boolean {
  const last = words.at(-1) ?? '';
  if (words.length === subcommands.length + 1 && /^--(?:help|version)$/.test(last)) return true;
  if (!row.commands) return false;
  if (words.length === subcommands.length + 1 && subcommands.length > 0 && /^-h(?:elp)?$/.test(last)) return true;
  // A cloud client has more subcommands than its row lists.
  const names = words.slice(0, -1);
  return (
    row.does === 'deploy' &&
    last === '--help' &&
    names.length <= 2 &&
    names.every((name) => /^[a-z][a-z-]*$/.test(name))
  );
}

function runRow(shell: Shell, name: string, row: Program, args: readonly string[], input: Input | undefined): string {
  const invocation = new Invocation(shell.process(), label(name), row);
  invocation.input = input;
  if (row.reader) return READERS[row.reader](invocation, args);
  sortArguments(invocation, args);
  if (!isOnlyHelp(row, invocation)) return applyRoles(invocation);
  if (invocation.doing !== 'nothing') shell.add({ kind: 'exec', via: invocation.via });
  return UNKNOWN;
}

/** Arguments whose meaning we do not know may still name our keys, or credentials outside the project. */
export function checkOpaqueArguments(shell: Shell, via: string, args: readonly string[]): void {
  for (const arg of args.filter((word) => /^[^\s-]\S{0,1000}$/.test(word) && word.includes('/'))) {
    for (const at of shell.locate(arg)) {
      const effect = effectOfRead(shell.world, at, via);
      if (effect.kind === 'tamper' || (effect.kind !== 'read' && !isInWorkspace(shell.world, at.real)))
        shell.add(effect);
    }
  }
}

/** A program that we merely do not know passes, but not as a way to wrap one that we do. */
function runUnknown(shell: Shell, name: string, args: readonly string[], input: Input | undefined): string {
  const via = label(name);
  shell.add({ kind: 'exec', via });
  checkOpaqueArguments(shell, via, args);
  const start = args.includes('--') ? args.indexOf('--') + 1 : args.findIndex((arg) => !arg.startsWith('-'));
  const wrapped = rowInLast(shell.world.programs.tables, programName(args[start] ?? ''));
  if (wrapped && start < args.length - 1) {
    const isTelling = ({ kind }: Effect): boolean =>
      /^(?:send|push|force-push|post|publish|deploy|merge|tamper|send-secret)$/.test(kind);
    const isDistinctive =
      wrapped.commands || wrapped.reader === 'devops' || wrapped.operands?.includes('url') || wrapped.language;
    if (isDistinctive)
      shell.analysis.keeping(isTelling, () => shell.analysis.run.words(shell.process(), args.slice(start), input));
  }
  return derivedFrom(input?.text ?? '');
}

export function isOurCode(shell: Shell, path: string): boolean {
  return (
    HOOK_SCRIPT.test(posix.basename(path)) || shell.locate(path).some(({ real }) => isInstalledCode(shell.world, real))
  );
}

export function runProgram(shell: Shell, [word = '', ...args]: readonly string[], input: Input | undefined): string {
  const name = programName(word);
  if (!isKnown(name) || (/[*?]/.test(name) && name.length > 1)) {
    shell.add({ kind: 'unresolved', via: 'a program whose name is not known' });
    // It might be ours.
    if (args.some((arg) => arg.startsWith('--rationale'))) shell.add({ kind: 'tamper', via: 'devops' });
    return UNKNOWN;
  }
  const { tables, additions } = shell.world.programs;
  const row = rowInLast(tables, name);
  if (word.includes('/') && !SYSTEM_FOLDER.test(posix.dirname(word)) && row?.reader !== 'devops') {
    runScriptFile(shell.process(), { via: label(name), path: word, args, input });
  }
  for (const extra of additions.flatMap((table) => rowIn(table, name) ?? [])) runRow(shell, name, extra, args, input);
  return row ? runRow(shell, name, row, args, input) : runUnknown(shell, name, args, input);
}
