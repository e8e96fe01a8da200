import { basename, dirname, join } from 'node:path';
import type { Files } from '../effects/world.js';
import { realPath } from './read.js';

/** Listing a large repository costs more than a few questions, and far less than one for each match of a glob. */
const ASKED_SINGLY = 3;

type Git = (folder: string, ...args: string[]) => string | undefined;

/** Every tracked file, and every folder that holds one. */
function trackedIn(git: Git, root: string): Set<string> | undefined {
  const listed = git(root, 'ls-files', '-z');
  if (listed === undefined) return undefined;
  const paths = new Set([root]);
  for (const name of listed.split('\0'))
    for (let path = join(root, name); !paths.has(path); path = dirname(path)) paths.add(path);
  return paths;
}

/** Whether git tracks a path that exists, or anything in it. Undefined where git cannot say. */
export function trackedTest(git: Git, checkoutOf: Files['checkoutOf']): Files['isTracked'] {
  const listings = new Map<string, Set<string> | undefined>();
  let asked = 0;
  return (path) => {
    if (++asked > ASKED_SINGLY && !path.includes('/.git/') && !process.env.GIT_DIR) {
      const folder = realPath(dirname(path));
      const root = checkoutOf(folder)?.root;
      if (!root) return undefined;
      if (!listings.has(root)) listings.set(root, trackedIn(git, root));
      const tracked = listings.get(root);
      if (tracked) return tracked.has(join(folder, basename(path)));
    }
    const listed = git(dirname(path), 'ls-files', '--', basename(path));
    return listed === undefined ? undefined : listed !== '';
  };
}
