import { ROLES, rowInLast } from '../programs.js';
import { derivedFrom, isKnown, SOME_FILE, UNKNOWN } from '../unknown.js';
import { type Input, isLiveSubscript, type Shell } from './analysis.js';
import { expandAgain } from './hidden.js';
import { applyOptionWords, Invocation } from './invocation.js';
import { applyRoles } from './roles.js';
import { runScriptFile } from './scripts.js';

/** The shell expands these each time that it uses them. */
const EXPANDED = /^(?:PS[0-4]|R?PROMPT[2-4]?|RPS[12]|SPROMPT|prompt|MAILPATH|ENV|BASH_ENV)$/;

/** An exported variable can change what any program does, so one that we do not know makes its command `exec`. */
export function setVariable(shell: Shell, given: string, value: string, isExported: boolean): void {
  const name = shell.variable(`nameref ${given}`) ?? given;
  shell.assign(name, value);
  // Too many places take a variable for a number to list them all.
  if (isLiveSubscript(value) || (EXPANDED.test(name) && /\$[({[\\]|`|\\(?:044|140)/.test(value)))
    expandAgain(shell, 'a variable', value);
  if (shell.variable(`number ${name}`)) shell.analysis.run.node(shell, { kind: 'arithmetic', text: '' });
  if (/^(?:BASH_)?ENV$/.test(name) && /\/|\.\w*(?:sh|rc)$/.test(value))
    runScriptFile(shell.child(), { via: 'a variable', path: value, language: 'shell', args: [], input: undefined });
  const words = rowInLast(shell.world.programs.variables, name);
  if (!words) {
    if (isExported) shell.add({ kind: 'exec', via: 'a variable' });
    return;
  }
  const invocation = new Invocation(shell.child(), 'a variable', { does: 'nothing' });
  applyOptionWords(invocation, words);
  const role = ROLES.find((candidate) => words.includes(candidate));
  if (role && value) invocation.given.push({ role, value, rest: [], isOption: true });
  applyRoles(invocation);
}

export function declare(shell: Shell, [builtin = '', ...args]: readonly string[]): string {
  const names = args.filter((arg) => !/^[-+]/.test(arg));
  if (names.length === 0 && builtin !== 'local' && !args.some((arg) => /^-\w*[fF]/.test(arg)))
    return printEnvironment(shell, builtin);
  const isExported = builtin === 'export' || args.some((arg) => /^-\w*x/.test(arg));
  const isReference = builtin !== 'export' && args.some((arg) => /^-\w*n/.test(arg));
  const isNumber = args.some((arg) => /^-\w*[iEF]/.test(arg));
  const changesCase = args.some((arg) => /^-\w*[luLRZ]/.test(arg));
  for (const arg of names) {
    const [, name, plus, value = ''] = /^(\w+)(\+?)=(.*)$/s.exec(arg) ?? [];
    const declared = name ?? arg;
    if (/^(?:local|declare|typeset)$/.test(builtin) && !args.includes('-g') && !shell.shadowed?.has(declared))
      shell.shadowed?.set(declared, shell.variable(declared));
    if (isNumber) shell.assign(`number ${declared}`, 'yes');
    if (isReference && /^\w+$/.test(value))
      shell.assign(`nameref ${declared}`, shell.variable(`nameref ${value}`) ?? value);
    else if (isReference) expandAgain(shell, builtin, value);
    else if (name) setVariable(shell, name, plus || changesCase ? derivedFrom(value) : value, isExported);
    else if (!isKnown(arg)) shell.add({ kind: 'exec', via: builtin });
    else if (isExported) setVariable(shell, arg, shell.variable(arg) ?? '', true);
  }
  return '';
}

export function printEnvironment(shell: Shell, via: string): string {
  const invocation = new Invocation(shell, via, { does: 'read-credentials' });
  return applyRoles(invocation);
}

export function read(shell: Shell, args: readonly string[], input: Input | undefined): string {
  const text = input?.text.replaceAll('\0', '\n').trim() ?? UNKNOWN;
  const isOneWord = /^\S+$/.test(text) && !args.some((arg) => /^-\w*[dnNu]/.test(arg)) && !shell.variable('IFS');
  const value = isOneWord || (text.includes(SOME_FILE) && !/\s/.test(text)) ? text : derivedFrom(text);
  for (const name of [...args.filter((arg) => /^\w+$/.test(arg)), 'REPLY']) setVariable(shell, name, value, false);
  return '';
}
