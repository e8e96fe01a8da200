import { hostOf } from './hosts.js';
import type { World } from './world.js';

export interface Checkout {
  /** Undefined where they cannot be read. */
  remotes: ReadonlyMap<string, string> | undefined;
  isOwn: boolean;
  /** Only in the project itself does a remote's name mean what it means in a permission. */
  isProject: boolean;
}

/** `host/owner/repo`, the same for every spelling of one repository's address. */
export function canonicalRemote(address: string): string {
  const host = /^[/.~]/.test(address) ? undefined : hostOf(address);
  const path = address.replace(/^(?:\w[\w+]*:\/\/[^/]*|[^/:]*:)\/?/, '').replace(/(?:\.git)?\/?$/, '');
  return host ? `${host}/${path}`.toLowerCase() : address;
}

/** Where each remote is pushed to, by name. Undefined where the repository's configuration cannot be read. */
export function remotesOf({ files }: World, folder: string): Map<string, string> | undefined {
  const repository = files.checkoutOf(folder)?.repository;
  const config = repository && files.read(`${repository}/config`);
  if (config === undefined) return undefined;
  const remotes = new Map<string, string>();
  for (const section of config.split(/^[ \t]*\[/m)) {
    const name = /^remote "(.+)"\]/.exec(section)?.[1];
    const url = (/^[ \t]*pushurl\s*=\s*(\S+)/im.exec(section) ?? /^[ \t]*url\s*=\s*(\S+)/im.exec(section))?.[1];
    if (name && url) remotes.set(name, canonicalRemote(url));
  }
  return remotes;
}

/** Whether a folder is in the repository where the conversation began. */
export function isProjectRepository({ files, places }: World, folder: string): boolean {
  return files.checkoutOf(places.workspaces[0] ?? '/')?.repository === files.checkoutOf(folder)?.repository;
}

/** Or in one that the conversation has gone on to. The agent can go into a clone of its own, so that must be older. */
export function isOwnRepository(world: World, folder: string): boolean {
  const { files, places, since } = world;
  if (isProjectRepository(world, folder)) return true;
  const repository = files.checkoutOf(folder)?.repository;
  // Git makes this folder with a repository and then leaves it alone.
  const hooks = `${repository}/hooks`;
  return (
    repository !== undefined &&
    places.workspaces.some((root) => files.checkoutOf(root)?.repository === repository) &&
    files.kind(hooks) !== 'missing' &&
    files.changedAt(hooks) < since
  );
}
