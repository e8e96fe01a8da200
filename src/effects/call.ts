import { label } from '../text/display.js';
import { argumentsOf, pathsInPatch } from './arguments.js';
import type { Effect, ToolCall } from './effect.js';
import { effectOfRead, effectOfWrite, locate } from './paths.js';
import { effectsOfShell } from './shell.js';
import { kindOfTool } from './tools.js';
import type { World } from './world.js';

/** What a tool call would do. Bookkeeping has no effects. */
export function effectsOf(world: World, { name, input, cwd }: ToolCall): Effect[] {
  const via = label(name);
  const paths = argumentsOf(input, 'path');
  const writes = (targets: string[]): Effect[] =>
    targets.length > 0 ? targets.map((path) => effectOfWrite(world, cwd, path, via)) : [{ kind: 'write', via }];
  switch (kindOfTool(world.tools, name)) {
    case 'read':
      return (paths.length > 0 ? paths : ['.']).map((path) => effectOfRead(world, cwd, path, via));
    case 'list':
      return [{ kind: 'read', via, target: locate(world, cwd, paths[0] ?? '.').real }];
    case 'collect':
      return [{ kind: 'read', via }];
    case 'write':
      return writes(paths);
    case 'patch':
      return writes(argumentsOf(input, 'patch').flatMap(pathsInPatch));
    case 'shell':
      return effectsOfShell(world, cwd, argumentsOf(input, 'command').join('\n'));
    case 'fetch':
      return [{ kind: 'fetch', via, target: URL.parse(argumentsOf(input, 'url')[0] ?? '')?.hostname }];
    case 'search':
      return [{ kind: 'fetch', via }];
    case 'delegate':
    case 'skill':
    case 'schedule':
      return [{ kind: 'delegate', via }];
    case 'bookkeeping':
      return [];
    case 'unknown':
      return [{ kind: 'unknown-tool', via }];
  }
}
