import { posix } from 'node:path';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import type { ToolCall } from './effect.js';
import { locate } from './paths.js';
import type { World } from './world.js';
import { serverLists } from './wrapped-servers.js';

// A file server resolves a relative path against the folders on its command line, not against the agent's folder.

/** The folder after one of these is where the server's own code is. */
const BEFORE_CODE = /^(?:--(?:directory|prefix|project|from|with|package)|-C|(?:.*\/)?(?:node|tsx|python[\d.]*))$/;
/** Only a hook looks here, and these clients have none. */
const HOOKLESS = /claude_desktop_config\.json$|\/Code[^/]*\/User\//;
const STRING = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;
const STRING_OR_EXTRA = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|^\uFEFF/g;

type Start = NonNullable<ToolCall['server']>;

/** Its folders, in order. A bare word may be a package's name that someone has made a folder for, so those come last. */
function foldersOf(world: World, { words, cwd }: Start): string[] {
  const given = words
    .flatMap((word) => (/^--[\w-]+=/.test(word) ? word.split(/=(.*)/s, 2) : word))
    .filter((word, at, all) => at > 0 && /^[^-]/.test(word) && !BEFORE_CODE.test(all[at - 1] ?? ''));
  const isPath = (word: string): boolean => /^[/~.]/.test(word);
  return [...given.filter(isPath), ...given.filter((word) => !isPath(word))]
    .map((word) => locate(world, cwd, word).real)
    .filter((path) => world.files.kind(path) === 'folder');
}

/** The installer's parsers are too slow to load in a hook. What this cannot read leaves the root unknown. */
function tablesIn(file: string, text: string, root: string): unknown[] {
  if (!file.endsWith('.toml')) {
    const data = parseObject(text) ?? parseObject(text.replace(STRING_OR_EXTRA, '$1').replace(/,(?=\s*[\]}])/g, ''));
    return [Object(data?.projects)[root]?.mcpServers, data?.mcpServers, data?.servers, data?.mcp];
  }
  return text.split(/^[ \t\uFEFF]*(?=\[)/m).flatMap((section): JsonObject[] => {
    const name = /^\[mcp_servers\.["']?([^\]"']+)/.exec(section)?.[1];
    const strings = (key: string): string[] | undefined =>
      new RegExp(`^[ \\t]*${key}[ \\t]*=[ \\t]*(\\[[^\\]]*|.*)`, 'm')
        .exec(section)?.[1]
        ?.match(STRING)
        ?.map((quoted) => quoted.slice(1, -1));
    return name ? [{ [name]: { command: strings('command'), args: strings('args'), cwd: strings('cwd')?.[0] } }] : [];
  });
}

function startOf({ places }: World, { command, args, cwd }: JsonObject, root: string): Start {
  const expanded = (word: string): string =>
    word.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}|\{env:(\w+)\}|\$(\w+)/g, (whole, braced, fallback, env, bare) => {
      const name = braced ?? env ?? bare;
      if (/^(?:workspaceFolder|CLAUDE_PROJECT_DIR|PWD)$/.test(name)) return root;
      return /^(?:userHome|HOME)$/.test(name) ? places.home : (places.variable(name) ?? fallback ?? whole);
    });
  const words = [command, args].flat().filter((word) => typeof word === 'string');
  return { words: words.map(expanded), cwd: posix.resolve(root, typeof cwd === 'string' ? expanded(cwd) : '.') };
}

/** How the clients' files start a server of this name. An entry for the project hides one for the user. */
function configuredStarts(world: World, server: string): Start[] {
  const { home, workspaces } = world.places;
  const root = workspaces[0] ?? home;
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]+/g, '_');
  const found = serverLists(world)
    .filter((file) => !HOOKLESS.test(file))
    .flatMap((file) =>
      tablesIn(file, world.files.read(world.files.realPath(file)) ?? '', root).flatMap((table, at) =>
        Object.entries(isObject(table) ? table : {})
          .filter(([name]) => plain(name) === plain(server))
          .map(([, entry]) => ({
            start: startOf(world, Object(entry), root),
            isOfProject: file.startsWith(`${root}/`) || (at === 0 && file.endsWith('.json')),
          })),
      ),
    );
  const nearest = found.filter(({ isOfProject }) => isOfProject);
  return (nearest.length > 0 ? nearest : found).map(({ start }) => start);
}

/** A call may have many paths, and the clients' files are read once for all of them. */
const foldersByCall = new WeakMap<ToolCall, string[][]>();

/** Where a file server may start a relative path from. Empty if that is not known. */
export function rootsFor(world: World, call: ToolCall, server: string, relative: string): string[] {
  const lists =
    foldersByCall.get(call) ??
    (call.server ? [call.server] : server ? configuredStarts(world, server) : []).map((start) =>
      foldersOf(world, start),
    );
  foldersByCall.set(call, lists);
  // The first folder takes every path that stays inside it.
  return lists.flatMap((folders) => (relative.startsWith('..') ? folders : folders.slice(0, 1)));
}
