import type { Report } from './section.js';

type Key<Item> = (item: Item) => string;

/** The items that `others` lacks. */
export function lacking<Item>(items: readonly Item[], others: readonly Item[], key: Key<Item> = String): Item[] {
  const known = new Set(others.map((item) => key(item)));
  return items.filter((item) => !known.has(key(item)));
}

/** For a list that loosens: what is in both. `name` tells items apart, and words an addition. */
export function inBoth<Item>(
  reviewed: readonly Item[],
  current: readonly Item[],
  wait: Report,
  name: Key<Item>,
): Item[] {
  const added = lacking(current, reviewed, name);
  for (const item of added) wait(name(item));
  return lacking(current, added, name);
}

/** For a list that tightens: what is in either, the dropped items last. */
export function inEither<Item>(
  reviewed: readonly Item[],
  current: readonly Item[],
  wait: Report,
  name: Key<Item>,
): Item[] {
  const dropped = lacking(reviewed, current, name);
  for (const item of dropped) wait(`dropping ${name(item)}`);
  return [...current, ...dropped];
}
