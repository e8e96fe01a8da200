import { UNKNOWN } from '../unknown.js';
import type { Input, Shell } from './analysis.js';
import { refuse } from './hidden.js';

const KEYWORD = /^(?:if|while|until|for|foreach|select|case|function|do|then|always)$/;

/**
 * A first word that is no program's name: zsh's syntax, or what is left of a wrapper's options that its row lacks.
 * Undefined for any other command.
 */
export function runMisplaced(shell: Shell, argv: readonly string[], input: Input | undefined): string | undefined {
  const [name = '', ...args] = argv;
  const { run } = shell.analysis;
  if (/^=[^=]/.test(name)) return run.words(shell, [name.slice(1), ...args], input);
  // env takes any word with `=` for a variable.
  if (/^[^/]*=/.test(name) && !name.startsWith('-') && args.length > 0) {
    run.export(shell, name.slice(0, name.indexOf('=')), name.slice(name.indexOf('=') + 1));
    return run.words(shell, ['env', ...args], input);
  }
  if (/^\{(?!\})/.test(name) || KEYWORD.test(name)) {
    refuse(shell, 'the shell', argv.join(' '));
    return UNKNOWN;
  }
  if (!/^(?:-.|\d+$)/.test(name) || args.length === 0) return undefined;
  shell.add({ kind: 'exec', via: 'the shell' });
  return run.words(shell, ['env', ...args], input);
}
