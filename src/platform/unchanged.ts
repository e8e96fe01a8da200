import type { Stats } from 'node:fs';

/** File times are coarse: two writes this close together can leave the same stamp. */
const SETTLED_MS = 2500;
const MAX_PATHS = 1024;

/** Nobody can set the time of a change, as they can that of a modification. */
function isSame(a: Stats, b: Stats): boolean {
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.ino === b.ino && a.dev === b.dev && a.size === b.size;
}

/** Remembers what was read from each path for as long as its stats, taken afresh before every read, stay the same. */
export function whileUnchanged<Value>(): (path: string, stats: Stats, read: () => Value) => Value {
  const known = new Map<string, { stats: Stats; value: Value }>();
  return (path, stats, read) => {
    const last = known.get(path);
    if (last && isSame(last.stats, stats)) return last.value;
    const isSettled = Date.now() - stats.ctimeMs >= SETTLED_MS;
    known.delete(path);
    const value = read();
    if (known.size >= MAX_PATHS) known.clear();
    if (isSettled) known.set(path, { stats, value });
    return value;
  };
}
