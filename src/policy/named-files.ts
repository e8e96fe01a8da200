import type { Effect } from '../effects/effect.js';
import { isInside } from '../effects/paths.js';
import { isKnown } from '../effects/unknown.js';
import { THE_CI, THE_INSTRUCTIONS, THE_MEMORY, THE_SKILLS, THE_SPECS } from '../intent/changes.js';
import type { Facts } from './facts.js';

const NAME_OF_KIND: Partial<Record<NonNullable<Effect['lasting']>, string>> = {
  ci: THE_CI,
  instructions: THE_INSTRUCTIONS,
  memory: THE_MEMORY,
  skills: THE_SKILLS,
  specs: THE_SPECS,
};

/**
 * Whether a write is to what the user named. Outside the project that takes a whole path, and what runs by itself, such
 * as a git hook, takes the file's own name. A folder stands for a lasting file only if it is lasting itself.
 */
export function isFileNamed(name: string, effect: Effect, { home, workspaces }: Facts['places']): boolean {
  const { kind, target = '', lasting, lastingFolder, areas } = effect;
  const isOrdinaryOutside = kind === 'write-outside' && areas !== undefined;
  if ((kind !== 'write-lasting' && !isOrdinaryOutside) || !isKnown(target)) return false;
  const path = target.toLowerCase();
  const nameOfKind = lasting && NAME_OF_KIND[lasting];
  const named = name.replace(/^~(?=\/)/, () => home.toLowerCase()).replace(/^\.\/|\/$/g, '');
  if (named.startsWith('/')) {
    const isNarrow = !isInside(home.toLowerCase(), named) && named.lastIndexOf('/') > 0;
    return path === named || (isOrdinaryOutside && isNarrow && isInside(path, named));
  }
  const root = workspaces.find((folder) => isInside(target, folder));
  if (name === nameOfKind) return root !== undefined || lasting === 'memory';
  if (root === undefined || named === '') return false;
  const folder = `${root.toLowerCase()}/${named}`;
  const isLastingFolder = nameOfKind && lastingFolder !== undefined && isInside(folder, lastingFolder.toLowerCase());
  return path.endsWith(`/${named}`) || ((isOrdinaryOutside || isLastingFolder === true) && isInside(path, folder));
}
