import type { Offer } from '../confine/choose.js';
import { UNTESTED } from '../confine/prerequisites.js';
import type { Scope } from '../install/installer.js';
import type { Change, Plan } from '../install/plan.js';
import { STARTER_PURPOSE } from '../install/team/starter.js';
import { findProject } from '../platform/project.js';
import { visibleLine } from '../text/display.js';
import { type Health, printHealth } from './health.js';

export interface InstallOptions {
  user?: boolean;
  team?: boolean;
  managed?: boolean;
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

function offerText({ available, tested, commands, faults }: Offer): string {
  if (!available) {
    const needs = faults.map(({ problem, fix }) => visibleLine(`${problem} (${fix})`));
    return `Confinement (\`devops run\`), a sandbox that also holds code that hides what it does, cannot work here yet: ${needs.join('; ')}.`;
  }
  const start = commands.length > 1 ? commands.join('` or `') : 'devops run';
  return [
    `Hooks cannot see what a test or script does once it runs. To confine those too, start your agent with \`${start}\`:`,
    'its commands then reach only listed hosts, and cannot read your credentials or switch the guard off.',
    ...(tested ? [] : [UNTESTED]),
  ].join('\n');
}

/** Prints what `init` or `uninstall` did. `closing` words the last line, given whether any file changed. */
export function printPlan(
  plan: Plan,
  options: InstallOptions,
  closing: (changed: boolean) => string,
  health?: Health,
  confinement?: Offer,
): void {
  const changes = plan.changes
    .filter(({ before, after }) => before !== after)
    .map((change) => ({
      file: change.file,
      action: actionOf(change),
      purpose: change.purpose,
      ...(options.managed && options.dryRun && { text: change.after }),
    }));
  if (options.json) {
    const agents = [...new Set(plan.changes.flatMap(({ installer }) => installer?.name ?? []))];
    const scope = (['managed', 'team', 'user'] as const).find((flag) => options[flag]) ?? 'project';
    console.log(
      JSON.stringify({
        scope,
        dry_run: Boolean(options.dryRun),
        agents,
        changes,
        warnings: plan.warnings,
        health,
        confinement,
      }),
    );
    return;
  }
  for (const { file, action, purpose } of changes) {
    const what = purpose === STARTER_PURPOSE ? "for your team's rules; only commented-out examples" : purpose;
    console.log(`${options.dryRun ? `Would ${action}` : DONE[action]} ${visibleLine(file)} (${what})`);
  }
  console.log(options.dryRun && changes.length > 0 ? 'Dry run: nothing was changed.' : closing(changes.length > 0));
  for (const warning of plan.warnings) console.error(`Warning: ${warning}`);
  if (!health) return;
  console.log();
  printHealth(health, false);
  if (confinement) console.log(offerText(confinement));
}
