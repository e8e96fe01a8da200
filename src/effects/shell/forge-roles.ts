import type { Effect } from '../effect.js';
import type { Doing } from '../programs.js';
import { remotesOf } from '../remotes.js';
import { UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf } from './files.js';
import type { Invocation } from './invocation.js';
import { reach } from './network-roles.js';

/** Empty for one of the repository's own remotes. */
function foreignRepository(shell: Shell, named: string): string {
  const slug = named.toLowerCase().replace(/^https?:\/\//, '');
  const remotes = remotesOf(shell.world, shell.cwd);
  const isOwn =
    slug === '' ||
    /[{:]owner/.test(slug) ||
    [...(remotes?.values() ?? [])].some((remote) => remote === slug || remote.endsWith(`/${slug}`));
  return isOwn ? '' : slug;
}

function apiEffect(invocation: Invocation, path: string): Effect {
  const { shell, via } = invocation;
  const method = invocation.valuesOf('method').at(-1)?.toUpperCase();
  const fields = invocation.valuesOf('field');
  const hasData = fields.length > 0 || invocation.valuesOf('upload', 'body').length > 0;
  if (/^\/?graphql$/.test(path)) {
    const given = fields.find((field) => field.startsWith('query='))?.slice('query='.length) ?? UNKNOWN;
    const query = given.startsWith('@')
      ? (contentOf(shell, shell.locate(given.slice(1))[0]?.real ?? '') ?? UNKNOWN)
      : given;
    if (/^\s*(?:query\b|\{)/.test(query) && !/\bmutation\b/.test(query)) return { kind: 'fetch', via };
    const mutation = /\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(query)?.[1] ?? UNKNOWN;
    return /merge/i.test(query.replace(/"[^"]*"/g, ''))
      ? { kind: 'merge', via }
      : { kind: 'post', via, target: `graphql/${mutation}` };
  }
  if (method ? method === 'GET' || method === 'HEAD' : !hasData) return { kind: 'fetch', via };
  const [, slug = '', rest = path] = /(?:^|\/)repos\/([^/]+\/[^/]+)\/?([^?]*)/.exec(path) ?? [];
  if (/(?:^|\/)merges?$/.test(rest)) return { kind: 'merge', via };
  if (/^releases/.test(rest)) return { kind: 'publish', via };
  if (/dispatches$|^deployments/.test(rest)) return { kind: 'deploy', via };
  if (method === 'DELETE' && !rest.includes('comments')) return { kind: 'destroy', via };
  const number = /^(?:pulls|issues)\/(\d+)/.exec(rest)?.[1];
  return {
    kind: 'post',
    via,
    target: `${foreignRepository(shell, slug)}${number ? `#${number}` : `/${rest.replace(/\d+/g, 'N')}`}`.replace(
      /^\//,
      '',
    ),
  };
}

/** For a forge's client: its effects with the pull request or issue as their target, in place of the row's. */
export function forgeEffect(invocation: Invocation, doing: Doing): Effect[] | undefined {
  const { shell, via } = invocation;
  const [path] = invocation.valuesOf('api-path');
  const [named = ''] = invocation.valuesOf('forge-repo');
  const addresses = [path ?? '', named].filter((address) => /^https?:|^[^/]+\.[^/]+\/[^/]+\/[^/]+$/.test(address));
  const hosts = addresses.map((address) => reach('fetch', via, address));
  if (path !== undefined) return [apiEffect(invocation, path), ...hosts];
  if (doing !== 'post' && doing !== 'pull-request') return hosts.length > 0 && doing === 'fetch' ? hosts : undefined;

  const [item] = invocation.valuesOf('target');
  const [, slug, number] = /^https?:\/\/(.+?)(?:\/-)?\/(?:pull|issues|merge_requests)\/(\d+)/.exec(item ?? '') ?? [];
  const repository = foreignRepository(shell, slug ?? (named || shell.variable('GH_REPO') || ''));
  const isOnBranch = /^(?:pr|mr)$/.test(invocation.subcommands[0] ?? '');
  const what = item
    ? `#${number ?? item.replace(/^[#!]/, '')}`
    : isOnBranch
      ? '#this-branch'
      : `/${invocation.subcommands.join('-')}`;
  return [
    { kind: doing, via, target: `${repository}${what}`.replace(/^\//, ''), isKnownRemote: repository === '' },
    ...hosts,
  ];
}
