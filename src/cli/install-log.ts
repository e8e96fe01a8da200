import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { thisMachine } from '../guard/machine.js';
import type { Plan } from '../install/plan.js';
import { userDataDir, userStateDir } from '../platform/places.js';
import { noProjectRoot } from '../platform/project.js';
import { logEvent } from '../state/events.js';
import type { Store } from '../state/store.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { thisProject } from './input.js';
import type { InstallOptions } from './install-report.js';
import { approverIdentity } from './person.js';

function noProject(): Store {
  const root = noProjectRoot();
  mkdirSync(root, { recursive: true, mode: 0o700 });
  return thisMachine().storeOf({ root, repository: root });
}

function ownerOf(path: string): number {
  return existsSync(path) ? statSync(path).uid : ownerOf(dirname(path));
}

export function storeFor({ managed, user }: InstallOptions): Store {
  if (managed) {
    // Root's files in a person's checkout or state would make their hooks refuse. Some sudo keeps HOME.
    if ([userDataDir(), userStateDir()].some((folder) => ownerOf(folder) !== process.getuid?.()))
      throw new Problem("the state folder is another user's", 'next time, use `sudo -H`');
    return noProject();
  }
  const here = thisProject().store;
  // A command for the user leaves no state in whatever folder it is typed in.
  return user && !existsSync(join(here.root, '.git')) ? noProject() : here;
}

/** A log that cannot be written gets a warning: broken state is one reason to uninstall. */
export async function logInstall(
  event: 'installed' | 'uninstalled',
  plan: Plan,
  options: InstallOptions,
): Promise<void> {
  const changes = plan.changes.filter(({ before, after }) => before !== after);
  if (changes.length === 0) return;
  const fields = {
    for: (['managed', 'team', 'user'] as const).find((flag) => options[flag]) ?? 'project',
    agents: [...new Set(changes.flatMap(({ installer }) => installer?.name ?? []))],
    files: changes.map(({ file }) => file),
    approver: await approverIdentity(process.cwd()),
  };
  const { fault } = tried(() => logEvent(storeFor(options), event, fields));
  if (fault) plan.warnings.push(visibleLine(`This could not be logged: ${fault.message}. Fix: ${fault.fix}.`));
}
