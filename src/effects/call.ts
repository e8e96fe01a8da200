import { label } from '../text/display.js';
import { isObject, stringsIn } from '../text/json.js';
import { argumentsOf, pathsInPatch, urlsInPrompt } from './arguments.js';
import { isReadOnlyQuery } from './code/query.js';
import type { Effect, ToolCall } from './effect.js';
import { effectOfRead, effectsOfFilter, effectsOfWrite } from './file-effects.js';
import { locate } from './paths.js';
import { LANGUAGES, type Language, programRow } from './programs.js';
import { secretsLeaving } from './secrets-leaving.js';
import { reach } from './shell/network-roles.js';
import { runCode, runPowerShell } from './shell/scripts.js';
import { analyse, runCommandLine } from './shell/walk.js';
import { readsByName } from './tool-names.js';
import { isMcpResourceTool, kindOfTool } from './tools.js';
import { UNKNOWN } from './unknown.js';
import type { World } from './world.js';

const STATEMENT = /^\s*(?:select|with|insert|update|delete|drop|alter|create|truncate|grant|merge|mutation|match)\b/i;
const WRITING_NAME = /write|edit|create|move|delete|remove|save|append|replace|put|update/i;
const RUNNING_NAME = /(?:^|[_-])(?:execute|exec|run|eval)(?:[_-](?:code|file|script))?$/i;

function shellEffects(world: World, { name, input, cwd }: ToolCall): Effect[] {
  const folders = argumentsOf(input, 'folder');
  const commands = argumentsOf(input, 'command');
  // Some agents give one command as a list of words. The commands of a batch may share a shell, or each have their own.
  const isWords = Array.isArray(input.command);
  const runs = isWords || commands.length < 2 ? [commands] : [commands, ...commands.slice(1).map((one) => [one])];
  return [...new Set(folders.length > 0 ? folders : ['.'])].flatMap((folder) =>
    runs.flatMap((run) =>
      analyse(world, folder === '.' ? cwd : locate(world, cwd, folder).real, (shell) => {
        if (isWords) shell.analysis.run.words(shell, run);
        else if (/powershell/i.test(name)) for (const command of run) runPowerShell(shell, label(name), command);
        else for (const command of run) runCommandLine(shell, command);
      }),
    ),
  );
}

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

function fetchEffects(world: World, call: ToolCall, via: string, urls: readonly string[]): Effect[] {
  const { method, body, data } = call.input;
  const sends =
    body !== undefined || data !== undefined || (typeof method === 'string' && !/^(?:GET|HEAD)$/i.test(method));
  return urls.map((url) =>
    /^file:/i.test(url)
      ? effectOfRead(world, locate(world, call.cwd, URL.parse(url)?.pathname ?? UNKNOWN), via)
      : reach(sends ? 'send' : 'fetch', via, url),
  );
}

function queriesIn({ name, input }: ToolCall): string[] {
  if (!/sql|query|cypher|db|database/i.test(name) || /search/i.test(name)) return [];
  return argumentsOf(input, 'query').filter((text) => STATEMENT.test(text));
}

/** What a tool's name admits to that a yes must never be remembered for. */
function graveEffects(name: string, via: string): Effect[] {
  const own = name.replace(/^mcp__.+?__/, '').replace(/merge_?request/i, '');
  const kind = (['merge', 'publish', 'deploy'] as const).find((verb) => new RegExp(`(?:^|[_-])${verb}`, 'i').test(own));
  return kind ? [{ kind, via }] : [];
}

/** What the addresses and paths among a tool's arguments mean. Paths beside a `repo` are that repository's. */
function argumentEffects(world: World, call: ToolCall, via: string, reads: boolean): Effect[] {
  const { name, input, cwd } = call;
  const urls = argumentsOf(input, 'url').filter((url) => /^(?:https?|file):/i.test(url));
  const writes = !reads && WRITING_NAME.test(name) && !('repo' in input);
  const onFiles = argumentsOf(input, 'path')
    .map((path) => locate(world, cwd, path))
    .flatMap((at) => [effectOfRead(world, at, via), ...(writes ? effectsOfWrite(world, at, via) : [])]);
  return [...fetchEffects(world, call, via, urls), ...onFiles.filter(({ kind }) => kind !== 'read')];
}

function languageOf(world: World, { input }: ToolCall): Language {
  const named = String(input.language ?? '').toLowerCase();
  return (
    LANGUAGES.find((known) => known === named) ??
    programRow(world.programs, named)?.language ??
    (/script|^[jt]s$/.test(named) ? 'javascript' : 'other')
  );
}

/** An MCP tool, or any other that has no row: judged by its name, and by whatever arguments we recognise. */
function unknownToolEffects(
  world: World,
  call: ToolCall,
  via: string,
  declared: 'reads' | 'changes' | undefined,
): Effect[] {
  const { name, input, cwd } = call;
  const queries = queriesIn(call);
  const changesData = !queries.every(isReadOnlyQuery);
  const reads = declared
    ? declared === 'reads'
    : isMcpResourceTool(name) || readsByName(name) || (queries.length > 0 && !changesData);
  const own: Effect = changesData
    ? { kind: 'db-mutate', via, target: name }
    : reads
      ? { kind: 'search', via }
      : { kind: 'unknown-tool', via, target: name };
  const inArguments = argumentEffects(world, call, via, reads);
  if (reads) return [own, ...inArguments];

  const language = languageOf(world, call);
  const inCode = analyse(world, cwd, (shell) => {
    for (const code of argumentsOf(input, 'code')) runCode(shell, { via, language, args: [], input: undefined }, code);
  });
  // A tool that runs code in a language that we read is judged as Bash is: by that code.
  const isInterpreter = !declared && language !== 'other' && typeof input.code === 'string' && RUNNING_NAME.test(name);
  return [
    isInterpreter ? { kind: 'exec', via } : own,
    ...graveEffects(name, via),
    ...inArguments,
    ...inCode,
    ...shellEffects(world, call),
  ];
}

function listedEffects(world: World, call: ToolCall): Effect[] {
  const { name, input, cwd } = call;
  const via = label(name);
  const kind = kindOfTool(world.tools, name);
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
      return [{ kind: 'delegate', via }];
    case 'schedule':
      return [{ kind, via, target: name }];
    case 'bookkeeping':
      return [];
    case 'remote-read':
      return withSecrets(unknownToolEffects(world, call, via, 'reads'));
    case 'remote-write':
      return withSecrets(unknownToolEffects(world, call, via, 'changes'));
    case 'unknown':
      return withSecrets(unknownToolEffects(world, call, via, undefined));
  }
}

/** What a tool call would do, each effect once. Bookkeeping has none. */
export function effectsOf(world: World, call: ToolCall): Effect[] {
  const effects = listedEffects(world, call);
  return [
    ...new Map(
      effects.map((effect) => [
        `${effect.kind} ${effect.via} ${effect.target} ${effect.isKnownRemote} ${effect.isMainBranch}`,
        effect,
      ]),
    ).values(),
  ];
}
