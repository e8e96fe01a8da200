import type { Effect } from '../effect.js';
import { Refs } from '../git-refs.js';
import type { Doing } from '../programs.js';
import { canonicalRemote, remotesOf } from '../remotes.js';
import { isArbitrary, SECRET, UNKNOWN } from '../unknown.js';
import { noteCheckout } from './checkouts.js';
import { noteBranch, pushEffects } from './git-push.js';
import type { Invocation } from './invocation.js';
import { reach } from './network-roles.js';

const HARMLESS_SETTING =
  /^(?:user|color|advice|column|log|status|init|commit|tag|pull|rebase|gc|i18n|safe|blame|grep|branch)\.|^(?:diff|merge)\.\w+=|^core\.(?:quotepath|autocrlf|abbrev|filemode|whitespace)=|^[^=]*=(?:cat|true|false|less|\/dev\/null|)$/i;
const COMMAND_SETTING =
  /^(?:alias\..*|pager\..*|.*\.(?:\w*command|cmd|pager|editor|helper|program|fsmonitor|external|textconv|clean|smudge|process|driver|askpass|uploadpack|receivepack))$/i;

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

/** `checkout -B` and `switch -C` move a branch that exists, as `branch -f` does. */
function movesBranch({ shell, subcommands: [subcommand = ''], words, given }: Invocation): boolean {
  if (!/^(?:checkout|switch)$/.test(subcommand) || given.every(({ isOption }) => isOption)) return false;
  const args = words.slice(words.indexOf(subcommand) + 1).join(' ');
  const name = /(?:^| )(?:-[a-z]*[BC] ?|--force-create[ =])(\S+)/.exec(args)?.[1];
  const refs = new Refs(shell.world.files, shell.cwd);
  return name !== undefined && (refs.has('heads', name) || refs.isDefault(name, ['origin']));
}

/** An earlier `git branch` in the same call may have given the name to other work. */
function deletesOwnBranches({ shell, via, words }: Invocation): boolean {
  const [, option, ...names] = words;
  if (via !== 'git branch' || option !== '-D' || names.length === 0 || shell.folders.length > 1) return false;
  const refs = new Refs(shell.world.files, shell.cwd);
  return (
    !shell.analysis.effects.some((effect) => effect.via === via) &&
    names.every((name) => /^\w[\w/-]*$/.test(name) && refs.createdAt(name) >= shell.world.since)
  );
}

/** Judges git's own roles. For a push, returns its effects in place of the row's. */
export function applyGitRoles(invocation: Invocation, doing: Doing): Effect[] | undefined {
  const { shell, via } = invocation;
  if (via.startsWith('git ')) noteBranch(invocation);
  if (via.startsWith('git ') && movesBranch(invocation)) invocation.added.push('destroy');
  if (deletesOwnBranches(invocation)) invocation.added.length = 0;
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
  noteCheckout(invocation);
  return doing === 'push' || doing === 'force-push' ? pushEffects(invocation, doing) : undefined;
}
