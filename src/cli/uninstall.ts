import type { Command } from 'commander';
import { applyPlan } from '../install/apply.js';
import { namesHooks } from '../install/files.js';
import { INSTALLERS, installersNamed } from '../install/installers.js';
import { type Plan, planUninstall } from '../install/plan.js';
import { installs } from '../install/records.js';
import { findProject } from '../platform/project.js';
import { visibleLine } from '../text/display.js';
import { type InstallOptions, printPlan, scopeOf } from './install-report.js';
import { stopResident } from './resident.js';

/** In a project, every agent keeps its hooks under one hidden folder at the root. */
const BELOW_ROOT = /\/\.[^/]+(?:\/[^/.][^/]*)+$/;

/** Hooks that outlive the package block every call, so the person must learn of each place that still has some. */
function remaining({ changes }: Plan): string[] {
  const users = INSTALLERS.flatMap((installer) => installer.wiring({ kind: 'user' })).map(({ file }) => file);
  const places = [...users, ...installs.files().sort()]
    .filter((file) => namesHooks(file) && !changes.some((change) => change.file === file))
    .map((file) =>
      users.includes(file)
        ? 'your user settings (`devops uninstall --user`)'
        : visibleLine(file.replace(BELOW_ROOT, '')),
    );
  if (places.length === 0) return [];
  return [`Hooks remain in ${[...new Set(places)].join(', ')}. Uninstall those too before you remove the package.`];
}

async function uninstall(options: InstallOptions & { agent?: string[] }): Promise<void> {
  const chosen = options.agent ? installersNamed(options.agent) : INSTALLERS;
  const kept = INSTALLERS.filter((installer) => !chosen.includes(installer));
  const plan = planUninstall(chosen, kept, scopeOf(options));
  if (!options.agent) plan.warnings.push(...remaining(plan));
  if (!options.dryRun) {
    applyPlan(plan);
    // Where hooks remain in other projects, the next of them starts another.
    await stopResident();
  }
  const hooks = options.agent ? `hooks for ${chosen.map(({ title }) => title).join(', ')}` : 'hooks';
  const nothing = options.user
    ? `Your user settings have no devops ${hooks}. For those of a project, run \`devops uninstall\` in it.`
    : `${visibleLine(findProject(process.cwd()).root)} has no devops ${hooks}. For those in your user settings, run \`devops uninstall --user\`.`;
  printPlan(plan, options, (changed) =>
    changed ? `The ${hooks} are removed. Logs and other state are kept.` : nothing,
  );
}

export function register(program: Command): void {
  program
    .command('uninstall')
    .description('take out what `devops init` put in, and keep everything else')
    .option('--agent <name...>', 'only these agents; default: all')
    .option('--user', 'undo `devops init --user`')
    .option('--dry-run', 'list the files that would change')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExample:\n  $ devops uninstall --dry-run')
    .action(uninstall);
}
