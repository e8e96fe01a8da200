import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { execaSync } from 'execa';
import { offerFor } from '../confine/choose.js';
import { applyPlan } from '../install/apply.js';
import type { Installer, Scope } from '../install/installer.js';
import { DEFAULT_INSTALLER, INSTALLERS } from '../install/installers.js';
import { planWrapping } from '../install/mcp/plan.js';
import { type Plan, planInit } from '../install/plan.js';
import { isTeamProject } from '../install/team/committed.js';
import { runsFromCheckout, setEverywhere } from '../install/team/membership.js';
import { planJoin, planTeam, teamInstallers } from '../install/team/plan.js';
import { homeFolder, packageRoot } from '../platform/places.js';
import { codeCacheIn } from '../resident/code-cache.js';
import { noteLayered } from '../state/twins.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { agentsInUse, chosenAgents } from './chosen-agents.js';
import { checkHealth } from './health.js';
import { thisProject } from './input.js';
import { logInstall } from './install-log.js';
import { type InstallOptions, printPlan, scopeOf } from './install-report.js';
import { initManaged } from './managed.js';

/** Only for speed, so an install that we may not write to is left as it is. */
function compileForThisNode(): void {
  const dist = join(packageRoot(), 'dist');
  if (!existsSync(codeCacheIn(dist)))
    execaSync(process.execPath, [join(dist, 'compile.cjs')], { env: { NODE_OPTIONS: '' }, reject: false });
}

function wrappedLine(count: number, { user }: InstallOptions): string {
  if (count > 0)
    return `${count} MCP server${count === 1 ? ' is' : 's are'} wrapped. Restart the clients that use them.`;
  return `No MCP server was wrapped.${user ? '' : ' For those in your user settings, add --user.'}`;
}

function planFor(installers: Installer[], scope: Scope, { team }: InstallOptions): Plan {
  if (scope.kind === 'user') return planInit(installers, scope);
  if (team) return planTeam(installers, scope.root);
  return isTeamProject(scope.root) ? planJoin(installers, scope.root) : planInit(installers, scope);
}

/** So that even the first event that the team's hooks see beside the person's own is judged once. */
function expectTeamHooks(): void {
  const { root, user } = thisProject().store;
  for (const { name } of teamInstallers(root)) tried(() => noteLayered(user, name));
}

const TO_COMMIT =
  'Commit the files above that `git status` lists. Each teammate then runs `devops init` once, and `devops trust` if you add rules.';

async function init(options: InstallOptions & { agent?: string[]; mcp?: boolean }): Promise<void> {
  const scope = scopeOf(options);
  const { installers: named, clients } = chosenAgents(options.agent);
  const hookless = named && clients.find(({ isHookless }) => isHookless);
  if (hookless && !options.mcp)
    throw new Problem(`${hookless.title} has no hooks`, 'add --mcp to wrap its MCP servers');
  const chosen = named ?? agentsInUse(scope, options.mcp);
  const installers = named || chosen.length > 0 ? chosen : [DEFAULT_INSTALLER];
  const hasHooks = installers.length > 0;
  const plan = hasHooks ? planFor(installers, scope, options) : { changes: [], warnings: [] };
  const hooksChange = plan.changes.some(({ before, after }) => before !== after);
  const wrapped = options.mcp ? [wrappedLine(planWrapping(plan, clients, scope), options)] : [];
  if (!options.dryRun) {
    applyPlan(plan);
    const { root } = thisProject().store;
    if (hasHooks && options.user && !runsFromCheckout(root)) setEverywhere(true, root);
    expectTeamHooks();
    await logInstall('installed', plan, options);
    compileForThisNode();
  }
  const titles = installers.map(({ title }) => title).join(', ');
  if (installers !== chosen)
    plan.warnings.unshift(`No agent was found on this machine, so the hooks are for ${titles}.`);
  const hooks = hasHooks ? [`Hooks are ${hooksChange ? '' : 'already '}set up for ${titles}.`] : [];
  const closing = (changed: boolean): string =>
    [...hooks, ...wrapped, ...(changed ? (options.team ? [TO_COMMIT] : []) : ['Nothing to change.'])].join(' ');
  if (options.dryRun) printPlan(plan, options, closing);
  else {
    const health = checkHealth(installers, clients, named !== undefined && !options.team);
    printPlan(plan, options, closing, health, offerFor(installers, thisProject().store.root));
  }
  if (hasHooks && !options.dryRun && !options.json && existsSync(join(homeFolder(), '.claude/projects')))
    console.log(
      'To see which rules would have spared you most questions so far: devops replay ~/.claude/projects --suggest',
    );
}

export function register(program: Command): void {
  program
    .command('init')
    .summary('guard the coding agents in this project')
    .description(
      'Guard the coding agents found on this machine, in this project. It adds hooks to their settings: small programs that an agent runs before and after each tool call. Your other settings stay, and `devops uninstall` undoes it.',
    )
    .option('--agent <name...>', `only these agents (${INSTALLERS.map(({ name }) => name).join(', ')})`)
    .option('--mcp', 'also guard their MCP servers, and those of claude-desktop and vscode')
    .option('--user', 'for all of your projects, not only this one')
    .addOption(
      new Option('--team', "write hooks, and files for your team's rules, to commit for everyone who clones").conflicts(
        ['user', 'mcp'],
      ),
    )
    .addOption(
      new Option(
        '--managed',
        "for every user of this machine, in the agents' system-wide settings (needs root)",
      ).conflicts(['user', 'mcp', 'team']),
    )
    .option('--dry-run', 'list the files that would change')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      '\nExample:\n  devops init\n  devops init --team\n  devops init --agent claude-code --dry-run',
    )
    .action((options) => (options.managed ? initManaged(options) : init(options)));
}
