import { posix } from 'node:path';
import type { World } from './world.js';

const ALWAYS_DEFAULT = ['main', 'master', 'trunk'];

/** What git's own files say of the repository at a folder. Starting git would cost more than the rest of a hook. */
export class Refs {
  private readonly root: string;
  private readonly repository: string;

  constructor(
    private readonly files: World['files'],
    folder: string,
  ) {
    const checkout = files.checkoutOf(folder);
    this.root = checkout?.root ?? folder;
    this.repository = checkout?.repository ?? `${folder}/.git`;
  }

  /** Empty if it cannot be read, or HEAD is detached. */
  currentBranch(): string {
    const own =
      this.files
        .read(`${this.root}/.git`)
        ?.replace(/^gitdir:/, '')
        .trim() ?? '.git';
    return /^ref: refs\/heads\/(.+)/.exec(this.files.read(posix.resolve(this.root, own, 'HEAD')) ?? '')?.[1] ?? '';
  }

  /** Letter case is ignored, as some forges and file systems do. */
  isDefault(branch: string, remotes: readonly string[]): boolean {
    const heads = remotes.flatMap(
      (remote) =>
        this.files.read(`${this.repository}/refs/remotes/${remote}/HEAD`)?.split(`/remotes/${remote}/`)[1] ?? [],
    );
    return [...ALWAYS_DEFAULT, ...heads].some((name) => name.trim().toLowerCase() === branch.toLowerCase());
  }

  has(kind: 'heads' | 'tags', name: string): boolean {
    const ref = `refs/${kind}/${name}`;
    return (
      this.files.kind(`${this.repository}/${ref}`) === 'file' ||
      (this.files.read(`${this.repository}/packed-refs`)?.includes(` ${ref}\n`) ?? false)
    );
  }

  /** Milliseconds since 1970, or 0. A branch that is renamed keeps its log. */
  createdAt(branch: string): number {
    const log = this.files.read(`${this.repository}/logs/refs/heads/${branch}`) ?? '';
    return Number(/^0+ [^\t\n]* (\d+) [-+]\d+\tbranch: Created from/.exec(log)?.[1] ?? 0) * 1000;
  }

  /** Each value of a key, in the user's and then the repository's settings. `section` is as in `remote "origin"`. */
  settings(home: string, section: string, key: string): string[] {
    const files = [`${home}/.config/git/config`, `${home}/.gitconfig`, `${this.repository}/config`];
    return files
      .flatMap((file) => this.files.read(file)?.split(/^[ \t]*\[/m) ?? [])
      .filter((text) => text.toLowerCase().startsWith(`${section.toLowerCase()}]`))
      .flatMap((text) => Array.from(text.matchAll(/^[ \t]*([\w-]+)[ \t]*=[ \t]*"?([^"\s;#]*)/gm)))
      .flatMap(([, name = '', value = '']) => (name.toLowerCase() === key ? value : []));
  }
}
