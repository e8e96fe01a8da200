import { type Command, Help } from 'commander';

/** Every command of the top level, in the order of `--help`. */
export const GROUPS: Record<string, readonly string[]> = {
  'Everyday commands:': ['status', 'approve', 'allow', 'clear', 'log'],
  'Setting up:': ['demo', 'init', 'doctor', 'trust', 'completion', 'uninstall'],
  'Saying no:': ['reject', 'deny'],
  'Looking closer:': ['explain', 'scan', 'report', 'replay', 'redteam'],
  'More protection:': ['run', 'mcp', 'model', 'operator', 'control'],
  'For scripts and upkeep:': ['boundary', 'verify', 'rotate-key', 'resident', 'help'],
};

const ORDER = Object.values(GROUPS).flat();

const CLOSING = `
Examples:
  devops                    where things stand here, and the next step
  devops demo               watch an attack being stopped
  devops init               guard this project
  devops approve --help     more about one command

Exit status: 0 success, 1 a negative answer, 2 misuse or an error.`;

/** Call it once all commands are there, so that their own help does not inherit this layout. */
export function groupHelp(program: Command): void {
  program.helpCommand('help [command]', 'show more about one command');
  for (const command of program.createHelp().visibleCommands(program))
    command.helpGroup(Object.keys(GROUPS).find((title) => GROUPS[title]?.includes(command.name())) ?? 'Others:');
  const place = (command: Command): number => ORDER.indexOf(command.name()) + 1 || ORDER.length + 1;
  program.addHelpText('after', CLOSING).configureHelp({
    subcommandTerm: (command) => command.name(),
    visibleCommands(this: Help, command) {
      return Help.prototype.visibleCommands.call(this, command).sort((a, b) => place(a) - place(b));
    },
    groupItems: (_, visible, groupOf) => Help.prototype.groupItems(visible, visible, groupOf),
  });
}
