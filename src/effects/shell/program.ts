import { label } from '../../text/display.js';
import { areOwnArguments } from '../own-commands.js';
import { isInstalled, type Program, programName, programRow, rowIn } from '../programs.js';
import { isKnown, UNKNOWN } from '../unknown.js';
import { runAliases } from './aliases.js';
import type { Input, Shell } from './analysis.js';
import { fromEnvironment } from './environment.js';
import { Invocation, sortArguments } from './invocation.js';
import { runLoadedFiles } from './loaded-files.js';
import { noteCopies } from './own-program.js';
import { READERS } from './readers.js';
import { checkRelay } from './relays.js';
import { applyRoles } from './roles.js';
import { runScriptFile } from './scripts.js';
import { effectsOfUnlistedVerb } from './unknown-arguments.js';
import { runUnknown } from './unknown-program.js';

/** Any option could take `--help` for its value, and a script or a remote command may ignore it. */
function asksClientForHelp({ words, given, via }: Invocation): boolean {
  const ending = via.startsWith('aws') ? /^(?:--)?help$/ : /^(?:--help|-h)$/;
  const names = ending.test(words.at(-1) ?? '') ? words.slice(0, -1) : words[0] === 'help' && words;
  const runsNothing = given.every(({ role }) => /^(?:value|target|package)$/.test(role));
  // For aws, any word after the service and the operation is an operand.
  const isOperand = via.startsWith('aws') && words.length > 3;
  return names && runsNothing && !isOperand && names.every((name) => /^[a-z][\w:-]*$/.test(name));
}

function isOnlyHelp(row: Program, invocation: Invocation): boolean {
  const { words, subcommands } = invocation;
  const last = words.at(-1) ?? '';
  if (row.always?.includes('helps') && asksClientForHelp(invocation)) return true;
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

/** An agent that is pointed at other settings starts without the hooks in ours. */
function checkAgentVariables({ shell, via }: Invocation): void {
  const { hook_switches, moved_by } = shell.world.paths;
  const isChanged = (name: string): boolean =>
    ![undefined, fromEnvironment(shell, name)].includes(shell.variable(name));
  const moving = Object.keys(moved_by).map((spelled) => spelled.replace(/\/.*/, ''));
  if ([...hook_switches, ...moving, 'HOME'].some(isChanged))
    shell.add({ kind: 'unresolved', via, basis: 'agent-checks' });
}

function runRow(shell: Shell, name: string, row: Program, args: readonly string[], input: Input | undefined): string {
  const invocation = new Invocation(shell.process(), label(name), row);
  invocation.input = input;
  if (row.reader) return READERS[row.reader](invocation, args);
  sortArguments(invocation, args);
  shell.analysis.ownership.noteSubcommands(invocation.subcommands);
  if (!isOnlyHelp(row, invocation)) {
    if (row.always?.includes('agent')) {
      invocation.switches.add('agent');
      checkAgentVariables(invocation);
    }
    const printed = applyRoles(invocation);
    shell.add(...effectsOfUnlistedVerb(invocation));
    runAliases(invocation, name);
    noteCopies(invocation);
    return printed;
  }
  if (invocation.doing !== 'nothing') shell.add({ kind: 'exec', via: invocation.via });
  return UNKNOWN;
}

export function runProgram(shell: Shell, [word = '', ...args]: readonly string[], input: Input | undefined): string {
  const name = programName(word);
  if (!isKnown(name) || (/[*?]/.test(name) && name.length > 1)) {
    shell.add({ kind: 'unresolved', via: 'a program whose name is not known', basis: 'program-name' });
    // It might be ours.
    if (areOwnArguments(args) || args.some((arg) => arg.startsWith('--rationale')))
      shell.add({ kind: 'tamper', via: 'devops' });
    return UNKNOWN;
  }
  // In an agent's prompt, `!` runs what follows.
  if (/^![\w./~]/.test(word)) return shell.analysis.run.words(shell, [word.slice(1), ...args], input);
  checkRelay(shell, name, args, input);
  const { additions } = shell.world.programs;
  const row = programRow(shell.world.programs, name);
  shell.analysis.ownership.inFile(true, () => runLoadedFiles(shell, name, args));
  if (!isInstalled(word) && row?.reader !== 'devops') {
    runScriptFile(shell.process(), { via: label(name), path: word, args, input });
  }
  for (const extra of additions.flatMap((table) => rowIn(table, name) ?? []))
    runRow(shell, name, JSON.parse(extra), args, input);
  return row ? runRow(shell, name, row, args, input) : runUnknown(shell, name, args, input);
}
