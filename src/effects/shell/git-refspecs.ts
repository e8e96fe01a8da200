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

/** What a push without a refspec sends, by the settings. */
function impliedRefspecs(invocation: Invocation, refs: Refs, remotes: readonly string[], current: string): string[] {
  const { home } = invocation.shell.world.places;
  const given = invocation.valuesOf('git-setting');
  const configured = remotes.flatMap((remote) => refs.settings(home, `remote "${remote}"`, 'push'));
  if (configured.length > 0) return configured;
  const mode =
    given.flatMap((setting) => /^push\.default=(.*)/i.exec(setting)?.[1] ?? []).at(-1) ??
    refs.settings(home, 'push', 'default').at(-1);
  if (mode === 'matching') return ['*'];
  if (mode !== 'upstream' && mode !== 'tracking') return ['HEAD'];
  return [`HEAD:${refs.settings(home, `branch "${current}"`, 'merge').at(-1) ?? 'main'}`];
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

  const classify = (refspec: string): Pushed => {
    const [from = '', to = from] = refspec.replace(/^\+/, '').split(':');
    const [source, branch] = [branchOf(from), branchOf(to)];
    if (isTag(to) || (isTag(from) && !to.startsWith('refs/heads/'))) return { pushes: 'tags' };
    if (branch.includes('*')) return { pushes: 'all' };
    // Unknown text could be a whole refspec, unless it only ends the name of a branch.
    if (!isKnown(branch) && !/^\w+[/-]/.test(branch)) return { pushes: 'onto-default' };
    if (!refs.isDefault(branch, remotes)) return {};
    return { pushes: source === branch ? 'default-branch' : 'onto-default', branch };
  };

  const named = invocation.valuesOf('refspec');
  const onlyTags = hasOption(invocation, '--tags', '--ta');
  const isAll = hasOption(invocation, '--all', '--al') || hasOption(invocation, '--branches', '--b');
  const refspecs = named.length > 0 || onlyTags || isAll ? named : impliedRefspecs(invocation, refs, remotes, current);
  const hasTags = onlyTags || named.includes('tag') || hasOption(invocation, '--follow-tags', '--fol');
  return [
    ...refspecs.map(classify),
    ...(hasTags ? [{ pushes: 'tags' } as const] : []),
    ...(isAll ? [{ pushes: 'all' } as const] : []),
  ];
}
