import { posix } from 'node:path';
import { isInside } from '../paths.js';
import { type Checkout, canonicalRemote, isOwnRepository, isProjectRepository, remotesOf } from '../remotes.js';
import { isKnown, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import type { Invocation } from './invocation.js';

// Which repository a command runs in. The disk cannot say that of a folder which the same call makes.

const SOME_CHECKOUT: Checkout = { remotes: undefined, isOwn: false, isProject: false };
const PUTS_FOLDERS = /^(?:mv|cp|rsync|tar|unzip|git submodule.*)$/;

/** Whether the call may have put another repository around a folder that is on the disk. */
function wasReplaced({ analysis, world }: Shell, folder: string): boolean {
  const root = world.files.checkoutOf(folder)?.root ?? folder;
  analysis.spend(analysis.effects.length);
  return analysis.effects.some(({ kind, via, target }) => {
    if (kind === 'read' || !target?.startsWith('/')) return false;
    const holder = /^(.*?)\/\.git(?:\/config)?$/.exec(target)?.[1];
    if (holder !== undefined) return isInside(folder, holder);
    return PUTS_FOLDERS.test(via) && isInside(folder, target) && !isInside(root, target);
  });
}

function checkoutAt(shell: Shell, folder: string): Checkout {
  const { world, analysis } = shell;
  if (!isKnown(folder) || wasReplaced(shell, folder)) return SOME_CHECKOUT;
  const [, made] = [...analysis.checkouts].findLast(([root]) => isInside(folder, root)) ?? [];
  if (made) return made;
  if (world.files.kind(folder) === 'missing') return SOME_CHECKOUT;
  return {
    remotes: remotesOf(world, folder),
    isOwn: isOwnRepository(world, folder),
    isProject: isProjectRepository(world, folder),
  };
}

export function checkoutOf({ shell, words }: Invocation): Checkout {
  if (shell.variable('GIT_DIR') || words.some((word) => /^--git-dir(?:=|$)/.test(word))) return SOME_CHECKOUT;
  const [first = SOME_CHECKOUT, ...others] = shell.folders.map((folder) => checkoutAt(shell, folder));
  const text = ({ remotes, ...rest }: Checkout): string => JSON.stringify([[...(remotes ?? [])], rest]);
  return others.every((other) => text(other) === text(first)) ? first : SOME_CHECKOUT;
}

/** For a clone, a new worktree or a new repository. */
export function noteCheckout(invocation: Invocation): void {
  const { shell, via, subcommands } = invocation;
  const note = (folder: string, checkout: Checkout): void => {
    for (const { real } of shell.locate(folder))
      if (shell.world.files.checkoutOf(real)?.root !== real || via !== 'git init')
        shell.analysis.checkouts.set(real, checkout);
  };
  for (const folder of invocation.valuesOf('worktree')) note(folder, checkoutOf(invocation));
  const [folder] = invocation.valuesOf('write');
  if (via === 'git init') note(folder ?? '.', SOME_CHECKOUT);
  if (subcommands.at(-1) !== 'clone') return;
  const [source = UNKNOWN] = invocation.valuesOf('repository', 'forge-repo');
  const path = source.includes(':') ? undefined : shell.locate(source)[0]?.real;
  const origin = via === 'git clone' && isKnown(source) ? (path ?? canonicalRemote(source)) : UNKNOWN;
  const name = posix.basename(source.replace(/^.*:/, '').replace(/\/?\.git\/?$/, ''));
  note(folder ?? name, { ...SOME_CHECKOUT, remotes: new Map([['origin', origin]]) });
}
