import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { visibleLine } from '../../text/display.js';

const STICKY = 0o1000;

function flawOf(path: string, owner: number, isAbove: boolean): string | undefined {
  const stats = statSync(path);
  const { uid, gid, mode } = stats;
  const name = visibleLine(path);
  if (uid !== 0 && uid !== owner) return `${name} does not belong to root`;
  // In a sticky folder, such as /tmp, nobody can replace what is root's.
  if (mode & (gid === 0 ? 0o002 : 0o022) && !(isAbove && mode & STICKY)) return `ordinary users can write ${name}`;
  const needed = stats.isDirectory() ? 0o001 : 0o004;
  return mode & needed ? undefined : `ordinary users cannot read ${name}`;
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** Why a path, as far as it exists, is not one that everybody can read and only `owner` or root can change. */
export function flawAt(path: string, owner = 0): string | undefined {
  if (!existsSync(path)) return flawAt(dirname(path), owner);
  const above = new Set([...foldersAbove(path), ...foldersAbove(realpathSync(path))]);
  return flawOf(path, owner, false) ?? [...above].map((folder) => flawOf(folder, owner, true)).find(Boolean);
}

/** The same of all that a hook loads from an install. Hooks are bundled, so that leaves out `node_modules`. */
export function flawInInstall(root: string, owner = 0): string | undefined {
  const inside = ['bin', 'cost-controls', 'dist', 'governance', 'hooks', 'model', 'package.json']
    .map((name) => join(root, name))
    .filter(existsSync)
    .flatMap((path) => [
      path,
      ...(statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : []).map((name) =>
        join(path, `${name}`),
      ),
    ]);
  return flawAt(root, owner) ?? inside.map((path) => flawOf(path, owner, false)).find(Boolean);
}
