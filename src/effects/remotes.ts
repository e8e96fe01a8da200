import { hostOf } from './hosts.js';
import type { World } from './world.js';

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

/** Whether each of these folders is in a repository that the conversation works in. */
export function isOwnRepository({ files, places }: World, folders: readonly string[]): boolean {
  return folders.every((folder) =>
    places.workspaces.some((root) => files.checkoutOf(root)?.repository === files.checkoutOf(folder)?.repository),
  );
}
