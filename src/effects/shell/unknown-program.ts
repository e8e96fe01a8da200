import { label } from '../../text/display.js';
import type { Effect } from '../effect.js';
import { effectOfRead } from '../file-effects.js';
import { areOwnArguments } from '../own-commands.js';
import { isInWorkspace } from '../paths.js';
import { programName, programRow } from '../programs.js';
import { derivedFrom } from '../unknown.js';
import type { Input, Shell } from './analysis.js';
import { effectsOfArguments } from './unknown-arguments.js';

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
export function runUnknown(shell: Shell, name: string, args: readonly string[], input: Input | undefined): string {
  const via = label(name);
  shell.add({ kind: areOwnArguments(args) ? 'tamper' : 'exec', via });
  checkOpaqueArguments(shell, via, args);
  shell.add(...effectsOfArguments(shell, name, via, args).map((effect): Effect => ({ ...effect, basis: 'arguments' })));
  const start = args.includes('--') ? args.indexOf('--') + 1 : args.findIndex((arg) => !arg.startsWith('-'));
  const wrapped = programRow(shell.world.programs, programName(args[start] ?? ''));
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
