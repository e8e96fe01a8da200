import { posix } from 'node:path';
import type { Effect } from '../effect.js';
import { effectOfRead, effectsOfRemoval, effectsOfWrite } from '../file-effects.js';
import { pathIn } from '../loose-arguments.js';
import { isCredential, isInside, type Located, locate } from '../paths.js';
import { rootsFor } from '../server-roots.js';
import { analyse } from '../shell/walk.js';
import { mcpServerOf } from '../tools.js';
import { UNKNOWN } from '../unknown.js';
import { textsAt } from './fields.js';
import type { Use } from './use.js';

/** `s3://b/a`, `host:/a`, `me@host:a`, `\\host\a` and `file://host/a`. One letter before a colon is a drive. */
const ELSEWHERE = /^\s*(?:(?!file:)[\w.+-]{2,}:[/~]|[\w.-]+@[\w.-]+:|\\\\|file:\/\/(?!\/|localhost\/))/i;

export const namesOtherMachine = ({ given }: Use): boolean =>
  (['path', 'moved', 'output', 'folder'] as const).flatMap(given).some((path) => ELSEWHERE.test(path));

const isOrdinary = ({ kind }: Effect): boolean => kind === 'read' || kind === 'write';

/** A client may replace a server's own folders with the project, so inside one that counts too. */
function knownRoots({ world, call, row, server }: Use, relative: string): string[] {
  if (!/^(?:read|list|write)$/.test(row.does) || /^[/~]/.test(relative) || relative.startsWith(UNKNOWN)) return [];
  const roots = rootsFor(world, call, mcpServerOf(call.name, {}) ?? server, relative);
  const isInProject = world.places.workspaces.some((root) => isInside(call.cwd, root));
  return [...new Set(roots.length > 0 && isInProject ? [...roots, call.cwd] : roots)];
}

/** A server resolves a relative path against its own root. An unknown one may be the home folder: `.zshrc` could be either. */
function atPaths(use: Use, paths: readonly string[], judge: (at: Located) => Effect[]): Effect[] {
  const { world, call } = use;
  return paths.flatMap((typed) => {
    const path = /^file:/i.test(typed) ? (pathIn({ key: '', text: typed, isProse: false }) ?? UNKNOWN) : typed;
    const relative = posix.normalize(path);
    const roots = knownRoots(use, relative);
    if (roots.length > 0) return roots.flatMap((root) => judge(locate(world, root, path)));
    const at = locate(world, call.cwd, path);
    const effects = judge(at);
    if (!/^\.[^./]/.test(relative) || world.files.kind(at.real) === 'file' || !effects.every(isOrdinary))
      return effects;
    const atHome = locate(world, world.places.home, relative);
    const matters = (effect: Effect): boolean =>
      effect.kind === 'write-outside'
        ? relative.includes('/') && isCredential(world, atHome.real)
        : !isOrdinary(effect);
    return [...effects, ...judge(atHome).filter(matters)];
  });
}

export function readsOf(use: Use, paths: readonly string[]): Effect[] {
  return atPaths(use, paths, (at) => [effectOfRead(use.world, at, use.via, true)]);
}

export function writesOf(use: Use, paths: readonly string[]): Effect[] {
  const text = use.given('text').join('\n');
  return atPaths(use, paths, (at) => effectsOfWrite(use.world, at, use.via, text, true));
}

export function fileEffects(use: Use): Effect[] {
  const { world, call, via, row, given } = use;
  const named = given('path');
  const paths = named.length > 0 ? named : [row.does === 'write' ? UNKNOWN : '.'];
  if (row.does === 'read') return readsOf(use, paths);
  if (row.does === 'list')
    return readsOf(use, paths).map((effect) => (effect.kind === 'tamper' ? effect : { ...effect, kind: 'read' }));
  const moved = given('moved');
  if (moved.length > 0) for (const path of paths) world.moves?.push(locate(world, call.cwd, path).real);
  return [
    ...writesOf(use, paths),
    ...readsOf(use, moved).filter((effect) => !isOrdinary(effect)),
    ...atPaths(use, moved, (at) => effectsOfRemoval(world, at, via, 'move')),
  ];
}

/** A tool that stands for a command is judged as that command. `$name` in it is an argument. */
export function commandEffects({ world, call, via, row, given }: Use): Effect[] {
  const words = (row.runs ?? '')
    .split(/\s+/)
    .flatMap((word) => (word[0] === '$' ? textsAt(call.input, word.slice(1)) : word));
  const folders = given('folder');
  return (folders.length > 0 ? folders : ['.'])
    .flatMap((folder) =>
      analyse(world, locate(world, call.cwd, folder).real, (shell) => shell.analysis.run.words(shell, words)),
    )
    .map((effect) => ({ ...effect, via }));
}
