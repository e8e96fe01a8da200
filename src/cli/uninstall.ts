import type { Command } from 'commander';
import { applyPlan } from '../agents/install/apply.js';
import { planUninstall } from '../agents/install/plan.js';
import { INSTALLERS } from '../agents/installers.js';
import { findProject } from '../config/project.js';
import { visibleLine } from '../text/display.js';
import { type InstallOptions, printPlan, scopeOf } from './install-report.js';
import { stopResident } from './resident.js';

async function uninstall(options: InstallOptions): Promise<void> {
  const plan = planUninstall(INSTALLERS, scopeOf(options));
  if (!options.dryRun) {
    applyPlan(plan);
    // Where hooks remain in other projects, the next of them starts another.
    await stopResident();
  }
  const nothing = options.user
    ? 'Your user settings have no devops hooks. For those of a project, run `devops uninstall` in it.'
    : `${visibleLine(findProject(process.cwd()).root)} has no devops hooks. For those in your user settings, run \`devops uninstall --user\`.`;
  printPlan(plan, options, (changed) => (changed ? 'The hooks are removed. Logs and other state are kept.' : nothing));
}

export function register(program: Command): void {
  program
    .command('uninstall')
    .description('take out what `devops init` put in, and keep everything else')
    .option('--user', 'undo `devops init --user`')
    .option('--dry-run', 'list the files that would change')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExample:\n  $ devops uninstall --dry-run')
    .action(uninstall);
}
