import { ROLES, rowInLast } from '../programs.js';
import { derivedFrom, isArbitrary, isKnown, SOME_FILE, UNKNOWN } from '../unknown.js';
import { hasLiveSubscript, type Input, type Shell, TooComplex } from './analysis.js';
import { applyOptionWords, Invocation } from './invocation.js';
import { applyRoles } from './roles.js';
import { runScriptFile } from './scripts.js';

const MAX_FOLDERS = 8;
const MAX_FOLDER_DEPTH = 100;
const MAX_PUSHED = 100;

/** An exported variable can change what any program does, so one that we do not know makes its command `exec`. */
export function setVariable(shell: Shell, name: string, value: string, isExported: boolean): void {
  shell.assign(name, value);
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

function declare(shell: Shell, [builtin = '', ...args]: readonly string[]): string {
  const names = args.filter((arg) => !/^[-+]/.test(arg));
  if (names.length === 0 && builtin !== 'local' && !args.some((arg) => /^-\w*[fF]/.test(arg)))
    return printEnvironment(shell, builtin);
  const isExported = builtin === 'export' || args.some((arg) => /^-\w*x/.test(arg));
  for (const arg of names) {
    const [, name, plus, value = ''] = /^(\w+)(\+?)=(.*)$/s.exec(arg) ?? [];
    const declared = name ?? arg;
    if (/^(?:local|declare|typeset)$/.test(builtin) && !args.includes('-g') && !shell.shadowed?.has(declared))
      shell.shadowed?.set(declared, shell.variable(declared));
    if (name) setVariable(shell, name, plus || args.includes('-n') ? derivedFrom(value) : value, isExported);
    else if (!isKnown(arg)) shell.add({ kind: 'exec', via: builtin });
    else if (isExported) setVariable(shell, arg, shell.variable(arg) ?? '', true);
  }
  return '';
}

function printEnvironment(shell: Shell, via: string): string {
  const invocation = new Invocation(shell, via, { does: 'read-credentials' });
  return applyRoles(invocation);
}

function changeFolder(shell: Shell, [builtin, ...args]: readonly string[]): string {
  const path = args.find((arg) => !/^-[-LPe]/.test(arg)) ?? '~';
  const before = shell.folders;
  let targets = path === '-' ? [shell.variable('OLDPWD') ?? UNKNOWN] : shell.locate(path).map(({ real }) => real);
  if (builtin === 'pushd') shell.pushed = [...shell.pushed.slice(-MAX_PUSHED), before];
  if (builtin === 'popd') {
    targets = [...(shell.pushed.at(-1) ?? [UNKNOWN])];
    shell.pushed = shell.pushed.slice(0, -1);
  }
  if (targets.some((target) => target.split('/').length > MAX_FOLDER_DEPTH)) throw new TooComplex();
  // A cd that fails leaves the next command where it was.
  const wasMade = (target: string): boolean =>
    shell.analysis.effects.some((effect) => effect.kind !== 'read' && effect.target?.startsWith(target));
  shell.analysis.spend(shell.analysis.effects.length);
  const hasExtraWord = args.filter((arg) => !arg.startsWith('-')).length > 1;
  const mayFail =
    hasExtraWord ||
    targets.some(
      (target) => isKnown(target) && /^(?:missing|file)$/.test(shell.world.files.kind(target)) && !wasMade(target),
    );
  shell.assign('OLDPWD', before.length === 1 ? shell.cwd : UNKNOWN);
  const folders = [...new Set([...targets, ...(mayFail ? before : [])])];
  shell.folders = folders.length > MAX_FOLDERS ? [...folders.slice(0, MAX_FOLDERS), UNKNOWN] : folders;
  return '';
}

function read(shell: Shell, args: readonly string[], input: Input | undefined): string {
  const text = input?.text.trim() ?? UNKNOWN;
  const isOneWord = /^\S+$/.test(text) && !args.some((arg) => /^-\w*[dnNu]/.test(arg)) && !shell.variable('IFS');
  const value = isOneWord || (text.includes(SOME_FILE) && !/\s/.test(text)) ? text : derivedFrom(text);
  for (const name of [...args.filter((arg) => /^\w+$/.test(arg)), 'REPLY']) setVariable(shell, name, value, false);
  return '';
}

const QUIET = new Set([
  ':',
  'exit',
  'return',
  'break',
  'continue',
  'wait',
  'umask',
  'ulimit',
  'unalias',
  'dirs',
  'jobs',
  'disown',
]);

/** Builtins can run a command through a variable's name, a callback, or the table of where programs are. */
function runsHiddenCommand(name: string, args: readonly string[]): boolean {
  if (name === 'hash') return args.some((arg) => /^-\w*p/.test(arg));
  if (/^(?:mapfile|readarray)$/.test(name) && args.some((arg) => /^-\w*C/.test(arg))) return true;
  if (/^(?:printf|test|\[)$/.test(name)) return args.some((arg, at) => args[at - 1] === '-v' && hasLiveSubscript(arg));
  if (/^(?:export|declare|typeset|local|readonly)$/.test(name))
    return args.some((arg) => !/^\w+\+?=/.test(arg) && hasLiveSubscript(arg));
  return /^(?:read|unset|let|wait)$/.test(name) && args.some(hasLiveSubscript);
}

/** Builtins that change the shell itself. Undefined for any other command. */
export function runBuiltin(shell: Shell, argv: readonly string[], input: Input | undefined): string | undefined {
  const [name = '', ...args] = argv;
  const { run } = shell.analysis;
  if (runsHiddenCommand(name, args)) shell.add({ kind: 'unresolved', via: name });
  switch (name) {
    case 'cd':
    case 'pushd':
    case 'popd':
      return changeFolder(shell, argv);
    case 'export':
    case 'declare':
    case 'typeset':
    case 'local':
    case 'readonly':
      return declare(shell, argv);
    case 'read':
    case 'readarray':
    case 'mapfile':
    case 'getopts':
      return read(shell, args, input);
    case 'unset':
      for (const variable of args) {
        shell.assign(variable, '');
        shell.assign(`maybe ${variable}`, 'yes');
      }
      return '';
    case 'builtin':
    case 'command':
      return shell.analysis.nested(() => runBuiltin(shell, args[0] === '--' ? args.slice(1) : args, input));
    case 'shopt':
      if (args.includes('dotglob')) shell.assign('shopt dotglob', 'yes');
      return '';
    case 'shift':
      shell.parameters = shell.parameters?.slice(Number(args[0] ?? 1));
      return '';
    case 'set':
      if (args.length === 0) return printEnvironment(shell, name);
      if (args.includes('--') || !/^[-+]/.test(args[0] ?? '')) shell.parameters = args.slice(args.indexOf('--') + 1);
      return '';
    case 'eval':
      return run.script(shell, args.join(' '), input);
    case 'trap':
      return run.script(shell.child(), args.find((arg) => !arg.startsWith('-')) ?? '');
    case 'alias':
      for (const arg of args.filter((text) => text.includes('='))) {
        shell.add({ kind: isArbitrary(arg) ? 'unresolved' : 'exec', via: name });
        run.script(shell.child(), arg.slice(arg.indexOf('=') + 1));
        shell.assign(`alias ${arg.slice(0, arg.indexOf('='))}`, arg.slice(arg.indexOf('=') + 1));
      }
      return '';
    case 'source':
    case '.':
      return runScriptFile(shell, {
        via: 'source',
        path: args[0] ?? '',
        language: 'shell',
        args: args.slice(1),
        input,
        isSourced: true,
      });
    case 'printf':
      if (args[0] !== '-v') return undefined;
      setVariable(shell, args[1] ?? '', derivedFrom(...args), false);
      return '';
    default: {
      const alias = shell.variable(`alias ${name}`);
      if (!alias) return QUIET.has(name) ? '' : undefined;
      const inner = shell.child();
      inner.assign(`alias ${name}`, '');
      inner.parameters = args;
      run.script(inner, `${alias} "$@"`, input);
      // A shell without a terminal ignores aliases, so the program itself is judged as well.
      return undefined;
    }
  }
}
