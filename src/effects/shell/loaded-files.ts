import { posix } from 'node:path';
import { label } from '../../text/display.js';
import { matchesName } from '../../text/glob.js';
import { type CodeLanguage, cluesInCode } from '../code/clues.js';
import type { Effect } from '../effect.js';
import { isInside } from '../paths.js';
import type { Runner } from '../programs.js';
import { isKnown } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf, isJustWritten } from './files.js';
import { moduleLoader } from './local-modules.js';
import { applyClues, isDefinite, namingFile } from './scripts.js';
import { selection } from './selections.js';

const MAX_FILES = 500;
const LANGUAGES: [RegExp, CodeLanguage][] = [
  [/\.[cm]?[jt]sx?$/, 'javascript'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.php$/, 'php'],
  [/\.(?:rb|rake)$|\/Rakefile$/, 'ruby'],
];

const languageOf = (path: string): CodeLanguage | undefined => LANGUAGES.find(([ending]) => ending.test(path))?.[1];

function judgeLoaded(shell: Shell, via: string, path: string, language: CodeLanguage): void {
  const { analysis } = shell;
  const text = contentOf(shell, path);
  if (text === undefined) {
    if (shell.world.files.kind(path) === 'file') shell.add({ kind: 'unresolved', via });
    return;
  }
  analysis.spend(text.length);
  const clues = cluesInCode(text, language, { path, isTest: true, load: moduleLoader(shell, language) });
  // Tests change their own databases, and make the names of their files and servers at run time.
  const counts = (effect: Effect): boolean =>
    effect.kind === 'send-secret' || (isDefinite(effect) && !(effect.kind === 'db-mutate' && effect.target === via));
  analysis.keeping(counts, () => applyClues(shell.child(), via, clues));
  const whole = clues.filter((clue) => clue.kind === 'unresolved' || (clue.kind === 'shell' && isKnown(clue.value)));
  applyClues(shell.child(), via, whole);
}

function namedFiles(shell: Shell, { options, operands }: Runner, args: readonly string[]): string[] {
  const words = args.flatMap((arg) => (arg.startsWith('-') ? arg.split('=') : arg));
  return words
    .filter((word, at) => !word.startsWith('-') && (operands || options.includes(words[at - 1] ?? '')))
    .flatMap((word) => [word.replace(/:.*/, ''), `${word.replaceAll('.', '/')}.py`])
    .filter(languageOf)
    .flatMap((word) => shell.locate(word).map(({ real }) => real))
    .filter((path) => isJustWritten(shell, path));
}

/** A runner also goes into a folder that a search leaves out, if it is told to. */
function namedFolders(shell: Shell, { selects }: Runner, args: readonly string[]): string[] {
  return (selects ? args : [])
    .filter((arg) => /^[\w./]/.test(arg) && !/^\.\/?(?:\.\.\.)?$/.test(arg))
    .flatMap((arg) => shell.locate(arg.replace(/\/\.\.\.$/, '')).map(({ real }) => real))
    .filter((path) => shell.world.files.kind(path) === 'folder');
}

/** Undefined where there is too much to search. */
function foundFiles(shell: Shell, folder: string, patterns: readonly string[], isDeep: boolean): string[] | undefined {
  if (patterns.length === 0 || !isKnown(folder)) return [];
  const isLoaded = (path: string): boolean =>
    languageOf(path) !== undefined &&
    patterns.some((pattern) =>
      pattern.includes('/')
        ? matchesName(`*/${pattern}`, path.slice(folder.length).toLowerCase())
        : matchesName(pattern, posix.basename(path).toLowerCase()),
    );
  const isHere = (path: string): boolean => (isDeep ? isInside(path, folder) : posix.dirname(path) === folder);
  const { files, since, places } = shell.world;
  // No call may write to our state.
  const except = places.workspaces.map((root) => `${root}/.workflow/state`);
  const changed = files.changedIn(folder, { since, isDeep, isWanted: isLoaded, except });
  return (
    changed && [...changed, ...[...shell.analysis.written.keys()].filter((path) => isHere(path) && isLoaded(path))]
  );
}

/** Judges the tests and configuration, written in this session, that a program loads without being told to. */
export function runLoadedFiles(shell: Shell, name: string, args: readonly string[]): void {
  if (args.length === 1 && /^--(?:help|version)$/.test(args[0] ?? '')) return;
  const via = label(name);
  const rows = shell.world.programs.runners.filter(
    (row) =>
      row.programs.some((pattern) => matchesName(pattern, name)) &&
      (row.when.length === 0 || args.some((arg) => row.when.some((pattern) => matchesName(pattern, arg)))),
  );
  const found = rows.flatMap((row) => [
    namedFiles(shell, row, args).filter(row.selects === 'main' ? selection(shell, row, args) : () => true),
    ...shell.folders.flatMap((folder) => {
      const root = shell.world.places.workspaces.find((workspace) => isInside(folder, workspace)) ?? folder;
      return [
        ...[root, ...namedFolders(shell, row, args)].map((one) =>
          foundFiles(shell, one, row.anywhere, true)?.filter(selection(shell, row, args)),
        ),
        ...[...new Set([folder, root])].map((one) => foundFiles(shell, one, row.beside, false)),
      ];
    }),
  ]);
  const paths = new Set(found.flatMap((some) => some ?? []));
  if (found.includes(undefined) || paths.size > MAX_FILES) shell.add({ kind: 'unresolved', via });
  for (const path of [...paths].slice(0, MAX_FILES)) {
    const language = languageOf(path);
    // A file is judged once for each text that the call gives it, also where a test starts the runner again.
    const key = `loaded ${path} ${shell.analysis.written.get(path)}`;
    if (!language || shell.analysis.open.has(key)) continue;
    shell.analysis.open.add(key);
    namingFile(shell, path, () => judgeLoaded(shell, via, shell.world.files.realPath(path), language));
  }
}
