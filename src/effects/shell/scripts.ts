import { posix } from 'node:path';
import type { Clue } from '../clue.js';
import { cluesInCode } from '../code/clues.js';
import { isReadOnlyQuery } from '../code/query.js';
import type { Effect } from '../effect.js';
import { effectOfRead, effectsOfRemoval, isInstalledCode } from '../file-effects.js';
import { isLoopback } from '../hosts.js';
import { areOwnArguments } from '../own-commands.js';
import { type Language, programName, programRow } from '../programs.js';
import { secretsLeaving } from '../secrets-leaving.js';
import { derivedFrom, isArbitrary, isKnown, SECRET, UNKNOWN } from '../unknown.js';
import type { Input, Shell } from './analysis.js';
import { contentOf, isJustWritten, readFile, writeFile } from './files.js';
import { moduleLoader } from './local-modules.js';
import { reach } from './network-roles.js';
import { isOurProgram } from './own-program.js';
import { fromPowerShell } from './powershell.js';
import { checkOpaqueArguments } from './unknown-program.js';

const HOOK_SCRIPT = /^(?:external-content-boundary|load-baton|record-prompt|scan-reply|rotate-session-key)\.sh$/iu;
const MAX_SCRIPT_CHARS = 256 * 1024;

export interface Run {
  via: string;
  language: Language;
  args: readonly string[];
  input: Input | undefined;
}

/** Marks what `work` finds with the file that it stands in, unless a file further in already has. */
export function namingFile({ analysis }: Shell, file: string, work: () => void): void {
  const start = analysis.effects.length;
  work();
  const isNamed = ({ kind, via }: Effect): boolean =>
    /^(?:read|write|exec)$/.test(kind) || via === posix.basename(file);
  for (const effect of analysis.effects.splice(start))
    analysis.effects.push(isNamed(effect) ? effect : { file, ...effect });
}

