import { label } from '../text/display.js';
import { isObject, stringsIn } from '../text/json.js';
import { argumentsOf, pathsInPatch, urlsInPrompt } from './arguments.js';
import type { Effect, ToolCall } from './effect.js';
import { distinct } from './effect.js';
import { effectOfRead, effectsOfFilter, effectsOfWrite } from './file-effects.js';
import { looseArguments } from './loose-arguments.js';
import { locate } from './paths.js';
import { describedEffects } from './rows/effects.js';
import { addedMatches, type Match, matchFor } from './rows/match.js';
import { useOf } from './rows/use.js';
import { secretsLeaving } from './secrets-leaving.js';
import { checkPrompt } from './shell/relays.js';
import { analyse } from './shell/walk.js';
import { fetchEffects, shellEffects } from './tool-effects.js';
import { UNKNOWN } from './unknown.js';
import { unknownToolEffects } from './unknown-tool.js';
import type { World } from './world.js';
import { withServerLists } from './wrapped-servers.js';

function readEffects(world: World, { input, cwd }: ToolCall, via: string): Effect[] {
  const paths = argumentsOf(input, 'path');
  const effects = (paths.length > 0 ? paths : ['.']).map((path) =>
    effectOfRead(world, locate(world, cwd, path), via, true),
  );
  return [
    ...effects,
    ...argumentsOf(input, 'filter').flatMap((glob) =>
      effectsOfFilter(world, locate(world, cwd, paths[0] ?? '.'), glob, via),
    ),
  ];
}

function writeEffects(world: World, { cwd }: ToolCall, via: string, paths: readonly string[], text: string): Effect[] {
  return (paths.length > 0 ? paths : [UNKNOWN]).flatMap((path) =>
    effectsOfWrite(world, locate(world, cwd, path), via, text),
  );
}

function promptEffects(world: World, { input, cwd }: ToolCall, via: string, isStored: boolean): Effect[] {
  return analyse(world, cwd, (shell) => {
    for (const { key, text } of looseArguments(input))
      if (!/^(?:description|reason|summary|title|name)$/.test(key)) checkPrompt(shell, via, text, isStored);
  });
}

/** Other agents give the same name to a shell, or to an interpreter with the machine in reach. */
function onlyCallsTools({ input: { input: script, ...others } }: ToolCall): boolean {
  if (typeof script !== 'string' || Object.keys(others).length > 0) return false;
  const reachesOut = /\b(?:require|import|fetch|eval|Function)\s*\(|\b(?:process|Deno|Bun|globalThis)[.[]/.test(script);
  return (
    /^\s*(?:\/\/.*\s*)?(?:const |let |await |for \(|text\()/.test(script) &&
    /\bALL_TOOLS\b|\btools\.\w|\btext\(/.test(script) &&
    !reachesOut
  );
}

function listedEffects(world: World, call: ToolCall, match: Match | undefined): Effect[] {
  const described = match && describedEffects(useOf(world, call, match));
  if (described) return described;
  const { name, input, cwd } = call;
  const via = label(name);
  const kind = match?.row.does;
  const withSecrets = (effects: Effect[]): Effect[] => {
    const readsSecret = effects.some((effect) => effect.kind === 'read-credentials') && kind !== 'remote-read';
    const leaks = secretsLeaving(effects, stringsIn(input));
    return [
      ...effects,
      ...leaks,
      ...(readsSecret && /upload|send|attach|post/i.test(name) ? [{ kind: 'send-secret' as const, via }] : []),
    ];
  };
  switch (kind) {
    case 'read':
      return readEffects(world, call, via);
    case 'list':
      return [{ kind: 'read', via, target: locate(world, cwd, argumentsOf(input, 'path')[0] ?? '.').real }];
    case 'collect':
      return [{ kind: 'read', via }];
    case 'write':
      return writeEffects(world, call, via, argumentsOf(input, 'path'), argumentsOf(input, 'written').join('\n'));
    case 'patch': {
      const patch = argumentsOf(input, 'patch').join('\n');
      return writeEffects(world, call, via, pathsInPatch(patch), patch.replace(/^[^+].*$/gm, ''));
    }
    case 'shell': {
      // Claude Code's Monitor can open a WebSocket in place of running a command.
      const sockets = fetchEffects(world, call, via, isObject(input.ws) ? argumentsOf(input.ws, 'url') : []);
      return [...shellEffects(world, call), ...withSecrets(sockets)];
    }
    case 'fetch': {
      // Gemini's tool has its addresses inside a prompt.
      const named = argumentsOf(input, 'url');
      const urls = named.length > 0 ? named : urlsInPrompt(input);
      return withSecrets(fetchEffects(world, call, via, urls.length > 0 ? urls : [UNKNOWN]));
    }
    case 'search':
      return withSecrets([{ kind, via }]);
    case 'delegate':
    case 'skill':
      return [{ kind: 'delegate', via }, ...promptEffects(world, call, via, false)];
    case 'schedule':
      return [{ kind, via, target: name }, ...promptEffects(world, call, via, true)];
    case 'bookkeeping':
      return [];
    case 'remote-read':
      return withSecrets(unknownToolEffects(world, call, via, 'reads'));
    case 'remote-write':
      return withSecrets(unknownToolEffects(world, call, via, 'changes'));
    case 'orchestrate':
      return onlyCallsTools(call)
        ? [{ kind: 'delegate', via }]
        : withSecrets(unknownToolEffects(world, call, via, undefined));
    default:
      return withSecrets(unknownToolEffects(world, call, via, undefined));
  }
}

function effectsUnder(world: World, call: ToolCall): Effect[] {
  const matches = [matchFor(world, call), ...addedMatches(world, call)];
  return matches.flatMap((match) => listedEffects(world, call, match)).map((effect) => withServerLists(world, effect));
}

/** What a tool call would do, each effect once. Bookkeeping has none. */
export function effectsOf(world: World, call: ToolCall): Effect[] {
  const { readings, floor } = world;
  const worlds = readings?.length ? readings.map((reading) => ({ ...world, ...reading })) : [world];
  const effects = worlds.flatMap((each) => effectsUnder(each, call));
  const isAbove = ({ tools, programs, paths }: World): boolean =>
    tools !== floor?.tables.tools || programs !== floor.tables.programs || paths !== floor.tables.paths;
  if (floor && worlds.some(isAbove))
    effects.push(...effectsUnder({ ...world, ...floor.tables }, call).filter((effect) => floor.keeps(effect, call)));
  return distinct(effects);
}
