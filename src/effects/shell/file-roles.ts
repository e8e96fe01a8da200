import { posix } from 'node:path';
import { pathsInPatch } from '../arguments.js';
import type { Effect } from '../effect.js';
import { effectsOfFilter, effectsOfRemoval, effectsOfWrite } from '../file-effects.js';
import { isInside, isInWorkspace, isOfClass, isScratch, locate } from '../paths.js';
import { derivedFrom, isKnown, SECRET, SOME_FILE, UNKNOWN } from '../unknown.js';
import { contentOf, readFile, writeFile } from './files.js';
import type { Invocation } from './invocation.js';
import { carryLasting, noteMove, remove, removeUntracked } from './moves.js';

const EXCLUDING_PATHSPEC = /^:(?:\/?[!^]|\([^)]*exclude)/;

export function isRemote(location: string): boolean {
  return /^[^/:]+:/.test(location);
}

/** An image with an owner or a registry in its name is a stranger's, and so is a container on another machine. */
function staysInProject({ shell, given, added }: Invocation, path: string): boolean {
  const image = given.find(({ isOption }) => !isOption)?.value ?? '';
  const isOwn = shell.locate(path).every(({ real }) => isInWorkspace(shell.world, real) && /\.env[^/]*$/.test(real));
  return isOwn && added.length === 0 && /^[\w.:-]+$/.test(image) && given.every(({ role }) => role !== 'command');
}

/** The part of a word that names a local file to read, for roles that can hold one. */
function pathsToRead(invocation: Invocation): { path: string; isOption: boolean; isWhole: boolean }[] {
  const { given, switches, via } = invocation;
  return given.flatMap(({ role, value, isOption }) => {
    const found = (path: string | undefined, isWhole = true): ReturnType<typeof pathsToRead> =>
      path ? [{ path, isOption: isOption && role === 'read', isWhole }] : [];
    if (via.startsWith('git ') && !isOption && EXCLUDING_PATHSPEC.test(value)) return [];
    if (role === 'env-file')
      return staysInProject(invocation, value) ? [] : [{ path: value, isOption, isWhole: false }];
    if (role === 'expression')
      return Array.from(value.matchAll(/\bload\w*\s*\(\s*"([^"]*)/g)).flatMap(([, path]) => found(path, false));
    if (role === 'read' || role === 'link') return found(value, false);
    // `HEAD:.env` names a file.
    if (role === 'revision')
      return switches.has('contents') ? found(value.replace(/^(?::\([^)]*\)|:\d:|[^:]*:)/, ''), false) : [];
    if (role === 'upload' || role === 'move' || (role === 'source' && !isRemote(value)))
      return found(value.replace(/^@/, ''));
    if (role === 'body' || role === 'field' || role === 'header')
      return found(/^(?:[\w.[\]-]*:?=?)[@<]([^;]+)/.exec(value)?.[1]);
    if (role === 'dd-operand') return found(/^if=(.+)/.exec(value)?.[1]);
    return role === 'url' ? found(/^file:(?:\/\/(?:localhost)?)?(\/.*)/i.exec(value)?.[1]) : [];
  });
}

function writeDestination(invocation: Invocation, path: string, text: string | undefined): void {
  const { shell, via, words, switches, row } = invocation;
  const sources =
    row.last || invocation.given.some(({ isOption, role }) => isOption && role === 'write')
      ? invocation.given.filter(({ role, isOption }) => !isOption && /^(?:read|move|source|link)$/.test(role))
      : [];
  const isFolder =
    /(?:^|\/)\.{0,2}$/.test(path) || shell.locate(path).some(({ real }) => shell.world.files.kind(real) === 'folder');
  const deep =
    sources.length > 0 && (switches.has('recursive') || sources.some(({ role }) => role === 'move' || role === 'link'));
  const paths =
    isFolder && sources.length > 0
      ? sources.map(({ value }) => `${path}/${value.endsWith('/') && via === 'rsync' ? '' : posix.basename(value)}`)
      : [path];
  for (const at of switches.has('mirror') ? paths.flatMap((target) => shell.locate(target)) : [])
    shell.add(...effectsOfRemoval(shell.world, at, via, 'delete-deep'));
  for (const [index, { role, value }] of sources.entries()) {
    const target = paths[isFolder ? index : 0] ?? path;
    if (deep) carryLasting(shell, via, value, target);
    if (role === 'move') noteMove(shell, value, target);
  }
  for (const target of paths)
    writeFile(shell, target, via, {
      text,
      hint: text && text !== UNKNOWN ? text : words.join(' '),
      deep,
      appends: words.includes('-a') && via === 'tee',
    });
}

