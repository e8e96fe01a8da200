import { derivedFrom, isArbitrary, isKnown, UNKNOWN } from '../unknown.js';
import { type Input, type Shell, TooComplex } from './analysis.js';
import { judgeCallbacks } from './callbacks.js';
import { runScriptFile } from './scripts.js';
import { declare, printEnvironment, read, setVariable } from './variables.js';

const MAX_FOLDERS = 8;
const MAX_FOLDER_DEPTH = 100;
const MAX_PUSHED = 100;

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
  'disown',
]);

/** A shell without a terminal ignores aliases, so the command itself is judged as well. */
function runAlias(shell: Shell, [name, ...args]: readonly string[], input: Input | undefined): void {
  const alias = shell.variable(`alias ${name}`);
  if (!alias) return;
  const inner = shell.child();
  inner.assign(`alias ${name}`, '');
  inner.parameters = args;
  shell.analysis.run.script(inner, `${alias} "$@"`, input);
}

/** Builtins that change the shell itself. Undefined for any other command. */
export function runBuiltin(shell: Shell, argv: readonly string[], input: Input | undefined): string | undefined {
  const [name = '', ...args] = argv;
  const { run } = shell.analysis;
  judgeCallbacks(shell, name, args);
  runAlias(shell, argv, input);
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
    case 'exec':
      if (args.length > 0) return undefined;
      if (input) shell.assign('standard input', input.text);
      return '';
    case 'repeat':
      return shell.analysis.nested(() => runBuiltin(shell, args.slice(1), input));
    case '-':
    case 'noglob':
    case 'nocorrect':
    case 'builtin':
    case 'command':
      return shell.analysis.nested(() => runBuiltin(shell, args[0] === '--' ? args.slice(1) : args, input));
    case 'shopt':
    case 'setopt':
      if (args.some((arg) => /^(?:dot_?glob|glob_?dots)$/i.test(arg))) shell.assign('shopt dotglob', 'yes');
      return '';
    case 'shift':
      shell.parameters = shell.parameters?.slice(Number(args[0] ?? 1));
      return '';
    case 'set':
      if (args.length === 0) return printEnvironment(shell, name);
      if (/^[-+]A$/.test(args[0] ?? '')) setVariable(shell, args[1] ?? '', args.slice(2).join(' '), false);
      else if (args.includes('--') || !/^[-+]/.test(args[0] ?? ''))
        shell.parameters = args.slice(args.indexOf('--') + 1);
      else if (args.some((arg, at) => !/^[-+]./.test(arg) && !/^[-+]\w*o$/.test(args[at - 1] ?? '')))
        shell.parameters = undefined;
      return '';
    case 'eval':
      return run.script(shell, (/^--?$/.test(args[0] ?? '') ? args.slice(1) : args).join(' '), input);
    case 'trap':
      return run.script(shell.child(), args.find((arg) => !/^-[-lpP]*$/.test(arg)) ?? '');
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
        path: args[args[0] === '--' ? 1 : 0] ?? '',
        language: 'shell',
        args: args.slice(args[0] === '--' ? 2 : 1),
        input,
        isSourced: true,
      });
    case 'print':
    case 'printf': {
      const [, attached] = /^-[rnl]*v(.*)$/s.exec(args[0] ?? '') ?? [];
      if (attached === undefined) return undefined;
      setVariable(shell, attached || (args[1] ?? ''), derivedFrom(...args), false);
      return '';
    }
    default:
      return QUIET.has(name) ? '' : undefined;
  }
}
