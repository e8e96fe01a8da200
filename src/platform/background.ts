import { type Folder, now, record } from './folder.js';

/** A marker that nothing has renewed for this long stands for no process. So a start that fails is retried this often. */
export const STALE_MS = 30_000;

/** Of many hooks that would start the same process at once, one gets true. */
export function claimStart(user: Folder, marker: string): boolean {
  const modified = user.stat(marker)?.modified;
  if (modified !== undefined && Math.abs(Date.now() - modified) <= STALE_MS) return false;
  if (modified !== undefined) user.remove(marker);
  return user.create(marker, record({ ts: now() }));
}

/** Starts Node.js with no more than this environment, and does not wait for it. */
export function startDetached(args: readonly string[], env: NodeJS.ProcessEnv): void {
  const { spawn }: typeof import('node:child_process') = require('node:child_process');
  spawn(process.execPath, args, { cwd: '/', env, detached: true, stdio: 'ignore' })
    .on('error', () => undefined)
    .unref();
}
