import type { Effect } from '../effect.js';
import { Refs } from '../git-refs.js';
import { isKnown } from '../unknown.js';
import type { Invocation } from './invocation.js';

type Pushed = Pick<Effect, 'pushes' | 'branch'>;

const VERSION = /^v?\d+\.\d+(?:\.\d+)*(?:[-+][\w.]+)?$|^v\d+$/;

/** Git takes any start of a long option that only one has. */
function hasOption({ words }: Invocation, option: string, shortest: string): boolean {
  return words.some((word) => word.startsWith(shortest) && option.startsWith(word));
}

/** Where git's settings send a push that names no destination. */
function routes(
  invocation: Invocation,
  refs: Refs,
  remotes: readonly string[],
): { implied: string[]; of(branch: string): string } {
  const { home } = invocation.shell.world.places;
  const configured = remotes.flatMap((remote) => refs.settings(home, `remote "${remote}"`, 'push'));
  const given = invocation
    .valuesOf('git-setting')
    .flatMap((setting) => /^push\.default=(.*)/i.exec(setting)?.[1] ?? []);
  const mode = given.at(-1) ?? refs.settings(home, 'push', 'default').at(-1);
  const mapped = (branch: string): string | undefined =>
    configured
      .map((refspec) => refspec.split(':'))
      .find(([from = '']) => from.replace(/^\+?(?:refs\/heads\/)?/, '') === branch)?.[1];
  const upstream = (branch: string): string | undefined =>
    mode === 'upstream' || mode === 'tracking' ? refs.settings(home, `branch "${branch}"`, 'merge').at(-1) : undefined;
  return {
    implied: configured.length > 0 ? configured : [mode === 'matching' ? '*' : 'HEAD'],
    of: (branch) => mapped(branch) ?? upstream(branch) ?? branch,
  };
}

/** What each ref of a push is. `remotes` are the names that its address has here. */
export function refsPushed(invocation: Invocation, remotes: readonly string[]): Pushed[] {
  const { shell } = invocation;
  const refs = new Refs(shell.world.files, shell.cwd);
  const current = shell.analysis.branch ?? refs.currentBranch();
  const isTag = (name: string): boolean =>
    /^(?:refs\/)?tags\//.test(name) ||
    shell.analysis.tags.has(name) ||
    refs.has('tags', name) ||
    (VERSION.test(name) && name !== current && !refs.has('heads', name));
  const branchOf = (name: string): string =>
    /^(?:HEAD|@)$/.test(name) ? current : name.replace(/^(?:refs\/)?heads\//, '');

  const route = routes(invocation, refs, remotes);
  // A call that first switches to the default branch has most likely put other work there.
  const began = refs.currentBranch();
  const isMoved = shell.analysis.branch !== undefined && began !== '' && began !== current;

  const classify = (refspec: string): Pushed => {
    const [from = '', to] = refspec.replace(/^\+/, '').split(':');
    const source = branchOf(from);
    const branch = branchOf(to ?? route.of(source));
    if (isTag(to ?? from) || (isTag(from) && !to?.startsWith('refs/heads/'))) return { pushes: 'tags' };
    if (branch.includes('*')) return { pushes: 'all' };
    // Unknown text could hold a colon, and so name any branch.
    if (!isKnown(branch)) return { pushes: 'onto-default' };
    if (!refs.isDefault(branch, remotes)) return { branch };
    return { pushes: source === branch && !isMoved ? 'default-branch' : 'onto-default', branch };
  };

  const named = invocation.valuesOf('refspec');
  const onlyTags = hasOption(invocation, '--tags', '--ta');
  const isAll = hasOption(invocation, '--all', '--al') || hasOption(invocation, '--branches', '--b');
  const refspecs = named.length > 0 || onlyTags || isAll ? named : route.implied;
  const hasTags = onlyTags || named.includes('tag') || hasOption(invocation, '--follow-tags', '--fol');
  return [
    ...refspecs.map(classify),
    ...(hasTags ? [{ pushes: 'tags' } as const] : []),
    ...(isAll ? [{ pushes: 'all' } as const] : []),
  ];
}
