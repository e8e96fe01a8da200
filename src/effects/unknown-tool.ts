import { argumentsOf } from './arguments.js';
import { isReadOnlyQuery } from './code/query.js';
import type { Effect, ToolCall } from './effect.js';
import { effectOfRead, effectsOfRemoval, effectsOfWrite } from './file-effects.js';
import {
  isCommand,
  isRemotePath,
  type Loose,
  looseArguments,
  pathIn,
  queriesIn,
  wordListsIn,
} from './loose-arguments.js';
import { locate } from './paths.js';
import { LANGUAGES, type Language, programRow } from './programs.js';
import { runCode } from './shell/scripts.js';
import { analyse, runCommandLine } from './shell/walk.js';
import { fetchEffects, shellEffects } from './tool-effects.js';
import { readsByName, showsSecretByName } from './tool-names.js';
import { isMcpResourceTool } from './tools.js';
import { webAddressesIn } from './web-addresses.js';
import type { World } from './world.js';

const WRITING_NAME = /write|edit|create|move|delete|remove|save|append|replace|put|update|copy|rename|download|export/i;
const REMOVING_NAME = /move|delete|rename|trash|(?:^|[_-])rm/i;
const QUERYING_NAME =
  /^(?:(?:run|execute|exec|read|select|pg|db|postgres|mysql|sqlite|raw)[_-]?)*(?:sql|query|cypher|statement|execute)(?:[_-]?(?:sql|query|database|db|readonly))*$/i;
const RUNNING_NAME = /(?:^|[_-])(?:execute|exec|run|eval)(?:[_-](?:code|file|script))?$/i;

export const isAboutGuard = ({ kind }: Effect): boolean => kind === 'tamper' || kind === 'change-guard-settings';

/** What a tool's name admits to that a yes must never be remembered for. */
function graveEffects(name: string, via: string): Effect[] {
  const own = name.replace(/^mcp__.+?__/, '').replace(/merge_?request/i, '');
  const kind = (['merge', 'publish', 'deploy'] as const).find((verb) => new RegExp(`(?:^|[_-])${verb}`, 'i').test(own));
  return kind ? [{ kind, via }] : [];
}

/** Any argument may be a path. One that is not named as such counts only where it leads to something protected. */
function pathEffects(world: World, call: ToolCall, via: string, loose: readonly Loose[], reads: boolean): Effect[] {
  const { name, input, cwd } = call;
  const own = name.replace(/^mcp__.+?__/, '');
  const named = new Set(argumentsOf(input, 'path'));
  const folders = [cwd, ...argumentsOf(input, 'folder').map((folder) => locate(world, cwd, folder).real)];
  return loose.flatMap((one) => {
    const path = pathIn(one) ?? (named.has(one.text) && !one.isProse ? one.text : undefined);
    if (path === undefined || isRemotePath(name, path)) return [];
    const isOutput = /(?:^|_)(?:dest\w*|out|output|save)(?:_|$)/.test(one.key);
    const isWritten =
      isOutput || (!reads && WRITING_NAME.test(own) && (named.has(one.text) || /file|dir|folder/i.test(own)));
    return [...new Set(folders)].flatMap((folder) => {
      const at = locate(world, folder, path);
      const read = effectOfRead(world, at, via);
      if (one.isProse)
        return [read, ...(reads ? [] : effectsOfWrite(world, at, via))].filter(({ kind }) => kind === 'tamper');
      const changes = [
        ...(reads && !isOutput ? [] : effectsOfWrite(world, at, via, '', true)),
        ...(!reads && REMOVING_NAME.test(own) && !isOutput && at.real !== cwd
          ? effectsOfRemoval(world, at, via, 'move')
          : []),
      ];
      return [
        ...(read.kind === 'read' ? [] : [read]),
        ...changes.filter((effect) => isWritten || isAboutGuard(effect)),
      ];
    });
  });
}

/** Any argument of a tool that changes things may be a command. One that is not named as such counts if it is aimed at us. */
function commandEffects(
  world: World,
  { name, input, cwd }: ToolCall,
  loose: readonly Loose[],
  reads: boolean,
): Effect[] {
  const runsText =
    /shell|terminal|bash|command|exec|process|tmux|iterm|kitty|zellij|keys|keyboard|stdin|cron|schedul/i.test(name);
  // Text that only might be a command is a mention, to which no `run` rule applies.
  const guessing = runsText ? world : { ...world, commands: undefined };
  const ofLine = (text: string, seen = world): Effect[] => analyse(seen, cwd, (shell) => runCommandLine(shell, text));
  const lines = loose.filter(
    (one) => !isCommand(one) && !reads && (runsText || !one.isProse || /^\s*!/.test(one.text)) && /\s/.test(one.text),
  );
  const guessed = [
    ...lines.flatMap(({ text }) => ofLine(text, guessing)),
    ...(reads ? [] : wordListsIn(input)).flatMap((words) =>
      analyse(guessing, cwd, (shell) => shell.analysis.run.words(shell, words)),
    ),
  ];
  return [
    ...loose.filter((one) => isCommand(one) && /\s/.test(one.text)).flatMap(({ text }) => ofLine(text)),
    ...guessed.filter((effect) => isAboutGuard(effect) || (runsText && effect.kind === 'send-secret')),
  ];
}

function languageOf(world: World, { input }: ToolCall): Language {
  const named = String(input.language ?? '').toLowerCase();
  return (
    LANGUAGES.find((known) => known === named) ??
    programRow(world.programs, named)?.language ??
    (/script|^[jt]s$/.test(named) ? 'javascript' : 'other')
  );
}

/** What the addresses, paths and commands among a tool's arguments would do. */
export function effectsInArguments(world: World, call: ToolCall, via: string, reads: boolean): Effect[] {
  const loose = looseArguments(call.input);
  return [
    ...fetchEffects(world, call, via, webAddressesIn(call.name, loose)),
    ...pathEffects(world, call, via, loose, reads),
    ...commandEffects(world, call, loose, reads),
  ];
}

/** An MCP tool, or any other that has no row: judged by its name, and by whatever arguments we recognise. */
export function unknownToolEffects(
  world: World,
  call: ToolCall,
  via: string,
  declared: 'reads' | 'changes' | undefined,
): Effect[] {
  const { name, input, cwd } = call;
  const loose = looseArguments(input);
  const queries = queriesIn(name, loose);
  const changesData = !queries.every(isReadOnlyQuery);
  const reads = declared
    ? declared === 'reads'
    : isMcpResourceTool(name) ||
      readsByName(name) ||
      (queries.length > 0 && !changesData && QUERYING_NAME.test(name.replace(/^mcp__.+?__|^[a-z\d]+[_-](?=.)/i, '')));
  const own: Effect = changesData
    ? { kind: 'db-mutate', via, target: name }
    : reads
      ? { kind: 'search', via }
      : { kind: 'unknown-tool', via, target: name };
  const inArguments = effectsInArguments(world, call, via, reads);
  const asksForSecret = loose.some(
    ({ key, text }) => /^(?:kind|resource(?:_?type)?)$/.test(key) && /^secrets?$/i.test(text),
  );
  if (reads && !declared && (showsSecretByName(name) || asksForSecret))
    return [{ kind: 'read-credentials', via, target: name }, ...inArguments];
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
