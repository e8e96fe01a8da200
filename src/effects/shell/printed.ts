import { posix } from 'node:path';
import { Refs } from '../git-refs.js';
import { derivedFrom, isArbitrary, SECRET, SOME_FILE, UNKNOWN } from '../unknown.js';
import type { Invocation } from './invocation.js';

function printsBranch({ via, words }: Invocation): boolean {
  const asked = `${via.split(' ')[0]} ${words.join(' ')}`;
  return /^git (?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref (?:-q )?--short) HEAD)$/.test(asked);
}

/** What a program would print, as far as a later command could depend on it. */
export function printedBy(invocation: Invocation, readText: () => string): string {
  const { shell, row, words, input } = invocation;
  const [first = ''] = words.filter((word) => !word.startsWith('-'));
  if (invocation.holdsSecret) return SECRET;
  if (printsBranch(invocation))
    return shell.analysis.branch ?? (new Refs(shell.world.files, shell.cwd).currentBranch() || 'HEAD');
  switch (invocation.via === 'command' && words[0] === '-v' ? 'program' : row.prints) {
    case 'arguments':
      return printedArguments(invocation);
    case 'input':
      return invocation.via === 'tee' || (invocation.via === 'cat' && !words.some((word) => /^-./.test(word)))
        ? readText()
        : filtered(readText());
    case 'paths':
      return `${invocation.valuesOf('list', 'read')[0] ?? '.'}/${SOME_FILE}\n`.replace(
        /^.*(\.\w+)\/.\n$/,
        `./${SOME_FILE}$1\n`,
      );
    case 'temp': {
      const path =
        first && !first.includes('/') && !words.includes('-t')
          ? `./tmp.${SOME_FILE}`
          : `${first.startsWith('/') ? posix.dirname(first) : shell.world.places.temp[0]}/tmp.${shell.analysis.effects.length}`;
      // It exists from here on, so a `cd` into it cannot fail.
      shell.add({ kind: 'write', via: invocation.via, target: path });
      return path;
    }
    case 'root':
      return words.includes('--show-toplevel') || !invocation.via.startsWith('git')
        ? (shell.world.files.checkoutOf(shell.cwd)?.root ?? shell.cwd)
        : UNKNOWN;
    case 'folder':
      return shell.folders.length === 1 ? shell.cwd : '.';
    case 'dirname':
      return first === UNKNOWN ? first : posix.dirname(first);
    case 'basename':
      return isArbitrary(first) ? SOME_FILE : posix.basename(first);
    case 'program':
      return `/usr/bin/${first}`;
    case 'setup':
      return ':';
    default:
      if (
        words.some((word) => /^(?:-[a-zA-Z]*l[a-zA-Z]*|--files(?:-with-matches)?|--name-only)$/.test(word)) &&
        /grep|^rg|^git/.test(invocation.via)
      )
        return `./${SOME_FILE}\n`;
      return /grep$|^rg$/.test(invocation.via) && invocation.valuesOf('read').length === 0
        ? filtered(input?.text ?? '')
        : UNKNOWN;
  }
}

/** A list of found files is still one after `head` or `grep`. */
function filtered(text: string): string {
  return text.includes(SOME_FILE) && !isArbitrary(text) ? text : derivedFrom(text);
}

function printedArguments({ shell, via, words }: Invocation): string {
  if (words.some((word) => word.includes(SECRET)))
    shell.add({ kind: 'read-credentials', via, target: 'a secret variable' });
  const withLines = (text: string): string =>
    text
      .replaceAll('\\n', '\n')
      .replaceAll('\\t', '\t')
      .replace(/\\0(?!\d)/g, '\0')
      .replace(/\\(?:x[\da-f]{1,2}|[0-7]{1,4}|u[\da-f]{1,4})/gi, UNKNOWN);
  if (via === 'print') {
    const start = words.findIndex((word) => !word.startsWith('-'));
    const flags = words.slice(0, Math.max(0, start)).join('');
    if (flags.includes('f')) return derivedFrom(...words);
    const text = words.slice(start < 0 ? words.length : start).join(/[lN]/.test(flags) ? '\n' : ' ');
    return `${/[rR]/.test(flags) ? text : withLines(text)}\n`;
  }
  if (via !== 'printf') {
    const text = words
      .slice(
        Math.max(
          0,
          words.findIndex((word) => !/^-[neE]+$/.test(word)),
        ),
      )
      .join(' ');
    if (withLines(text) !== text) shell.analysis.echoed.set(text, withLines(text));
    return `${/^-n?e/.test(words[0] ?? '') ? withLines(text) : text}\n`;
  }
  const [format = '', ...values] = words[0] === '--' ? words.slice(1) : words;
  let printed = '';
  for (let used = 0, before = -1; used > before && (used === 0 || used < values.length); ) {
    before = used;
    shell.analysis.spend(format.length);
    printed += withLines(format).replace(/%[-\d.]*([a-z%])/g, (_, kind) =>
      kind === '%' ? '%' : kind === 'b' ? withLines(values[used++] ?? '') : (values[used++] ?? ''),
    );
  }
  return printed;
}
