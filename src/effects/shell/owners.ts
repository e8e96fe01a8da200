import type { Command, Owner } from '../effect.js';

/**
 * Which commands an effect belongs to, for `run` rules: the one that has it, the wrappers around that, and those that
 * led there through the project's own scripts and tasks. Code from this session belongs to no command that runs it.
 */
export class Ownership {
  owners: readonly Owner[] = [];
  private inherited: readonly Owner[] = [];

  constructor(private readonly commands: Command[]) {}

  noteSubcommands(subcommands: readonly string[]): void {
    const current = this.commands[this.owners.at(-1)?.command ?? -1];
    if (current) current.subcommands = subcommands;
  }

  inCommand<Result>(words: readonly string[], work: () => Result): Result {
    const wrappers = this.owners.slice(this.inherited.length).flatMap(({ command }) => {
      const outer = this.commands[command]?.words ?? [];
      const wrapping = outer.length - words.length;
      return wrapping > 0 && words.every((word, at) => at === 0 || word === outer[wrapping + at])
        ? { command, wrapping }
        : [];
    });
    const own = { command: this.commands.push({ words, subcommands: [] }) - 1, wrapping: 0 };
    return this.with([...this.inherited, ...wrappers, own], this.inherited, work);
  }

  /** For text that a command is given to run. */
  inCode<Result>(work: () => Result): Result {
    return this.with(this.inherited, this.inherited, work);
  }

  /** For a script or a task. */
  inFile<Result>(isNew: boolean, work: () => Result): Result {
    const owners = isNew ? [] : this.owners;
    return this.with(owners, owners, work);
  }

  private with<Result>(owners: readonly Owner[], inherited: readonly Owner[], work: () => Result): Result {
    const before = { owners: this.owners, inherited: this.inherited };
    Object.assign(this, { owners, inherited });
    try {
      return work();
    } finally {
      Object.assign(this, before);
    }
  }
}
