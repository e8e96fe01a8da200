import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { execaSync } from 'execa';
import { applyPlan } from '../install/apply.js';
import { DEFAULT_INSTALLER, INSTALLERS, installersFound, installersNamed } from '../install/installers.js';
import { planInit } from '../install/plan.js';
import { packageRoot } from '../platform/places.js';
import { codeCacheIn } from '../resident/code-cache.js';
import { checkHealth } from './health.js';
import { type InstallOptions, printPlan, scopeOf } from './install-report.js';

/** Only for speed, so an install that we may not write to is left as it is. */
function compileForThisNode(): void {
  const dist = join(packageRoot(), 'dist');
  if (!existsSync(codeCacheIn(dist)))
    execaSync(process.execPath, [join(dist, 'compile.cjs')], { env: { NODE_OPTIONS: '' }, reject: false });
}

function init(options: InstallOptions & { agent?: string[] }): void {
  const scope = scopeOf(options);
  const chosen = options.agent ? installersNamed(options.agent) : installersFound(scope);
  const installers = chosen.length > 0 ? chosen : [DEFAULT_INSTALLER];
  const plan = planInit(installers, scope);
  if (!options.dryRun) {
    applyPlan(plan);
    compileForThisNode();
  }
  const titles = installers.map(({ title }) => title).join(', ');
  if (chosen.length === 0) plan.warnings.unshift(`No agent was found on this machine, so the hooks are for ${titles}.`);
  const closing = (changed: boolean): string =>
    changed ? `Hooks are wired for ${titles}.` : `Hooks are already wired for ${titles}. Nothing to change.`;
  printPlan(plan, options, closing, options.dryRun ? undefined : checkHealth(installers));
  if (!options.dryRun && !options.json)
    console.log(
      'To see which rules would have spared you most questions so far: devops replay ~/.claude/projects --suggest',
    );
}

export function register(program: Command): void {
  program
    .command('init')
    .description('wire the hooks into the coding agents on this machine')
    .option('--agent <name...>', `only these agents (${INSTALLERS.map(({ name }) => name).join(', ')})`)
    .option('--user', 'for all of your projects, not only this one')
    .option('--dry-run', 'list the files that would change')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExample:\n  $ devops init --agent claude-code --dry-run')
    .action(init);
}
