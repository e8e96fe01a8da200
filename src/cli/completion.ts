import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command, type Option } from 'commander';
import { packageRoot } from '../platform/places.js';
import { visibleLine } from '../text/display.js';
import { type Candidate, completerOf, FILES } from './completion-values.js';

/** A shell puts a word on the line as it is, and a repository may have chosen it: a rule, a remote, a server's name. */
const PLAIN_WORD = /^[\w@%+,./-]+$/;

/** What may follow these words, going by the commands' own definitions. */
export function candidates(command: Command, before: readonly string[], typed: string): Candidate[] {
  const help = command.createHelp();
  const [first, ...rest] = before;
  const inner = command.commands.find((each) => each.name() === first);
  if (inner) return candidates(inner, rest, typed);

  const options = help.visibleOptions(command);
  const operands: string[] = [];
  let awaiting: Option | undefined;
  let hasValue = false;
  for (const word of before) {
    if (word.startsWith('-') && (!awaiting || hasValue)) {
      awaiting = options.find(({ long, short, required }) => required && [long, short].includes(word));
      hasValue = false;
    } else if (!awaiting) operands.push(word);
    else if (awaiting.variadic) hasValue = true;
    else awaiting = undefined;
  }
  const line = { command, operands, flags: before.filter((word) => word.startsWith('-')), typed };
  const valuesOf = (slot: Argument | Option | undefined): Candidate[] =>
    (slot && completerOf(command, slot)?.(line)) ?? [];
  if (awaiting && !(hasValue && typed.startsWith('-'))) return valuesOf(awaiting);
  if (typed.startsWith('-')) return options.flatMap(({ long, description }) => (long ? [[long, description]] : []));
  if (command.commands.length > 0 && !before.includes('--') && operands.every((word) => word === 'help'))
    return help.visibleCommands(command).map((each) => [each.name(), help.subcommandDescription(each)]);
  return valuesOf(command.registeredArguments.find(({ variadic }, at) => variadic || at === operands.length));
}

export function register(program: Command): void {
  program
    .command('completion')
    .summary('set up Tab completion for bash, zsh or fish')
    .description('Print the script that makes Tab complete commands, flags, rules and ids in your shell.')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .addHelpText(
      'after',
      [
        '\nExample:',
        '  eval "$(devops completion bash)"    # in ~/.bashrc',
        '  eval "$(devops completion zsh)"     # in ~/.zshrc, after compinit',
        '  devops completion fish | source     # in ~/.config/fish/config.fish',
      ].join('\n'),
    )
    .action((shell: string) => {
      process.stdout.write(readFileSync(join(packageRoot(), `completions/devops.${shell}`)));
    });
  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action((words: string[]) => {
      const typed = words.at(-1) ?? '';
      const found = candidates(program, words.slice(0, -1), typed);
      for (const [word, description = ''] of found)
        if (found === FILES || (word.startsWith(typed) && PLAIN_WORD.test(word)))
          console.log(`${word}\t${visibleLine(description)}`);
    });
}
