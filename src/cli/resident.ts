import { setTimeout } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { answers, type Endpoint, findResident, residentFile } from '../resident/endpoint.js';
import { IDLE_SECONDS, launch } from '../resident/launch.js';
import { userFolder } from '../state/store.js';
import { Problem } from '../text/problem.js';
import { printJson } from './output.js';

const PATIENCE_MS = 15_000;
const find = (): Promise<Endpoint | undefined> => findResident(userFolder(), 5000);

async function until(isDone: () => boolean | Promise<boolean>, otherwise: Problem): Promise<void> {
  for (const giveUp = Date.now() + PATIENCE_MS; !(await isDone()); await setTimeout(20)) {
    if (Date.now() > giveUp) throw otherwise;
  }
}

function seconds(typed: string): number {
  if (!(Number(typed) > 0)) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return Number(typed);
}

async function status({ json }: { json?: boolean }): Promise<void> {
  const found = await find();
  if (!found) process.exitCode = 1;
  if (json) printJson({ running: found !== undefined, pid: found?.pid ?? null });
  else if (found) console.log(`The resident is running, as process ${found.pid}.`);
  else console.log('No resident is running. Hooks work without one, and the next hook starts one.');
}

async function start({ idle, json }: { idle: number; json?: boolean }): Promise<void> {
  if (!(await find())) launch(userFolder(), idle);
  const failure = new Problem('the resident did not start', 'allow listening on 127.0.0.1, or set DEVOPS_RESIDENT=off');
  await until(async () => (await find()) !== undefined, failure);
  await status({ json });
}

export async function stopResident(): Promise<boolean> {
  const user = userFolder();
  const marker = residentFile('starting');
  // One that a hook has only just started would otherwise appear after we have looked.
  const isStarting = (): boolean => Date.now() - (user.stat(marker)?.modified ?? 0) < 3000;
  while (isStarting()) await setTimeout(20);
  const found = await find();
  // It leaves as soon as it sees that these are gone. A signal could hit another process, if it began in a container.
  for (const file of [marker, residentFile('endpoint')]) user.remove(file);
  if (!found) return false;
  const failure = new Problem('the resident did not stop', `end process ${found.pid} yourself`);
  await until(async () => !(await answers(found, 5000)), failure);
  return true;
}

export function register(program: Command): void {
  const resident = program
    .command('resident')
    .summary('manage the background process that keeps checks fast')
    .description(
      "Start, stop or ask after the resident: a background process that keeps the guard's checks fast. It starts by itself, and the guard also works without it.",
    )
    .addHelpText('after', '\nExample:\n  devops resident status');
  resident
    .command('start')
    .description('start it now, rather than at the next hook')
    .option('--idle <seconds>', 'leave after this long without a hook', seconds, IDLE_SECONDS)
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops resident start --idle 3600')
    .action(start);
  resident
    .command('stop')
    .description('stop it; the next hook starts another, unless DEVOPS_RESIDENT=off')
    .addHelpText('after', '\nExample:\n  devops resident stop')
    .action(async () => console.log((await stopResident()) ? 'The resident has stopped.' : 'No resident was running.'));
  resident
    .command('status')
    .description('say whether it is running; exit 1 if not')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops resident status --json')
    .action(status);
}
