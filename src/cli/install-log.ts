import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { thisMachine } from '../guard/machine.js';
import type { Plan } from '../install/plan.js';
import { noProjectRoot } from '../platform/project.js';
import { logEvent } from '../state/events.js';
import type { Store } from '../state/store.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { thisProject } from './input.js';
import type { InstallOptions } from './install-report.js';
import { approverIdentity } from './person.js';

function noProject(): Store {
  const root = noProjectRoot();
  mkdirSync(root, { recursive: true, mode: 0o700 });
  return thisMachine().storeOf({ root, repository: root });
}

/** A log that cannot be written gets a warning: broken state is one reason to uninstall. */
export async function logInstall(
  event: 'installed' | 'uninstalled',
  plan: Plan,
  options: InstallOptions,
): Promise<void> {
  const changes = plan.changes.filter(({ before, after }) => before !== after);
  if (changes.length === 0) return;
  const here = thisProject().store;
  // A command for the user leaves no state in whatever folder it is typed in.
  const isElsewhere = options.user && !existsSync(join(here.root, '.git'));
  const fields = {
    for: options.team ? 'team' : options.user ? 'user' : 'project',
    agents: [...new Set(changes.flatMap(({ installer }) => installer?.name ?? []))],
    files: changes.map(({ file }) => file),
    approver: await approverIdentity(here.root),
  };
  const { fault } = tried(() => logEvent(isElsewhere ? noProject() : here, event, fields));
  if (fault) plan.warnings.push(visibleLine(`This could not be logged: ${fault.message}. Fix: ${fault.fix}.`));
}
