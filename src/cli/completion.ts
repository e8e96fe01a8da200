import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command, type Option } from 'commander';
import { pendingClaims } from '../guard/approve.js';
import { openFindings } from '../guard/clear.js';
import { withWorktrees } from '../guard/context.js';
import { describeFlag } from '../intent/exposure.js';
import { packageRoot } from '../platform/places.js';
import type { Store } from '../state/store.js';
import { visibleLine } from '../text/display.js';
import { thisProject } from './input.js';

type Candidate = [word: string, description?: string];

/** Tells the scripts in `completions/` to offer file names. */
const FILES: Candidate[] = [[':files']];

function fromStores(list: (store: Store) => Candidate[]): Candidate[] {
  return withWorktrees(thisProject()).flatMap(({ store }) => list(store));
}

function valuesOf(slot: Argument | Option): Candidate[] {
  if (slot.argChoices) return slot.argChoices.map((choice) => [choice]);
  const kind = 'flags' in slot ? slot.flags : slot.name();
  if (kind === 'claim') return fromStores((store) => pendingClaims(store).map(({ id, summary }) => [id, summary]));
  if (kind === 'finding')
    return fromStores((store) => openFindings(store).map((flag) => [flag.id, describeFlag(flag)]));
  return /file|path/.test(kind) ? FILES : [];
}

/** What may follow these words, going by the commands' own definitions. */
function candidates(command: Command, before: readonly string[], typed: string): Candidate[] {
  const help = command.createHelp();
  const [first, ...rest] = before;
  const inner = command.commands.find((each) => each.name() === first);
  if (inner) return candidates(inner, rest, typed);

  const options = help.visibleOptions(command);
  const awaitingValue = (word: string | undefined): Option | undefined =>
    options.find(({ long, short, required }) => required && word !== undefined && [long, short].includes(word));
  const option = awaitingValue(before.at(-1));
  if (option) return valuesOf(option);
  if (typed.startsWith('-')) return options.flatMap(({ long, description }) => (long ? [[long, description]] : []));
  const operands = before.filter((word, at) => !word.startsWith('-') && !awaitingValue(before[at - 1]));
  if (command.commands.length > 0 && operands.every((word) => word === 'help'))
    return help.visibleCommands(command).map((each) => [each.name(), each.description()]);
  const slot = command.registeredArguments.find(({ variadic }, at) => variadic || at === operands.length);
  return slot ? valuesOf(slot) : [];
}

export function register(program: Command): void {
  program
    .command('completion')
    .description("print a shell's completion script")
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
        if (found === FILES || word.startsWith(typed)) console.log(`${word}\t${visibleLine(description)}`);
    });
}