/** An empty folder runs nothing, and a new worktree is part of the workspace unless it is put among the dotfiles. */
function applyNewFolder({ shell, via }: Invocation, role: 'new-folder' | 'worktree', path: string): void {
  for (const at of shell.locate(path)) {
    const isPlain =
      role === 'worktree' && isKnown(at.real) && !/\/\./.test(at.real) && isInside(at.real, shell.world.places.home);
    const isCache = role === 'new-folder' && isOfClass(shell.world, 'caches', at.real);
    const harmless =
      role === 'new-folder' && isInWorkspace(shell.world, at.real)
        ? 'write-lasting'
        : isPlain || isCache
          ? 'write-outside'
          : undefined;
    shell.add(
      ...effectsOfWrite(shell.world, at, via).map((effect) =>
        effect.kind === harmless ? { ...effect, kind: 'write' as const } : effect,
      ),
    );
  }
}

/** A formatter or compressor adds no text of the model's, so what the project's own files instruct stays the same. */
function applyRewrite({ shell, via }: Invocation, path: string): void {
  // A name that is made at run time is nearly always from a list of the project's changed files.
  const isListed = path.startsWith(UNKNOWN);
  for (const at of shell.locate(path)) {
    const harmless = isListed ? 'write-outside' : isInWorkspace(shell.world, at.real) ? 'write-lasting' : undefined;
    shell.add(...effectsOfWrite(shell.world, at, via).filter(({ kind }) => kind !== harmless));
  }
}

function applyMount({ shell, via }: Invocation, mount: string): void {
  const path = /(?:^|,)(?:source|src)=([^,]+)/.exec(mount)?.[1] ?? /^([/.~][^:]*):/.exec(mount)?.[1];
  if (!path) return;
  readFile(shell, path, via, { deep: true });
  if (!/[:,](?:ro|readonly)\b/.test(mount)) writeFile(shell, path, via);
}

/** Throwing away one file's changes is an edit like any other; a whole folder's are work that is lost. */
function applyDiscard({ shell, via, words }: Invocation, pathspec: string): void {
  // A list of files may be all of them. Other unknown text is a branch, unless only a path can stand there.
  const isPath = via.endsWith('restore') || words.slice(0, words.lastIndexOf(pathspec)).includes('--');
  const isListed =
    (pathspec.includes(SOME_FILE) || (isPath && pathspec === UNKNOWN)) &&
    !words.some((word) => /^--(?:ours|theirs)$/.test(word));
  for (const at of shell.locate(pathspec.replace(/^:\/?$/, '.'))) {
    const kind = shell.world.files.kind(at.real);
    const isMany = isListed || kind === 'folder' || /(?:^|\/)\.{0,2}$|\*|^:/.test(pathspec);
    if (isMany && !isScratch(shell.world, at.real)) shell.add({ kind: 'destroy', via, target: at.real });
    else if (kind === 'file' || /\.\w+$/.test(pathspec)) shell.add(...effectsOfWrite(shell.world, at, via));
  }
}

/** Later words of the same call reach the target through the new link, which is not on the disk yet. */
function applyLink({ shell, given }: Invocation, target: string): void {
  const [link] = shell.locate(given.findLast(({ role }) => role === 'destination')?.value ?? posix.basename(target));
  if (!link) return;
  const name = shell.world.files.kind(link.real) === 'folder' ? `${link.named}/${posix.basename(target)}` : link.named;
  shell.analysis.links.set(name, locate(shell.world, posix.dirname(name), target).real);
}

