import { Command, CommanderError } from 'commander';
import { homeFolder, packageVersion } from '../platform/places.js';
import { codeOf } from '../platform/read.js';
import { visible } from '../text/display.js';
import { explainError } from '../text/problem.js';
import * as approve from './approve.js';
import * as boundary from './boundary.js';
import * as clear from './clear.js';
import * as completion from './completion.js';
import * as control from './control.js';
import * as demo from './demo.js';
import * as doctor from './doctor.js';
import * as explain from './explain.js';
import { groupHelp } from './help.js';
import * as init from './init.js';
import * as log from './log.js';
import * as mcp from './mcp.js';
import * as model from './model.js';
import * as operator from './operator.js';
import { printOverview } from './overview.js';
import * as permissions from './permissions.js';
import * as redteam from './redteam.js';
import * as reject from './reject.js';
import * as replay from './replay.js';
import * as report from './report.js';
import * as resident from './resident.js';
import * as rotateKey from './rotate-key.js';
import * as run from './run.js';
import * as scan from './scan.js';
import * as status from './status.js';
import { refuseUnknownCommand } from './suggest.js';
import * as trust from './trust.js';
import * as uninstall from './uninstall.js';
import * as verify from './verify.js';

export const program: Command = new Command('devops')
  .description(
    'Guards coding agents against prompt injection: it checks what an agent reads, and stops a risky action until you say yes.',
  )
  .version(packageVersion())
  .exitOverride()
  .enablePositionalOptions()
  .showHelpAfterError('(add --help for usage)');

for (const command of [
  init,
  doctor,
  run,
  mcp,
  demo,
  status,
  approve,
  reject,
  permissions,
  clear,
  log,
  report,
  explain,
  replay,
  redteam,
  scan,
  model,
  boundary,
  verify,
  trust,
  rotateKey,
  operator,
  control,
  resident,
  completion,
  uninstall,
]) {
  command.register(program);
}
groupHelp(program);

/** No command is still misuse to a script, whose variable may have been empty: the status stays 2. */
function withoutCommand(): void {
  process.exitCode = 2;
  printOverview();
  if (!process.stdout.isTTY) console.error(`Usage: devops ${program.usage()}`);
}

export async function main(): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? undefined : 2));

  try {
    if (process.env.HOME !== undefined) process.env.HOME = homeFolder();
    const words = process.argv.slice(2);
    if (words.length === 0) return withoutCommand();
    refuseUnknownCommand(program, words);
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) console.error(`devops: ${visible(explainError(error))}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }
}