function usesOnlyMemory(code: string): boolean {
  const opened = code.split(/\b(?:connect|Database|DatabaseSync|create_engine)\(/).slice(1);
  return (
    opened.length > 0 &&
    opened.every((rest) => /^["'](?:sqlite:\/\/\/)?:memory:["']/.test(rest)) &&
    !/\battach\b/i.test(code)
  );
}

export function applyClues(shell: Shell, via: string, clues: readonly Clue[], text = ''): void {
  shell.analysis.ownership.inCode(() => judgeClues(shell, via, clues, text));
}

function judgeClues(shell: Shell, via: string, clues: readonly Clue[], text: string): void {
  const { analysis } = shell;
  const start = analysis.effects.length;
  if (clues.length > 0) shell.add({ kind: 'exec', via });
  for (const clue of clues) {
    switch (clue.kind) {
      case 'fetch':
      case 'send':
        shell.add(reach(clue.kind, via, clue.value));
        break;
      case 'read':
        readFile(shell, clue.value, via);
        break;
      case 'write':
        writeFile(shell, clue.value, via, { hint: text });
        break;
      case 'delete':
        for (const at of shell.locate(clue.value)) shell.add(...effectsOfRemoval(shell.world, at, via, 'delete-deep'));
        break;
      case 'shell':
        analysis.run.script(shell.child(), clue.value);
        break;
      case 'command':
        analysis.run.words(shell.child(), clue.words);
        break;
      case 'sql':
        if (!isReadOnlyQuery(clue.value) && !usesOnlyMemory(text)) shell.add({ kind: 'db-mutate', via, target: via });
        break;
      case 'environment':
        shell.add({ kind: 'read-credentials', via });
        break;
      case 'deploy':
      case 'install':
      case 'publish':
      case 'merge':
      case 'post':
      case 'db-mutate':
      case 'tamper':
      case 'unresolved':
        shell.add({ kind: clue.kind, via });
        break;
      case 'secret':
    }
  }
  // Code is not followed line by line: a credential anywhere in it may go wherever it connects.
  const effects = analysis.effects.slice(start);
  const holdsSecret =
    clues.some(({ kind }) => kind === 'secret') || effects.some(({ kind }) => kind === 'read-credentials');
  shell.add(...secretsLeaving(effects, [holdsSecret ? SECRET : text]));
}

export function runCode(shell: Shell, { via, language, args, input }: Run, text: string, path?: string): string {
  const start = shell.analysis.effects.length;
  if (language === 'shell') {
    const inner = shell.child();
    inner.parameters = args;
    return shell.analysis.run.script(inner, text, input);
  }
  shell.analysis.spend(text.length);
  shell.add({ kind: isArbitrary(text.trim().charAt(0)) ? 'unresolved' : 'exec', via });
  const clues = cluesInCode(text, language, { path, load: moduleLoader(shell, language) });
  applyClues(shell, via, clues, text + (input?.text.includes(SECRET) ? SECRET : ''));
  checkOpaqueArguments(shell, via, args);
  const readsSecret = shell.analysis.effects.slice(start).some(({ kind }) => kind === 'read-credentials');
  return readsSecret ? SECRET : derivedFrom(input?.text ?? '');
}

export function runPipedCode(shell: Shell, run: Run): string {
  const { text = '', isPiped = false } = run.input ?? {};
  shell.add({ kind: isPiped ? 'pipe-to-shell' : 'exec', via: run.via });
  return isPiped && !isKnown(text) ? derivedFrom(text) : runCode(shell, { ...run, input: undefined }, text);
}

/** Beyond the cmdlets that have rows, only plain calls of programs that we know mean the same to PowerShell and cmd as they do to bash. */
export function runPowerShell(shell: Shell, via: string, text: string): string {
  const translated = via === 'cmd' ? undefined : fromPowerShell(shell.world.programs, text);
  if (translated !== undefined) return derivedFrom(shell.analysis.run.script(shell.child(), translated));
  const names = text.split(/[;|&\n]+/).map((command) => programName(command.trim().split(/\s/)[0] ?? ''));
  const isPlain = (name: string): boolean =>
    name === '' || /^(?:echo|ls|pwd|cd)$/.test(name) || programRow(shell.world.programs, name)?.commands !== undefined;
  const isReadable = /^[\w\s./:=,'"&|;-]*$/.test(text) && names.every(isPlain);
  shell.add({ kind: isReadable ? 'exec' : 'unresolved', via });
  shell.analysis.keeping(
    ({ kind }) => isReadable || kind === 'tamper',
    () => shell.analysis.run.script(shell.child(), text),
  );
  return UNKNOWN;
}

/**
 * The project's own scripts and tasks were there before anything was read, and are full of text that we cannot work
 * out. Only what they definitely do counts.
 */
export function isDefinite({ kind, target, isLoaded }: Effect): boolean {
  return (
    kind !== 'unresolved' &&
    kind !== 'install' &&
    !isLoaded &&
    (isKnown(target ?? '') || /^(?:push|force-push|publish|deploy)$/.test(kind))
  );
}

function languageOf(shell: Shell, path: string, text: string): Language {
  const shebang = /^#!\s*(\S+)(?:\s+(?:-\S+\s+)*(\S+))?/.exec(text);
  if (!shebang) return text.slice(0, 1000).includes('\0') || /\.(?:exe|bin|wasm)$/.test(path) ? 'other' : 'shell';
  const name = programName((programName(shebang[1] ?? '') === 'env' ? shebang[2] : shebang[1]) ?? '');
  return programRow(shell.world.programs, name)?.language ?? 'other';
}

function wasDownloaded(shell: Shell, path: string): boolean {
  const { effects, written } = shell.analysis;
  const isNew = written.has(path) ? isArbitrary(written.get(path) ?? '') : shell.world.files.kind(path) === 'missing';
  return isNew && effects.some(({ kind, target }) => kind === 'fetch' && target !== undefined && !isLoopback(target));
}

function isOurCode(shell: Shell, path: string): boolean {
  return (
    HOOK_SCRIPT.test(posix.basename(path)) || shell.locate(path).some(({ real }) => isInstalledCode(shell.world, real))
  );
}

type FileRun = Omit<Run, 'language'> & { path: string; language?: Language; isSourced?: boolean };

function runText(shell: Shell, run: FileRun, path: string, text: string): void {
  const { analysis } = shell;
  const isNew = isJustWritten(shell, path);
  const language = run.language ?? languageOf(shell, path, text);
  // A shell refuses a file only for a NUL in its first line.
  const isBinary = /^[^\n]*\0/.test(text) || (language === 'other' && text.includes('\0'));
  const isInstalled = path.includes('/node_modules/.bin/') && !analysis.written.has(path);
  if (analysis.open.has(path) || isBinary || isInstalled) return;
  if (!isNew && (language !== 'shell' || text.length > MAX_SCRIPT_CHARS)) return;
  const inner = run.isSourced ? shell : shell.child();
  for (const name of run.isSourced ? ['BASH_SOURCE'] : ['0', 'BASH_SOURCE']) inner.assign(name, path);
  const { parameters } = inner;
  if (run.args.length > 0) inner.parameters = run.args;
  analysis.open.add(path);
  // Application code is full of statements for a database that we cannot name.
  const counts = (effect: Effect): boolean =>
    (isNew || isDefinite(effect)) &&
    !(
      effect.kind === 'db-mutate' &&
      effect.target === run.via &&
      !/\b(?:drop|truncate)\s+(?:table|database|schema)\b/i.test(text)
    );
  analysis.keeping(counts, () =>
    analysis.ownership.inFile(isNew, () =>
      run.isSourced ? analysis.run.script(inner, text) : runCode(inner, { ...run, language }, text, path),
    ),
  );
  analysis.open.delete(path);
  if (run.args.length > 0) inner.parameters = parameters;
}

/** A file that is run: looked into if it is shell code or was just written. One that cannot be read is ordinary. */
export function runScriptFile(shell: Shell, run: FileRun): string {
  const { via, path, args, input } = run;
  const language = run.language ?? 'shell';
  if (/^(?:-|\/dev\/stdin)$/.test(path)) return runPipedCode(shell, { ...run, language });
  if (path.startsWith('/dev/fd/')) {
    const text = shell.analysis.written.get(path) ?? UNKNOWN;
    return runPipedCode(shell, { ...run, language, input: { text, isPiped: text !== ':' } });
  }
  if (/^(?:https?|npm|jsr):/.test(path)) shell.add({ kind: 'pipe-to-shell', via });
  if (isOurProgram(shell, path)) return shell.analysis.run.words(shell, ['devops', ...args], input);
  shell.add({ kind: isOurCode(shell, path) ? 'tamper' : path === UNKNOWN ? 'unresolved' : 'exec', via });
  if (areOwnArguments(args)) shell.add({ kind: 'tamper', via });
  checkOpaqueArguments(shell, via, args);
  for (const at of shell.locate(path)) {
    const read = effectOfRead(shell.world, at, via);
    if (read.kind !== 'read') shell.add({ ...read, isLoaded: true });
    else if (wasDownloaded(shell, at.real)) shell.add({ kind: 'pipe-to-shell', via });
    else namingFile(shell, at.real, () => runText(shell, run, at.real, contentOf(shell, at.real) ?? ''));
  }
  return derivedFrom(input?.text ?? '');
}
