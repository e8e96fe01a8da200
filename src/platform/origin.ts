import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { orElse } from './read.js';

const MAX_ENTRIES = 2000;

/** A move renews only the time of the last change of status. So does a new hard link, which package managers make. */
function wasMoved(stats: Stats, since: number): boolean {
  const isOlder = stats.birthtimeMs < since && stats.mtimeMs < since;
  return isOlder && stats.ctimeMs >= since && (stats.isDirectory() || (stats.isFile() && stats.nlink === 1));
}

/** By the times of the entries nearest to the top. A folder too large to go through is never `made`. */
export function originOf(root: string, since: number): 'made' | 'moved' | undefined {
  const paths = [root];
  let isNew = true;
  return orElse(undefined, root, () => {
    for (const [index, path] of paths.entries()) {
      if (index >= MAX_ENTRIES) return undefined;
      const stats = lstatSync(path);
      if (wasMoved(stats, since)) return 'moved';
      // A link has nothing in it to go by, and its other times can be set back.
      if (index === 0 && stats.isSymbolicLink() && stats.ctimeMs >= since) return 'made';
      isNew &&= stats.birthtimeMs >= since && stats.mtimeMs >= since;
      if (stats.isDirectory() && paths.length <= MAX_ENTRIES)
        paths.push(
          ...readdirSync(path)
            .slice(0, MAX_ENTRIES)
            .map((name) => `${path}/${name}`),
        );
    }
    return isNew ? 'made' : undefined;
  });
}
