import { INSTALLERS, installersNamed } from '../install/installers.js';
import { MANAGED } from '../install/managed/agents.js';
import { flawAt, flawInInstall } from '../install/managed/ownership.js';
import { applyManaged, planManaged, planUnmanaged } from '../install/managed/plan.js';
import type { Plan } from '../install/plan.js';
import { packageRoot } from '../platform/places.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { logInstall } from './install-log.js';
import { type InstallOptions, printPlan } from './install-report.js';

type Options = InstallOptions & { agent?: string[] };

async function apply(event: 'installed' | 'uninstalled', plan: Plan, options: Options): Promise<void> {
  if (options.dryRun) return;
  applyManaged(plan);
  await logInstall(event, plan, options);
}

function requireRoot(command: string, { dryRun }: Options): void {
  if (dryRun || process.getuid?.() === 0) return;
  throw new Problem(
    'only root can change system-wide settings',
    `run \`sudo devops ${command} --managed\`, or add --dry-run to see what would change`,
  );
}

/** Hooks that a user can rewrite enforce nothing, and would run that user's code as everybody else. */
function objections({ changes }: Plan): Problem[] {
  const code = flawInInstall(packageRoot()) ?? flawAt(process.execPath);
  const reinstall = 'install Node.js and devops-guard as root, in a place such as /usr/local, and run that copy';
  return [
    ...(code ? [new Problem(`this install cannot serve every user: ${code}`, reinstall)] : []),
    ...changes
      .flatMap(({ file }) => flawAt(file) ?? [])
      .map((flaw) => new Problem(flaw, 'give it to root, readable by all and writable by nobody else')),
  ];
}

export async function initManaged(options: Options): Promise<void> {
  requireRoot('init', options);
  const plan = planManaged(options.agent ? installersNamed(options.agent) : INSTALLERS);
  const problems = objections(plan);
  if (!options.dryRun && problems[0]) throw problems[0];
  await apply('installed', plan, options);
  const agents = plan.changes.flatMap(({ installer }) => installer ?? []);
  plan.warnings.push(
    ...agents
      .filter(({ name }) => !MANAGED[name]?.isFirm)
      .map(({ name, title }) => `${title} enforces them weakly. ${MANAGED[name]?.gap}`),
    ...problems.map(({ message, fix }) => `Without --dry-run this is refused, because ${message}. Fix: ${fix}.`),
  );
  for (const { file, before, after = '' } of options.dryRun && !options.json ? plan.changes : []) {
    if (before !== after) console.log(`# ${visibleLine(file)}\n${after.split(/\r?\n/).map(visibleLine).join('\n')}`);
  }
  const titles = agents.map(({ title }) => title).join(', ');
  printPlan(plan, options, (changed) =>
    changed
      ? `Managed hooks are set up for ${titles}. Check them as a user, with \`devops doctor\`.`
      : 'Nothing to change.',
  );
}

export async function uninstallManaged(options: Options): Promise<void> {
  requireRoot('uninstall', options);
  const plan = planUnmanaged(options.agent ? installersNamed(options.agent) : INSTALLERS);
  await apply('uninstalled', plan, options);
  printPlan(plan, options, (changed) => (changed ? 'The managed hooks are removed.' : 'There are no managed hooks.'));
}