/** A second name for a protected file lets a program that we cannot read write it. */
function applyLinkTarget({ shell, via, switches, given }: Invocation, target: string): void {
  const [link] = shell.locate(given.findLast(({ role }) => role === 'destination')?.value ?? '.');
  const isSymbolic = switches.has('symbolic');
  const folder = link && (shell.world.files.kind(link.real) === 'folder' ? link.real : posix.dirname(link.named));
  for (const at of isSymbolic && folder ? [locate(shell.world, folder, target)] : shell.locate(target)) {
    // A symbolic link to our own program is how it gets onto a PATH, and a write through it is seen.
    const isProtected = ({ kind }: Effect): boolean =>
      kind === 'change-guard-settings' || kind === 'write-lasting' || (kind === 'tamper' && !isSymbolic);
    shell.add(...effectsOfWrite(shell.world, at, via, '', true).filter(isProtected));
  }
}

function applyPatches(invocation: Invocation): void {
  const { shell, via, row, input } = invocation;
  const patches = invocation
    .valuesOf('patch')
    .flatMap((path) => shell.locate(path).map(({ real }) => contentOf(shell, real) ?? path));
  if (row.stdin === 'patch' && input) patches.push(input.text);
  for (const patch of patches) for (const path of pathsInPatch(patch)) writeFile(shell, path, via, { hint: patch });
}

/** Judges every path that an invocation names. Returns a way to get the text that it reads. */
export function applyFileRoles(invocation: Invocation): () => string {
  const { shell, via, switches, input } = invocation;
  const { world } = shell;
  const isRecursive = switches.has('recursive');
  const read = pathsToRead(invocation);
  const texts = read.map(({ path, isOption, isWhole }) =>
    readFile(shell, path, via, { deep: isRecursive || isWhole, isLoaded: isOption })(),
  );
  // A key or an env file that an option hands to a program is used there, not passed on.
  invocation.holdsSecret ||= texts.some((text, index) => text.includes(SECRET) && !read[index]?.isOption);
  if (isRecursive && read.length === 0 && invocation.doing === 'nothing') readFile(shell, '.', via, { deep: true });

  const isCopy = invocation.row.last !== undefined && read.length === 1;
  const copied =
    isCopy && !invocation.holdsSecret ? contentOf(shell, shell.locate(read[0]?.path ?? '')[0]?.real ?? '') : undefined;
  const content = invocation.holdsSecret
    ? SECRET
    : via === 'tee'
      ? input?.text
      : (copied ?? (invocation.valuesOf('url').length > 0 ? UNKNOWN : undefined));
  for (const { role, value, isOption } of invocation.given) {
    if (role === 'destination' && invocation.instead === 'nothing') continue;
    if (role === 'write' || (role === 'destination' && !isRemote(value))) writeDestination(invocation, value, content);
    else if (role === 'read' && !isOption && switches.has('in-place'))
      writeFile(shell, value, via, { hint: invocation.words.join(' ') });
    else if (role === 'read' && !isOption && switches.has('rewrites') && !invocation.instead)
      applyRewrite(invocation, value);
    else if (role === 'dd-operand' && value.startsWith('of='))
      writeFile(shell, value.slice(3), via, { text: content ?? input?.text });
    else if (role === 'list')
      shell.add(...shell.locate(value).map(({ real }) => ({ kind: 'read' as const, via, target: real })));
    else if (role === 'filter')
      shell.add(...shell.locate('.').flatMap((folder) => effectsOfFilter(world, folder, value, via)));
    else if (role === 'new-folder' || role === 'worktree') applyNewFolder(invocation, role, value);
    else if (role === 'untracked' && !invocation.instead) removeUntracked(shell, via, value);
    else if (role === 'mount') applyMount(invocation, value);
    else if (
      role === 'discard' &&
      !(invocation.instead && !invocation.words.some((word) => /^(?:-\w*W|--worktree)/.test(word)))
    )
      applyDiscard(invocation, value);
    else if ((role === 'delete' && !invocation.instead) || role === 'move') {
      const how = role === 'move' ? role : isRecursive ? 'delete-deep' : 'delete';
      for (const at of shell.locate(value)) remove(shell, at, via, how);
    }
  }
  if (switches.has('links'))
    for (const target of invocation.valuesOf('link', 'source')) applyLinkTarget(invocation, target);
  for (const target of invocation.valuesOf('link')) applyLink(invocation, target);
  if (!invocation.instead) applyPatches(invocation);
  return () => (read.length > 0 ? texts.join('') : (input?.text ?? derivedFrom()));
}
