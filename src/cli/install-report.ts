import type { Scope } from '../install/installer.js';
import type { Change, Plan } from '../install/plan.js';
import { findProject } from '../platform/project.js';
import { visibleLine } from '../text/display.js';
import { type Health, printHealth } from './health.js';

export interface InstallOptions {
  user?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const DONE = { create: 'Created', update: 'Updated', delete: 'Deleted' };

export function scopeOf(options: InstallOptions): Scope {
  return options.user ? { kind: 'user' } : { kind: 'project', root: findProject(process.cwd()).root };
}

function actionOf({ before, after }: Change): keyof typeof DONE {
  if (before === undefined) return 'create';
  return after === undefined ? 'delete' : 'update';
}

/** Prints what `init` or `uninstall` did. `closing` words the last line, given whether any file changed. */
export function printPlan(
  plan: Plan,
  options: InstallOptions,
  closing: (changed: boolean) => string,
  health?: Health,
): void {
  const changes = plan.changes
    .filter(({ before, after }) => before !== after)
    .map((change) => ({ file: change.file, action: actionOf(change), purpose: change.purpose }));
  if (options.json) {
    const agents = [...new Set(plan.changes.flatMap(({ installer }) => installer?.name ?? []))];
    const scope = options.user ? 'user' : 'project';
    console.log(
      JSON.stringify({ scope, dry_run: Boolean(options.dryRun), agents, changes, warnings: plan.warnings, health }),
    );
    return;
  }
  for (const { file, action, purpose } of changes) {
    console.log(`${options.dryRun ? `Would ${action}` : DONE[action]} ${visibleLine(file)} (${purpose})`);
  }
  console.log(options.dryRun && changes.length > 0 ? 'Dry run: nothing was changed.' : closing(changes.length > 0));
  for (const warning of plan.warnings) console.error(`Warning: ${warning}`);
  if (!health) return;
  console.log();
  printHealth(health, false);
}
