import { unescape as percentDecode } from 'node:querystring';
import type { Effect } from '../effect.js';
import { effectsOfWrite } from '../file-effects.js';
import { Refs } from '../git-refs.js';
import { locate } from '../paths.js';
import { isOwnRepository, isProjectRepository, remotesOf } from '../remotes.js';
import { isKnown, UNKNOWN } from '../unknown.js';
import type { Use } from './use.js';

const FORGE = /github|gitlab|bitbucket|gitea|codeberg/;
/** A server puts these into its API's paths, where `..` would lead to another repository. */
const SLUG = /^(?!.*(?:^|\/)\.+(?:\/|$))[\w.-]+(?:\/[\w.-]+)*$/;

interface Place {
  repository: string;
  isKnownRemote: boolean;
  remoteNames: string[];
  /** Empty for one of the project's remotes. */
  slug: string;
}

/** Which of two values the server would take is not known. */
function only(values: readonly string[]): string | undefined {
  return new Set(values).size > 1 ? UNKNOWN : values[0];
}

function placeOf({ world, call, row, given }: Use): Place {
  const parts = [only(given('owner')) ?? [], only(given('repo')) ?? UNKNOWN].flat();
  const typed = percentDecode(parts.join('/')).toLowerCase();
  const slug = typed.length < 500 && SLUG.test(typed) ? typed : UNKNOWN;
  const hosts = row.server?.hosts ?? [];
  // Anyone can take the project's name on another forge.
  const isHere = (address: string): boolean => {
    const [host = '', ...path] = address.split('/');
    const forge = FORGE.exec(host)?.[0];
    return path.join('/') === slug && (!forge || hosts.length === 0 || hosts.some((own) => own.includes(forge)));
  };
  const remotes = [...(remotesOf(world, call.cwd) ?? [])].filter(([, address]) => isHere(address));
  const repository = remotes[0]?.[1];
  if (!repository) return { repository: `${hosts[0] ?? 'forge'}/${slug}`, isKnownRemote: false, remoteNames: [], slug };
  const remoteNames = isProjectRepository(world, call.cwd) ? remotes.map(([name]) => name) : [];
  return { repository, isKnownRemote: isOwnRepository(world, call.cwd), remoteNames, slug: '' };
}

function refOf({ world, call, given }: Use, remotes: readonly string[]): Pick<Effect, 'pushes' | 'branch'> {
  const branch = (only(given('branch')) ?? UNKNOWN).replace(/^(?:refs\/)?heads\//, '');
  if (/^(?:refs\/)?tags\//.test(branch)) return { pushes: 'tags' };
  if (!/^[\w@+./-]+$/.test(branch) || /\.\.|^HEAD$/.test(branch)) return { pushes: 'onto-default' };
  return new Refs(world.files, call.cwd).isDefault(branch, remotes) ? { pushes: 'onto-default', branch } : { branch };
}

/** A file that is committed on the server skips the question that writing it here would have raised. */
function lastingFiles({ world, call, via, given }: Use): Effect[] {
  const root = world.files.checkoutOf(call.cwd)?.root ?? call.cwd;
  const text = given('text').join('\n');
  return given('repo-path')
    .flatMap((path) => effectsOfWrite(world, locate(world, root, `./${path}`), via, text))
    .filter(({ kind }) => kind !== 'write')
    .map((effect) => ({ ...effect, kind: 'write-lasting' }));
}

/** The same effects, targets and scopes as the forge's own client has. */
export function forgeEffects(use: Use): Effect[] {
  const { via, row, given } = use;
  const { slug, repository, ...place } = placeOf(use);
  const item = only(given('item'))?.replace(/^.*\D.*$/s, UNKNOWN);
  if (row.does === 'merge')
    return [{ kind: 'merge', via, target: slug ? `${slug}#${item ?? ''}` : item, isOfTool: true }];
  if (row.does === 'push') {
    const push: Effect = { kind: 'push', via, target: repository, ...place, ...refOf(use, place.remoteNames) };
    return [{ ...push, isOfTool: true }, ...(place.isKnownRemote ? lastingFiles(use) : [])];
  }
  const kind = row.does === 'pull-request' ? row.does : 'post';
  const what = item ? `#${item}` : kind === 'pull-request' ? '#this-branch' : `/${via}`;
  const target = `${slug}${what}`.replace(/^\//, '');
  const isDiscussion = row.does !== 'post' && isKnown(`${repository}${what}`);
  return [{ kind, via, target, repository, ...place, isDiscussion, isOfTool: true }];
}
