import type { Command } from 'commander';
import { visibleLine } from '../text/display.js';
import { nearest } from '../text/nearest.js';

/** What people type who know other tools. */
const OTHER_NAMES: Record<string, readonly string[]> = {
  init: ['install', 'setup', 'enable'],
  uninstall: ['remove', 'disable'],
  approve: ['yes', 'unblock', 'claims'],
  reject: ['no'],
  allow: ['always', 'allowlist', 'whitelist', 'permit', 'rules', 'permissions'],
  deny: ['block', 'forbid'],
  clear: ['dismiss', 'ignore', 'unflag'],
  status: ['list', 'ls', 'sessions', 'findings'],
  log: ['history', 'audit'],
  doctor: ['check', 'health'],
  explain: ['why'],
  '--version': ['version'],
};

const namesUnder = (command: Command): string[] =>
  command
    .createHelp()
    .visibleCommands(command)
    .map((each) => each.name());

/** A slip, another tool's word, or a command that belongs under another, as `pause` does. */
function commandsMeant(program: Command, typed: string): string[] {
  const meanings = [
    ...namesUnder(program).map((name) => [name, name] as const),
    ...Object.entries(OTHER_NAMES).flatMap(([name, others]) => others.map((other) => [other, name] as const)),
    ...program.commands.flatMap((group) =>
      group.commands.map((each) => [each.name(), `${group.name()} ${each.name()}`] as const),
    ),
  ];
  const words = meanings.map(([word]) => word);
  const word = words.find((each) => each === typed.toLowerCase()) ?? nearest(typed, words);
  if (word !== undefined && namesUnder(program).includes(word)) return [word];
  return meanings.filter(([each]) => each === word).map(([, command]) => command);
}

function unknown(typed: string, meant: readonly string[]): string {
  const hint = meant.length > 0 ? `\n(Did you mean ${meant.map((each) => `devops ${each}`).join(' or ')}?)` : '';
  return `error: unknown command '${visibleLine(typed)}'${hint}`;
}

/** Ends with an error if the words name no command. Commander itself mends slips in flags and in inner commands. */
export function refuseUnknownCommand(program: Command, words: readonly string[]): void {
  const typed = words[words[0] === 'help' ? 1 : 0];
  if (typed === undefined || typed.startsWith('-') || typed === 'help') return;
  if (!program.commands.some((command) => command.name() === typed))
    program.error(unknown(typed, commandsMeant(program, typed)));
}

/** For a command that also takes a program to start, where a slip would be taken for that program's name. */
export function innerCommandMeant(command: Command, typed: string): string {
  const meant = nearest(typed, namesUnder(command));
  return meant ? `\nDid you mean devops ${command.name()} ${meant}?` : '';
}
