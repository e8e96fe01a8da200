import { posix } from 'node:path';
import { isInside } from '../effects/paths.js';
import { isHookCommand } from '../install/hook-command.js';
import { INSTALLERS } from '../install/installers.js';
import { HOOK_FILES, pluginHooks } from '../install/plugins/files.js';
import { packageRoot } from '../platform/places.js';
import { foldCase } from '../text/glob.js';
import { parseObject, stringsIn } from '../text/json.js';

const INSTALL = /(?<=^|['"( ])(\/[\p{L}\p{N}_@.+/-]{0,1000}?)\/hooks\/universal(?=[/"])/gu;

export interface OwnWiring {
  /** Whether a command or a whole file is what `init` writes, for an install outside the clone. */
  isOurs(text: string): boolean;
  isElsewhere(path: string): boolean;
}

/** A name proves nothing: a clone can bring a script that is called like ours, and guess where it will be checked out. */
export function ownWiring(root: string, files: readonly string[]): OwnWiring {
  const bringsOwn = files.some((file) =>
    /(?:^|\/)(?:hooks\/universal(?:\/|$)|(?:bin|launcher)\/devops$)/.test(foldCase(file)),
  );
  const isElsewhere = (path: string): boolean =>
    isInside(posix.normalize(path), packageRoot()) ||
    (!bringsOwn &&
      /^\/(?!proc\/|dev\/)[\p{L}\p{N}_@.+/ -]+$/u.test(path) &&
      posix.normalize(path) === path &&
      !isInside(path, root));
  const anywhere = (text: string): string =>
    text
      .replaceAll(packageRoot(), '/install')
      .replace(INSTALL, '/install/hooks/universal')
      .replace(/'(\/install[\w./-]*)'/g, '$1');
  const scopes = [false, true].map((isTeam) => ({ kind: 'project' as const, root: '/nonexistent', isTeam }));
  const written = INSTALLERS.flatMap((installer) => scopes.flatMap((scope) => installer.wiring(scope))).flatMap(
    ({ edit }) => {
      const { text } = edit.add(undefined, {});
      return [text, ...stringsIn(parseObject(text))].filter((each) => /\/hooks\/universal|\/devops\//.test(each));
    },
  );
  // The plugin's commands run the scripts beside them. Only in the copy that is scanning are those known to be ours.
  const plugin = root === packageRoot() ? INSTALLERS.filter(({ name }) => name in HOOK_FILES).map(pluginHooks) : [];
  const known = new Set(
    [...written, ...stringsIn(plugin).filter((each) => each.includes('/hooks/universal'))].map(anywhere),
  );
  return {
    isElsewhere,
    isOurs: (text) =>
      Array.from(text.matchAll(INSTALL)).every(([, path = '']) => isElsewhere(path)) &&
      (known.has(anywhere(text)) ||
        (/^\/install\/[\w./-]+ [\w -]+(?:\|\| exit [12])?$/.test(anywhere(text)) &&
          INSTALLERS.some(({ name }) => isHookCommand(text, name)))),
  };
}
