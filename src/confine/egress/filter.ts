import { join } from 'node:path';
import { npmSettings, settingsIn } from '../../config/npm-registry.js';
import type { Context } from '../../guard/context.js';
import { noteProxyRefusal } from '../../state/runs.js';
import { gitSays } from '../compile.js';
import type { Filter } from '../sandbox.js';
import { makeAuthority } from './authority.js';
import { explain, type HostLists, linesFor, type Refused } from './hosts.js';
import { startProxy } from './proxy.js';

/** A company's authority, where only npm or git was told of it. */
function ownAuthorities(home: string): { npm?: string; git: string[] } {
  const expanded = (path: string): string => path.replace(/^~/, () => home);
  const own = npmSettings(home);
  const prefix = own.get('prefix') ?? join(process.execPath, '../..');
  const machines = [own.get('globalconfig') ?? join(expanded(prefix), 'etc/npmrc'), '/etc/npmrc'];
  const npm = own.get('cafile') ?? machines.flatMap(settingsIn).find(([key]) => key === 'cafile')?.[1];
  const git = gitSays(home, 'config', '--global', '--get-regexp', '^http\\.(.*\\.)?sslcainfo$');
  return { npm: npm && expanded(npm), git: git.map((line) => expanded(line.replace(/^\S+ /, ''))) };
}

/** Commands can write these files, so the proxy does not trust what they name. */
export function namesCafile(folders: readonly string[]): boolean {
  return folders.some((folder) => settingsIn(join(folder, '.npmrc')).some(([key]) => key === 'cafile'));
}

/** The proxy of one run. It lives in this process, so commands have no network once that is gone. */
export async function startFilter({ store, config, world }: Context, id: string, lists: HostLists): Promise<Filter> {
  const file = join(world.places.userConfig, 'governance/confinement.yml');
  const refuse = (refused: Refused): string => {
    const { target, method, reason } = refused;
    const message = explain(refused, file);
    const host = target ? `${target.host}:${target.port}` : '';
    try {
      noteProxyRefusal(store, id, { host, method, reason, allow: linesFor(refused)[0] }, message);
      return message;
    } catch {
      return `${message} This could not be logged.`;
    }
  };
  const authority = makeAuthority(ownAuthorities(world.places.home), namesCafile([store.root, process.cwd()]));
  const proxy = await startProxy({ lists, queries: config.confinement.queries, authority, refuse });
  return {
    ...proxy,
    bundle: authority.bundle,
    variables: authority.variables,
    close() {
      proxy.close();
      return authority.dispose();
    },
  };
}
