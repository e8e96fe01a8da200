import { type Command, Option } from 'commander';
import { tidy } from '../confine/tidy.js';
import { applyPlan } from '../install/apply.js';
import { namesHooks, realLocation } from '../install/files.js';
import type { Installer, Scope } from '../install/installer.js';
import { INSTALLERS } from '../install/installers.js';
import { namesWrapper, planUnwrapping } from '../install/mcp/plan.js';
import { readSettings } from '../install/mcp/servers.js';
import { type Plan, planUninstall } from '../install/plan.js';
import { installs, wraps } from '../install/records.js';
import { isTeamProject } from '../install/team/committed.js';
import { membership, setEverywhere } from '../install/team/membership.js';
import { planLeave } from '../install/team/plan.js';
import { findProject } from '../platform/project.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { chosenAgents } from './chosen-agents.js';
import { thisProject } from './input.js';
import { logInstall } from './install-log.js';
import { type InstallOptions, printPlan, scopeOf } from './install-report.js';
import { uninstallManaged } from './managed.js';
import { stopResident } from './resident.js';

/** In a project, every agent keeps its hooks under one hidden folder at the root. */
const BELOW_ROOT = /\/\.[^/]+(?:\/[^/.][^/]*)+$/;

/** Hooks that outlive the package block every call, so the person must learn of each place that still has some. */
function remaining({ changes }: Plan, { user }: InstallOptions): string[] {
  const users = INSTALLERS.flatMap((installer) => installer.wiring({ kind: 'user' })).map(({ file }) => file);
  const places = [...users, ...installs.files().sort()]
    .filter((file) => namesHooks(file) && !changes.some((change) => change.file === file))
    .map((file) =>
      users.includes(file)
        ? 'your user settings (`devops uninstall --user`)'
        : visibleLine(file.replace(BELOW_ROOT, '')),
    );
  const here = findProject(process.cwd()).root;
  places.push(
    ...membership()
      .joined.filter((root) => user || root !== realLocation(here))
      .map(visibleLine),
  );
  if (places.length === 0) return [];
  return [`Hooks remain in ${[...new Set(places)].join(', ')}. Uninstall those too before you remove the package.`];
}

/** A wrapped server cannot start once the package is gone. */
function stillWrapped({ changes }: Plan): string[] {
  const textOf = (file: string): string | undefined =>
    changes.find((change) => realLocation(change.file) === file)?.after ?? tried(() => readSettings(file)).value;
  const files = wraps.files().filter((file) => namesWrapper(textOf(file)));
  if (files.length === 0) return [];
  return [
    `MCP servers stay wrapped in ${files.sort().map(visibleLine).join(', ')}. Run \`devops uninstall\` in their project, or with --user, before you remove the package.`,
  ];
}

function planFor(chosen: Installer[], kept: Installer[], scope: Scope, { team = false }: InstallOptions): Plan {
  // A branch without the team's hooks is still a project that the person has set up.
  const isTeams =
    scope.kind === 'project' && (isTeamProject(scope.root) || membership().joined.includes(realLocation(scope.root)));
  return isTeams ? planLeave(chosen, kept, scope.root, team) : planUninstall(chosen, kept, scope);
}

function hasUserHooks(): boolean {
  return INSTALLERS.some((installer) => installer.wiring({ kind: 'user' }).some(({ file }) => namesHooks(file)));
}

async function uninstall(options: InstallOptions & { agent?: string[] }): Promise<void> {
  const { installers: chosen = INSTALLERS, clients } = chosenAgents(options.agent);
  const kept = INSTALLERS.filter((installer) => !chosen.includes(installer));
  const scope = scopeOf(options);
  if (!options.dryRun) tidy(thisProject().store);
  const plan = chosen.length > 0 ? planFor(chosen, kept, scope, options) : { changes: [], warnings: [] };
  if (!options.agent) plan.warnings.push(...remaining(plan, options));
  const hadHooks = plan.changes.some(({ before, after }) => before !== after);
  planUnwrapping(plan, clients, scope);
  if (!options.agent) plan.warnings.push(...stillWrapped(plan));
  if (!options.dryRun) {
    applyPlan(plan);
    if (options.user && !hasUserHooks()) setEverywhere(false, thisProject().store.root);
    await logInstall('uninstalled', plan, options);
    // Where hooks remain in other projects, the next of them starts another.
    await stopResident();
  }
  const named =
    chosen.length > 0 ? `hooks for ${chosen.map(({ title }) => title).join(', ')}` : 'proxy for that client';
  const hooks = options.agent ? named : 'hooks';
  const done = [
    ...(hadHooks ? [`The ${hooks} are removed.`] : []),
    ...(plan.changes.some((change) => change.wraps) ? ['The MCP servers are unwrapped.'] : []),
    ...(options.team ? ['Commit what `git status` lists.'] : []),
  ];
  const nothing = options.user
    ? `Your user settings have no devops ${hooks}. For those of a project, run \`devops uninstall\` in it.`
    : `${visibleLine(findProject(process.cwd()).root)} has no devops ${hooks}. For those in your user settings, run \`devops uninstall --user\`.`;
  const state = `Logs, rules and keys are kept, in each project's .workflow/state and in ${visibleLine(thisProject().store.user.path)}.`;
  printPlan(plan, options, (changed) => (changed ? `${done.join(' ')} ${state}` : nothing));
}

export function register(program: Command): void {
  program
    .command('uninstall')
    .summary('take the guard out again')
    .description("Take out what `devops init` put into your agents' settings, and keep everything else.")
    .option('--agent <name...>', 'only these agents; default: all')
    .option('--user', 'undo `devops init --user`')
    .addOption(
      new Option(
        '--team',
        'also take out what `devops init --team` wrote, for everyone; the rules in governance/ stay',
      ).conflicts('user'),
    )
    .addOption(new Option('--managed', 'undo `devops init --managed` (needs root)').conflicts(['user', 'team']))
    .option('--dry-run', 'list the files that would change')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExample:\n  devops uninstall --dry-run')
    .action((options) => (options.managed ? uninstallManaged(options) : uninstall(options)));
}
