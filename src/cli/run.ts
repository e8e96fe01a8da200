import { constants } from 'node:os';
import type { Command } from 'commander';
import { projectAgent } from '../confine/choose.js';
import { planRun } from '../confine/plan.js';
import { isMacOs, isTested, UNTESTED } from '../confine/prerequisites.js';
import { sandboxFor } from '../confine/sandboxes.js';
import { settingsFileOf, startAgent } from '../confine/start.js';
import { visibleLine } from '../text/display.js';
import { mapStrings } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { checkHealth, faultLines } from './health.js';
import { sound, thisProject } from './input.js';
import { printJson } from './output.js';

/** A flag in the agent's place is an argument for the project's agent. */
function agentAndArguments(first: string | undefined, rest: string[]): [string, string[]] {
  if (first !== undefined && !first.startsWith('-')) return [first, withoutSeparator(rest)];
  const program = projectAgent(thisProject().store);
  console.error(`devops: this project's agent is ${sandboxFor(program).installer.title}.`);
  return [program, first === undefined ? [] : [first, ...rest]];
}

async function run(typed: string, given: string[], { dryRun }: { dryRun?: boolean }): Promise<void> {
  const sandbox = sandboxFor(typed);
  const { name, title } = sandbox.installer;
  const context = sound(thisProject());
  const plan = planRun(context, sandbox, typed, given);
  const health = checkHealth([sandbox.installer], [], true);
  const faults = [...plan.faults, ...health.faults, ...health.agents.flatMap((agent) => agent.faults)];
  const notes = [
    ...(isMacOs() ? [UNTESTED] : []),
    ...health.ignored.map(({ file, what, fix }) => `${what} in ${file} is ignored. Fix: ${fix}.`),
    ...(plan.unfiltered ? [plan.unfiltered] : []),
    ...plan.leftOut.map(
      (host) =>
        `${host} is left out, since it would open the resident's port too. Fix: serve on 127.0.0.2 and list that.`,
    ),
  ];
  for (const note of notes) console.error(`devops: ${visibleLine(note)}`);
  if (dryRun) {
    const { program, settings, variables } = plan;
    const command = [program, ...plan.args(settingsFileOf(context.store, plan.id))];
    const hosts = { open: plan.confinement.lists.open, read: plan.confinement.lists.read };
    printJson(
      mapStrings({ agent: name, tested: isTested(), command, environment: variables, settings, hosts, faults }, redact),
    );
  }
  if (faults.length > 0) {
    const heading = `devops: ${title} ${dryRun ? 'would not be' : 'was not'} started, because it cannot be confined.`;
    console.error([heading, ...faults.flatMap(faultLines)].join('\n'));
    process.exitCode = dryRun ? 1 : 2;
  } else if (!dryRun) {
    const { status, signal } = await startAgent(context, name, plan);
    // For the few signals that Node.js ignores, the status is the one that a shell would report.
    process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 2);
    // The lock's library listens for signals, and would turn this one into an exit status.
    if (signal && signal !== 'SIGUSR1') process.removeAllListeners(signal).kill(process.pid, signal);
  }
}

/** In `run AGENT -- ARGUMENT`, the first `--` of the line is ours. */
function withoutSeparator(given: string[]): string[] {
  return process.argv.indexOf('--') === process.argv.length - given.length ? given.slice(1) : given;
}

export function register(program: Command): void {
  program
    .command('run')
    .summary('start Claude Code or Codex in a sandbox')
    .description(
      'Start Claude Code or Codex with its commands in a sandbox, where they reach only listed hosts and cannot read your credentials. This also holds tests and scripts, whose doings the guard cannot see otherwise.',
    )
    .passThroughOptions()
    .usage('[--dry-run] [-- AGENT [ARGUMENT...]]')
    .argument('[agent]', "claude or codex, or the path of one; default: this project's")
    .argument('[arguments...]', "the agent's own")
    .option('--dry-run', 'print the command and the settings as JSON and start nothing; exit 1 if it would refuse')
    .option('--json', 'the same as --dry-run')
    .addHelpText('after', "\nExample:\n  devops run -- claude --continue\n\nThe exit status is the agent's.")
    .action((typed: string | undefined, given: string[], options: { dryRun?: boolean; json?: boolean }) =>
      run(...agentAndArguments(typed, given), { dryRun: options.dryRun || options.json }),
    );
}
