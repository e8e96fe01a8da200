import type { Effect } from './effect.js';
import { movesIn } from './moved-settings.js';
import { isInside, isOfClass } from './paths.js';
import type { World } from './world.js';

// A list of MCP servers decides whether the proxy runs, once a server in it is wrapped. Until then it is only lasting.

const WRAPPER = /devops(?:-guard)?(?:@[\w.-]{1,40})?["'][\s\S]{0,80}?["']mcp["'],\s{0,80}["']--/;

export function listsWrappedServer(world: World, path: string): boolean {
  if (!isOfClass(world, 'mcp_settings', path)) return false;
  const real = world.files.realPath(path);
  const text = world.files.read(real);
  return text === undefined ? world.files.hidesText?.(real) === true : WRAPPER.test(text);
}

/** Every file in which a client may list servers. */
export function serverLists(world: World): string[] {
  const { home, workspaces } = world.places;
  const usual = world.paths.mcp_settings.flatMap((pattern) =>
    pattern.startsWith('~/') ? home + pattern.slice(1) : [home, ...workspaces].map((root) => `${root}/${pattern}`),
  );
  const moved = movesIn(world).flatMap(({ usual: from, now }) =>
    usual.filter((path) => isInside(path, from)).map((path) => now + path.slice(from.length)),
  );
  return [...usual, ...moved];
}

function hasWrappedServer(world: World): boolean {
  return serverLists(world).some((path) => listsWrappedServer(world, path));
}

/** An agent's own `mcp add` and `mcp remove` write such a list without naming it. */
export function withServerLists(world: World, effect: Effect): Effect {
  const editsList = effect.kind === 'write-lasting' && /^\S+ mcp(?: |$)/.test(effect.via);
  return editsList && hasWrappedServer(world) ? { ...effect, kind: 'change-guard-settings' } : effect;
}
