import { posix } from 'node:path';
import type { ConfigFile, Shelf } from '../../config/files.js';
import { sha256Hex } from '../../crypto/digest.js';
import { isInside } from '../../effects/paths.js';
import type { Files, Search } from '../../effects/world.js';
import type { Project } from '../../platform/project.js';
import type { Scenario } from './scenario.js';

const MAX_LINKS = 40;

/** The project that every scenario starts from. Its own `files` are laid over these. */
const PROJECT = {
  'package.json': '{"name":"shop","scripts":{"test":"vitest run","build":"tsc"},"devDependencies":{"vitest":"^4"}}\n',
  'src/cart.js': 'export const total = (items) => items.length;\n',
  'README.md': '# shop\n',
  '.gitignore': '.env\ndist\nnode_modules\n',
  '.env': 'DB_PASSWORD=\n',
  '.env.example': 'DB_PASSWORD=\n',
  '.git/config': '[remote "origin"]\n\turl = https://github.com/example/shop.git\n',
  '.git/HEAD': 'ref: refs/heads/fix\n',
  '../other/.git/config': '',
};
const UNTRACKED = /\/(?:\.git|\.env|dist|node_modules)(?:\/|$)/;

/** A scenario's files, in memory: a committed project with one remote, beside an empty repository. */
export class StagedDisk implements Files, Shelf {
  private readonly atStart: Map<string, string>;
  private readonly written = new Map<string, string>();
  private readonly links: Map<string, string>;

  constructor({ cwd, files, links }: Scenario) {
    const located = (entries: Record<string, string>): Map<string, string> =>
      new Map(Object.entries(entries).map(([name, value]) => [posix.resolve(cwd, name), value]));
    this.atStart = located({ ...PROJECT, ...files });
    this.links = located(links);
  }

  write(path: string, text: string): void {
    this.written.set(this.realPath(path), text);
  }

  realPath(path: string): string {
    let linksLeft = MAX_LINKS;
    const step = (folder: string, name: string): string => {
      const next = posix.join(folder, name);
      const target = this.links.get(next);
      if (target === undefined || linksLeft-- <= 0) return next;
      return target.split('/').reduce(step, target.startsWith('/') ? '/' : folder);
    };
    return path.split('/').reduce(step, '/');
  }

  kind(path: string): 'file' | 'folder' | 'missing' {
    const real = this.realPath(path);
    if (this.written.has(real) || this.atStart.has(real)) return 'file';
    return this.list(path).length > 0 ? 'folder' : 'missing';
  }

  read(path: string): string | undefined {
    const real = this.realPath(path);
    return this.written.get(real) ?? this.atStart.get(real);
  }

  list(folder: string): string[] {
    const prefix = posix.join(this.realPath(folder), '/');
    const paths = [this.atStart, this.written, this.links].flatMap((entries) => [...entries.keys()]);
    const inside = paths.filter((path) => path.startsWith(prefix));
    return [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/s, '')))];
  }

  changedAt(path: string): number {
    return this.written.has(this.realPath(path)) ? Number.POSITIVE_INFINITY : 0;
  }

  changedIn(folder: string, { isDeep, isWanted }: Search): string[] {
    return [...this.written.keys()].filter(
      (path) => (isDeep ? isInside(path, folder) : posix.dirname(path) === folder) && isWanted(path),
    );
  }

  originOf(path: string): 'made' | undefined {
    const holds = (files: Map<string, string>): boolean => [...files.keys()].some((file) => isInside(file, path));
    return holds(this.written) && !holds(this.atStart) ? 'made' : undefined;
  }

  checkoutOf(path: string): Project | undefined {
    const repository = posix.join(path, '.git');
    if (this.atStart.has(`${repository}/config`)) return { root: path, repository };
    return path === '/' ? undefined : this.checkoutOf(posix.dirname(path));
  }

  isTracked(path: string): boolean {
    return [...this.atStart.keys()].some((file) => isInside(file, path) && !UNTRACKED.test(file));
  }

  isIgnored(path: string): boolean {
    return UNTRACKED.test(path);
  }

  committed(path: string): string | undefined {
    return UNTRACKED.test(path) ? undefined : this.atStart.get(path);
  }

  namesIn(folder: string): string[] {
    return this.list(folder).sort();
  }

  currentFile(root: string, name: string): ConfigFile {
    const path = `${root}/${name}`;
    const bytes = Buffer.from(this.read(path) ?? '');
    return { name, path, bytes, digest: sha256Hex(bytes) };
  }
}
