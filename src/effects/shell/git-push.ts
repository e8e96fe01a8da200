import type { Effect } from '../effect.js';
import { Refs } from '../git-refs.js';
import { isScratch } from '../paths.js';
import type { Doing } from '../programs.js';
import { canonicalRemote } from '../remotes.js';
import { isArbitrary, isKnown, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import { checkoutOf } from './checkouts.js';
import { refsPushed } from './git-refspecs.js';
import type { Invocation } from './invocation.js';

function isAddress(remote: string): boolean {
  return /[:/]|^\./.test(remote) || isArbitrary(remote);
}

/** A push between throwaway repositories, as long as this call has not pointed the remote anywhere else. */
function staysInScratch(shell: Shell, path: string): boolean {
  const { effects } = shell.analysis;
  const wasRedirected = effects.some((effect) => effect.kind !== 'read' && /\/\.git(?:\/|$)/.test(effect.target ?? ''));
  return /^[./]/.test(path) && !wasRedirected && shell.locate(path).every(({ real }) => isScratch(shell.world, real));
}

export function pushEffects(invocation: Invocation, doing: Doing): Effect[] {
  const { shell, via } = invocation;
  const [remote = ''] = invocation.valuesOf('remote');
  const { remotes, isOwn, isProject } = checkoutOf(invocation);
  const fallback = remotes?.has('origin') === false ? [...remotes.keys()][0] : undefined;
  const name = remote || (fallback ?? 'origin');
  const target = isAddress(name) ? canonicalRemote(name) : (remotes?.get(name) ?? (isProject ? name : UNKNOWN));
  const isListed = isAddress(name) ? [...(remotes?.values() ?? [])].includes(target) : (remotes?.has(name) ?? true);
  const refspecs = invocation.valuesOf('refspec');
  if (staysInScratch(shell, target)) return [{ kind: 'write', via }];
  const rewrites =
    doing === 'force-push' ||
    invocation.added.includes('force-push') ||
    refspecs.some((refspec) => /^[+:]/.test(refspec));
  const names = [...(remotes ?? [])].flatMap(([known, address]) => (address === target ? known : []));
  const effect: Effect = {
    kind: rewrites ? 'force-push' : 'push',
    via,
    target,
    isKnownRemote: isListed && isOwn,
    remoteNames: isProject ? names : [],
  };
  return refsPushed(invocation, names.length > 0 ? names : [name]).map((refs) => ({ ...effect, ...refs }));
}

/** A push later in the same call goes to the new branch, not to the one that the disk shows. */
export function noteBranch({ shell, subcommands: [subcommand = ''], words }: Invocation): void {
  if (subcommand === 'tag') for (const word of words) shell.analysis.tags.add(word);
  if (!/^(?:checkout|switch)$/.test(subcommand) || words.includes('--')) return;
  const args = words.slice(words.indexOf(subcommand) + 1);
  const name = args.find((word) => !/^-./.test(word));
  const isNew = args.some((word) => /^-[bBcC]$|^--create$/.test(word));
  // Any other word of a checkout may be a file.
  const refs = new Refs(shell.world.files, shell.cwd);
  const isBranch =
    name &&
    (isNew ||
      subcommand === 'switch' ||
      refs.has('heads', name) ||
      refs.isDefault(name.replace(/^origin\//, ''), ['origin']));
  if (isBranch && isKnown(name) && !/^-$|^@/.test(name))
    shell.analysis.branch = isNew ? name : name.replace(/^origin\//, '');
  else if (name && (/^-$|^@/.test(name) || !isKnown(name))) shell.analysis.branch = UNKNOWN;
}
