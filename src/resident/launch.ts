import { join } from 'node:path';
import { claimStart, startDetached } from '../platform/background.js';
import { type Folder, now, record } from '../platform/folder.js';
import { packageRoot } from '../platform/places.js';
import { residentFile } from './endpoint.js';

export const IDLE_SECONDS = 15 * 60;
/** V8 would otherwise let the heap grow to several times what is in use. */
const NODE_FLAGS = ['--max-semi-space-size=2', '--max-old-space-size=256'];

/** Starts a resident and does not wait for it. It gets none of the agent's environment but where our state is. */
export function launch(user: Folder, idleSeconds: number = IDLE_SECONDS): void {
  const { HOME, XDG_STATE_HOME } = process.env;
  user.mark(residentFile('starting'), record({ ts: now() }));
  startDetached([...NODE_FLAGS, join(packageRoot(), 'dist/resident.cjs'), String(idleSeconds)], {
    HOME,
    XDG_STATE_HOME,
  });
}

/** For a hook that ran cold. Of many such hooks at once, one starts a resident. */
export function launchForLater(user: Folder): void {
  if (process.env.DEVOPS_RESIDENT?.toLowerCase() === 'off') return;
  try {
    if (claimStart(user, residentFile('starting'))) launch(user);
  } catch {
    // The hook has its answer, and the next one can run cold too.
  }
}
