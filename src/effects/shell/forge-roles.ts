import type { Effect } from '../effect.js';
import { isInWorkspace, isScratch } from '../paths.js';
import type { Doing } from '../programs.js';
import { isArbitrary, isKnown, UNKNOWN } from '../unknown.js';
import { checkoutOf } from './checkouts.js';
import { contentOf, isJustWritten } from './files.js';
import type { Invocation } from './invocation.js';
import { reach } from './network-roles.js';

/** These carry no text, so it does not matter which repository their id is from. */
const WORDLESS_MUTATION = /^(?:(?:un)?resolveReviewThread|markPullRequestReadyForReview|convertPullRequestToDraft)$/;
const BEYOND_DISCUSSION = /^(?:approve|revoke|transfer|delete|develop|revert|update-branch|rebase)$/;

type Place = Pick<Effect, 'repository' | 'remoteNames' | 'isKnownRemote'> & { prefix: string };

/** The repository that is named, or else the one that the client picks by itself. */
function placeOf(invocation: Invocation, named: string): Place {
  const { shell, via } = invocation;
  const slug = /[{:]owner/.test(named) ? '' : named.toLowerCase().replace(/^https?:\/\//, '');
  const { remotes = new Map<string, string>(), isOwn, isProject } = checkoutOf(invocation);
  const host = invocation.valuesOf('host')[0] ?? shell.variable('GH_HOST') ?? shell.variable('GITLAB_HOST');
  const addresses = [...remotes.values()];
  const remote = slug
    ? addresses.find((address) => address === slug || address.endsWith(`/${slug}`))
    : (remotes.get('upstream') ?? remotes.get('origin') ?? addresses[0] ?? (isProject ? 'origin' : UNKNOWN));
  if (remote !== undefined && host === undefined) {
    const remoteNames = [...remotes].flatMap(([name, address]) => (isProject && address === remote ? name : []));
    return { prefix: '', repository: remote, remoteNames, isKnownRemote: isOwn };
  }
  const forge = host ?? (via.startsWith('glab') ? 'gitlab.com' : 'github.com');
  return {
    prefix: slug,
    repository: /^[^/]+\.[^/]+\/.+\//.test(slug) ? slug : `${forge}/${slug || UNKNOWN}`,
    isKnownRemote: false,
  };
}

/** Whether all that is posted is the model's own words, the project's files, or a draft from this session. */
function hasPlainBody({ shell, words, input, given }: Invocation): boolean {
  const { world } = shell;
  const isPlainFile = (path: string): boolean =>
    path === '-'
      ? input !== undefined && isKnown(input.text)
      : shell.locate(path).every(({ real }) => {
          const written = shell.analysis.written.get(real);
          if (written !== undefined) return isKnown(written);
          if (isScratch(world, real)) return isJustWritten(shell, real);
          return isInWorkspace(world, real) && !real.includes('/.git/') && !world.files.isIgnored(real);
        });
  const files = given.flatMap(({ role, value }) =>
    role === 'upload' ? value : role === 'field' ? (/^[^=]*=@(.+)/.exec(value)?.[1] ?? []) : [],
  );
  // An id that an earlier command printed is no body.
  const isId = (word: string): boolean => /^(?:\w*(?:id|Id|ID|number|sha)=|(?:\/?repos|projects)\/)/.test(word);
  const numbers = given.flatMap(({ role, value }) => (role === 'target' ? value : []));
  const unknown = words.filter((word) => !isKnown(word) && !isId(word));
  return unknown.length <= numbers.filter((word) => !isKnown(word)).length && files.every(isPlainFile);
}

function posting(
  invocation: Invocation,
  kind: 'post' | 'pull-request',
  named: string,
  item: string,
  isOnDiscussion: boolean,
): Effect {
  const { prefix, ...place } = placeOf(invocation, named);
  const isDiscussion = isOnDiscussion && isKnown(place.repository ?? '') && hasPlainBody(invocation);
  return { kind, via: invocation.via, target: `${prefix}${item}`.replace(/^\//, ''), ...place, isDiscussion };
}

function graphEffect(invocation: Invocation): Effect {
  const { shell, via } = invocation;
  const given =
    invocation
      .valuesOf('field')
      .find((field) => field.startsWith('query='))
      ?.slice('query='.length) ?? UNKNOWN;
  const query = given.startsWith('@')
    ? (contentOf(shell, shell.locate(given.slice(1))[0]?.real ?? '') ?? UNKNOWN)
    : given;
  if (/^\s*(?:query\b|\{)/.test(query) && !/\bmutation\b/.test(query)) return { kind: 'fetch', via };
  const bare = query.replace(/"[^"]*"/g, '');
  if (/merge/i.test(bare)) return { kind: 'merge', via };
  const item = `/graphql/${/\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(query)?.[1] ?? UNKNOWN}`;
  const called = Array.from(bare.matchAll(/(\w{1,100})\s*\(\s*input\b/g), ([, name = '']) => name);
  if (called.length === 0 || isArbitrary(bare) || !called.every((name) => WORDLESS_MUTATION.test(name)))
    return { kind: 'post', via, target: item.slice(1) };
  return { ...posting(invocation, 'post', '', item, true), isDiscussion: true };
}

function apiEffect(invocation: Invocation, path: string): Effect {
  const { shell, via } = invocation;
  const method = invocation.valuesOf('method').at(-1)?.toUpperCase();
  const fields = invocation.valuesOf('field');
  const hasInput = invocation.valuesOf('upload', 'body').length > 0;
  if (/^\/?graphql$/.test(path)) return graphEffect(invocation);
  if (method ? method === 'GET' || method === 'HEAD' : fields.length === 0 && !hasInput) return { kind: 'fetch', via };
  const [, slug = '', rest = path] = /(?:^|\/)repos\/([^/]+\/[^/]+)\/?([^?]*)/.exec(path) ?? [];
  if (/(?:^|\/)merges?$/.test(rest)) return { kind: 'merge', via };
  if (/^releases/.test(rest)) return { kind: 'publish', via };
  if (/dispatches$|^deployments/.test(rest)) return { kind: 'deploy', via };
  if (method === 'DELETE' && !rest.includes('comments')) return { kind: 'destroy', via };
  const number = /^(?:pulls|issues)\/(\d+)/.exec(rest)?.[1];
  const item = number ? `#${number}` : `/${rest.replace(/\d+/g, 'N')}`;
  if (!slug) return { kind: 'post', via, target: item.slice(1).replace(/^\//, '') };
  const mayApprove =
    /\/reviews\b/.test(rest) &&
    (hasInput || fields.some((field) => /^event=(?!COMMENT$|REQUEST_CHANGES$)/.test(field)));
  const isOnDiscussion =
    /^(?:pulls|issues)(?:\/|$)/.test(rest) && !/\.\.|%|dismissals|update-branch/.test(path) && !mayApprove;
  const named = /[{:]owner/.test(slug) ? (shell.variable('GH_REPO') ?? slug) : slug;
  return posting(
    invocation,
    'post',
    named,
    item,
    isOnDiscussion && (!/^https?:/.test(path) || /^https:\/\/api\.github\.com\//.test(path)),
  );
}

/** For a forge's client: its effects with the pull request or issue as their target, in place of the row's. */
export function forgeEffect(invocation: Invocation, doing: Doing): Effect[] | undefined {
  const { shell, via, words } = invocation;
  const [path] = invocation.valuesOf('api-path');
  const named = invocation.valuesOf('forge-repo').at(-1) ?? '';
  const addresses = [path ?? '', named].filter((address) => /^https?:|^[^/]+\.[^/]+\/[^/]+\/[^/]+$/.test(address));
  const hosts = addresses.map((address) => reach('fetch', via, address));
  if (path !== undefined) return [apiEffect(invocation, path), ...hosts];
  if (doing !== 'post' && doing !== 'pull-request') return hosts.length > 0 && doing === 'fetch' ? hosts : undefined;

  const [item] = invocation.valuesOf('target');
  const [, slug, number] = /^https?:\/\/(.+?)(?:\/-)?\/(?:pull|issues|merge_requests)\/(\d+)/.exec(item ?? '') ?? [];
  const [noun = '', verb = ''] = invocation.subcommands;
  const what = item
    ? `#${number ?? item.replace(/^[#!]/, '')}`
    : /^(?:pr|mr)$/.test(noun)
      ? '#this-branch'
      : `/${invocation.subcommands.join('-')}`;
  const approves = verb === 'review' && words.some((word) => /^(?:-[a-z]*a|--a)/.test(word));
  const isOnDiscussion =
    /^(?:pr|mr|issue)$/.test(noun) &&
    !BEYOND_DISCUSSION.test(verb) &&
    !approves &&
    (slug !== undefined || !item?.includes('://'));
  return [
    posting(invocation, doing, slug ?? (named || shell.variable('GH_REPO') || ''), what, isOnDiscussion),
    ...hosts,
  ];
}
