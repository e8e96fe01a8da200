import { posix } from 'node:path';
import type { Effect } from '../effect.js';
import { isScratch } from '../paths.js';
import type { Doing } from '../programs.js';
import { canonicalRemote, remotesOf } from '../remotes.js';
import { isArbitrary, isKnown, SECRET, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf } from './files.js';
import type { Invocation } from './invocation.js';
import { reach } from './network-roles.js';

const HARMLESS_SETTING =
  /^(?:user|color|advice|column|log|status|init|commit|tag|pull|rebase|gc|i18n|safe|blame|grep|branch)\.|^(?:diff|merge)\.\w+=|^core\.(?:quotepath|autocrlf|abbrev|filemode|whitespace)=|^[^=]*=(?:cat|true|false|less|\/dev\/null|)$/i;
const COMMAND_SETTING =
  /^(?:alias\..*|pager\..*|.*\.(?:\w*command|cmd|pager|editor|helper|program|fsmonitor|external|textconv|clean|smudge|process|driver|askpass|uploadpack|receivepack))$/i;

function isAddress(remote: string): boolean {
  return /[:/]|^\./.test(remote) || isArbitrary(remote);
}

/** A push between throwaway repositories, as long as this call has not pointed the remote anywhere else. */
function staysInScratch(shell: Shell, name: string, target: string): boolean {
  const { effects, clones } = shell.analysis;
  const path = name === 'origin' && shell.folders.length === 1 ? (clones.get(shell.cwd) ?? target) : target;
  const wasRedirected = effects.some((effect) => effect.kind !== 'read' && /\/\.git(?:\/|$)/.test(effect.target ?? ''));
  return /^[./]/.test(path) && !wasRedirected && shell.locate(path).every(({ real }) => isScratch(shell.world, real));
}

function push(invocation: Invocation, doing: Doing): Effect[] {
  const { shell, via } = invocation;
  const [remote = ''] = invocation.valuesOf('remote');
  const remotes = remotesOf(shell.world, shell.cwd);
  const fallback = remotes?.has('origin') === false ? [...remotes.keys()][0] : undefined;
  const name = remote || (fallback ?? 'origin');
  const target = isAddress(name) ? canonicalRemote(name) : (remotes?.get(name) ?? name);
  const isOwnRepository = shell.folders.every((folder) =>
    shell.world.places.workspaces.some(
      (root) => shell.world.files.checkoutOf(root)?.repository === shell.world.files.checkoutOf(folder)?.repository,
    ),
  );
  const isListed = isAddress(name) ? [...(remotes?.values() ?? [])].includes(target) : (remotes?.has(name) ?? true);
  const refspecs = invocation.valuesOf('refspec');
  if (staysInScratch(shell, name, target)) return [{ kind: 'write', via }];
  const rewrites =
    doing === 'force-push' ||
    invocation.added.includes('force-push') ||
    refspecs.some((refspec) => /^[+:]/.test(refspec));
  const branches = (refspecs.length > 0 ? refspecs : ['HEAD']).map((refspec) =>
    /^(?:HEAD|@)$/.test(refspec) ? (shell.analysis.branch ?? currentBranch(shell)) : refspec,
  );
  const isMainBranch =
    branches.some((branch) => /(?:^|[:/])(?:main|master|trunk)$|\*/.test(branch) || !isKnown(branch)) ||
    invocation.words.some((word) => /^--(?:all|branches|tags)$/.test(word));
  return [
    { kind: rewrites ? 'force-push' : 'push', via, target, isKnownRemote: isListed && isOwnRepository, isMainBranch },
  ];
}

function currentBranch({ world: { files }, cwd }: Shell): string {
  const root = files.checkoutOf(cwd)?.root ?? cwd;
  const own =
    files
      .read(`${root}/.git`)
      ?.replace(/^gitdir:/, '')
      .trim() ?? '.git';
  return files.read(posix.resolve(root, own, 'HEAD'))?.trim() ?? '';
}

/** A push later in the same call goes to the new branch, not to the one that the disk shows. */
function noteBranch({ shell, subcommands: [subcommand = ''], words }: Invocation): void {
  if (!/^(?:checkout|switch)$/.test(subcommand) || words.includes('--')) return;
  const args = words.slice(words.indexOf(subcommand) + 1);
  const name = args.find((word) => !/^-./.test(word));
  const isNew = args.some((word) => /^-[bBcC]$|^--create$/.test(word));
  // Any other word of a checkout may be a file.
  if (name && (isNew || /(?:^|\/)(?:main|master|trunk)$/.test(name))) shell.analysis.branch = name;
  else if (name && (/^-$|^@/.test(name) || !isKnown(name))) shell.analysis.branch = UNKNOWN;
}

function applySetting({ shell, via }: Invocation, setting: string): void {
  const [name = '', value = ''] = setting.split(/=(.*)/s);
  if (HARMLESS_SETTING.test(setting) && !/^(?:diff\.external|branch\..*remote|alias\.|url\.)/i.test(name)) return;
  shell.add({ kind: 'exec', via });
  if (/^alias\./i.test(name))
    shell.analysis.run.script(shell.child(), value.startsWith('!') ? value.slice(1) : `git ${value}`);
  else if (COMMAND_SETTING.test(name)) shell.analysis.run.script(shell.child(), value.replace(/^!/, ''));
  else if (/^(?:url|remote|include|includeif|http|https|branch)\.|^core\.hookspath/i.test(name) || isArbitrary(name))
    shell.add({ kind: 'unresolved', via });
}

/** Judges git's own roles. For a push, returns its effects in place of the row's. */
export function applyGitRoles(invocation: Invocation, doing: Doing): Effect[] | undefined {
  const { shell, via } = invocation;
  if (via.startsWith('git ')) noteBranch(invocation);
  for (const setting of invocation.valuesOf('git-setting')) applySetting(invocation, setting);
  for (const address of invocation
    .valuesOf('repository')
    .filter((value) => /^[^/]*:/.test(value) || value.startsWith(UNKNOWN))) {
    if (
      [...(remotesOf(shell.world, shell.cwd)?.values() ?? [])].includes(canonicalRemote(address)) ||
      address.startsWith('file:')
    )
      continue;
    shell.add(
      address.includes('::')
        ? { kind: 'unresolved', via }
        : { ...reach('fetch', via, address), ...(address.includes(SECRET) && { kind: 'send-secret' }) },
    );
  }
  const [[source = ''], [folder]] = [invocation.valuesOf('repository'), invocation.valuesOf('write')];
  if (via === 'git clone' && folder && !source.includes(':') && isKnown(source)) {
    shell.analysis.clones.set(shell.locate(folder)[0]?.real ?? '', shell.locate(source)[0]?.real ?? '');
  }
  return doing === 'push' || doing === 'force-push' ? push(invocation, doing) : undefined;
}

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
