import { type Command, InvalidArgumentError } from 'commander';
import { NAME } from '../../control/wire.js';

export function subcommand(control: Command, usage: string, description: string, example: string): Command {
  return control
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .addHelpText('after', `\nExample:\n  devops control ${example}`);
}

export function between(least: number, most: number): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed.trim()) && Number(typed) >= least && Number(typed) <= most) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function personaName(typed: string): string {
  if (NAME.test(typed.trim())) return typed.trim().toLowerCase();
  throw new InvalidArgumentError('Use up to 64 letters, digits and ._@+-, starting with a letter or digit.');
}

/** Which workstation a command is for. */
export interface Target {
  persona?: string;
  local?: boolean;
  json?: boolean;
}

export function withPersona(command: Command): Command {
  return command.option('--persona <name>', 'the workstation; by default, the only paired one', personaName);
}

/** Ctrl+C and SIGTERM end a command after the step that it is in; a second one ends it at once. */
export function untilSignalled(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => (controller.signal.aborted ? process.exit() : controller.abort()));
  return controller.signal;
}
