import { lstatSync, readdirSync } from 'node:fs';

/** A shorter listing costs no more than the look at its folder. */
const MANY_NAMES = 50;
const MAX_FOLDERS = 64;
/** Some file systems give all changes within this the same time. */
const SETTLED_MS = 2000;

const long = new Map<string, { stamp?: string; names: readonly string[] }>();

/** Nobody can set the time of a change, as they can that of a modification. Undefined while it proves nothing. */
function stampOf(folder: string): string | undefined {
  const { dev, ino, ctimeMs } = lstatSync(folder);
  return Date.now() - ctimeMs > SETTLED_MS ? `${dev} ${ino} ${ctimeMs}` : undefined;
}

/** The names in a folder. A warm process gives the very same long list for as long as the folder has not changed. */
export function namesIn(folder: string): readonly string[] {
  const known = long.get(folder);
  const stamp = known && stampOf(folder);
  if (known && stamp !== undefined && stamp === known.stamp) return known.names;
  const names = readdirSync(folder);
  long.delete(folder);
  if (long.size >= MAX_FOLDERS) long.clear();
  if (names.length >= MANY_NAMES) long.set(folder, { stamp, names });
  return names;
}
