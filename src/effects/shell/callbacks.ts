import { hasLiveSubscript, isLiveSubscript, type Shell } from './analysis.js';
import { expandAgain, refuse } from './hidden.js';
import { changesSyntax } from './zsh.js';

// Builtins can run a command through a variable's name, a callback, or the table of where programs are.

/** The values of a short option, attached or not. */
function valuesOf(args: readonly string[], letter: string): string[] {
  return args.flatMap((arg, at) => {
    const found = new RegExp(`^-[a-z]*?${letter}(.*)$`, 's').exec(arg);
    return found ? [found[1] || (args[at + 1] ?? '')] : [];
  });
}

/** The arguments that the builtin expands once more. */
function expandedBy(name: string, args: readonly string[]): string[] {
  const isLive = (arg: string): boolean => /\$[({[\\]|`|[<>]\(/.test(arg);
  switch (name) {
    case 'compgen':
    case 'complete':
      return valuesOf(args, 'W').filter(isLive);
    case 'print':
    case 'printf':
      if (args.some((arg) => /^-\w*P/.test(arg))) return args.filter(isLive);
      return (/%[-\d.]*[*dioxXufeg]/.test(args.join(' ')) ? args.filter(isLiveSubscript) : []).concat(
        valuesOf(args, 'v').filter(hasLiveSubscript),
      );
    case 'export':
    case 'declare':
    case 'typeset':
    case 'local':
    case 'readonly':
      return args.filter((arg) =>
        /^\w+\+?=/.test(arg) ? /^\w+\+?=\(/.test(arg) && isLive(arg) : hasLiveSubscript(arg),
      );
    case 'test':
    case '[':
      return args.filter((arg, at) => hasLiveSubscript(arg) && (args[at - 1] === '-v' || isLiveSubscript(arg)));
    default:
      return /^(?:read|unset|let|wait|shift|exit|return|break|continue|repeat|integer|float|getopts|mapfile|readarray)$/.test(
        name,
      )
        ? args.filter(hasLiveSubscript)
        : [];
  }
}

/** Text that will run as code in a way that we do not follow. Undefined if there is none. */
function unfollowed(name: string, args: readonly string[]): string | undefined {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(arg));
  switch (name) {
    case 'hash':
      return has(/^-\w*p|=/) ? '' : undefined;
    case 'mapfile':
    case 'readarray':
      return valuesOf(args, 'C')[0];
    case 'bind':
      return valuesOf(args, 'x')[0]?.replace(/^[^:]*:|"/g, '');
    case 'alias':
      return has(/^[-+]\w*[gs]/) && has(/=/) ? '' : undefined;
    case 'set':
      return has(/^-[a-z]*[kH]/) || args.some((arg, at) => /^-\w*o$/.test(args[at - 1] ?? '') && changesSyntax(arg))
        ? ''
        : undefined;
    case 'zsh':
      return args.some(changesSyntax) ? '' : undefined;
    case 'setopt':
    case 'unsetopt':
      return has(/^-|[^\w]/) || args.some((arg) => changesSyntax(arg) && /^no/i.test(arg) === (name === 'unsetopt'))
        ? ''
        : undefined;
    default:
      return undefined;
  }
}

export function judgeCallbacks(shell: Shell, name: string, args: readonly string[]): void {
  for (const text of expandedBy(name, args)) expandAgain(shell, name, text);
  if (name === 'let') shell.analysis.run.node(shell, { kind: 'arithmetic', text: '' });
  const code = unfollowed(name, args);
  if (code !== undefined) refuse(shell, name, code);
}
