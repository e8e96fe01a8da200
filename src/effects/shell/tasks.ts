import { posix } from 'node:path';
import { isObject } from '../../text/json.js';
import { isKnown, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf } from './files.js';
import type { Invocation } from './invocation.js';
import { establishedText, foldersUp, parseManifest } from './manifests.js';
import { isDefinite, runScriptFile } from './scripts.js';
import { TASK_FILES, TASK_FILES_BY_COMMAND, type TaskFile } from './task-files.js';

const RECIPE_FILES = { make: ['GNUmakefile', 'Makefile', 'makefile'], just: ['justfile', 'Justfile', '.justfile'] };
const IMPLIED_TASKS: Record<string, string> = {
  t: 'test',
  tst: 'test',
  test: 'test',
  start: 'start',
  stop: 'stop',
  restart: 'restart',
};

function runTask(
  shell: Shell,
  key: string,
  folder: string,
  text: string,
  isNew: boolean,
  args: readonly string[] = [],
  countsAll = isNew,
): void {
  const { analysis } = shell;
  if (analysis.open.has(key)) return;
  const inner = shell.child();
  inner.folders = [folder];
  inner.parameters = args;
  analysis.open.add(key);
  analysis.keeping(
    (effect) => countsAll || isDefinite(effect),
    () => analysis.ownership.inFile(isNew, () => analysis.run.script(inner, args.length > 0 ? `${text} "$@"` : text)),
  );
  analysis.open.delete(key);
}

/** Returns whether the nearest package.json has such a script. */
function runPackageScript(shell: Shell, name: string, args: readonly string[]): boolean {
  for (const folder of foldersUp(shell)) {
    const path = `${folder}/package.json`;
    const text = contentOf(shell, path);
    if (text === undefined) continue;
    const { scripts } = parseManifest(text);
    if (!isObject(scripts) || !Object.hasOwn(scripts, name)) return false;
    const before: Record<string, unknown> = Object(parseManifest(establishedText(shell, path)).scripts);
    for (const step of [`pre${name}`, name, `post${name}`]) {
      const script = scripts[step];
      if (typeof script !== 'string') continue;
      const given = step === name ? args : [];
      runTask(shell, `${path} ${step}`, folder, script, before[step] !== script, given);
      // The caller's own words are never the project's.
      if (given.length > 0 && /^[\w -]+$/.test(script))
        runTask(shell, `${path} ${step}`, folder, script, before[step] !== script, given, !/^\w+x\b/.test(script));
    }
    return true;
  }
  return false;
}

/** Each target's prerequisites and recipe. Make and just share this much of their syntax. */
function recipesIn(text: string): Map<string, { needs: string[]; lines: string[] }> {
  const recipes = new Map<string, { needs: string[]; lines: string[] }>();
  let lines: string[] = [];
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const [, name, needs = '', inline] = /^@?(\w[\w./-]*)[^:=\n]*:(?!=)([^#;]*)(?:;[\s@+-]*(.+))?/.exec(line) ?? [];
    if (/^\s/.test(line)) lines.push(line.trim().replace(/^[@+-]+/, ''));
    else if (name) {
      lines = inline ? [inline] : [];
      recipes.set(name, { needs: needs.trim().split(/\s+/), lines });
    }
  }
  return recipes;
}

/** The recipes' text as it is now and as it was before this conversation. */
function recipeText({ shell, via, input }: Invocation, path: string): { now?: string; before?: string } {
  if (path.startsWith('/dev/fd/')) return { now: shell.analysis.written.get(path) };
  if (!/^(?:-|\/dev\/stdin)$/.test(path)) {
    const real = shell.locate(path)[0]?.real ?? path;
    return { now: contentOf(shell, real), before: establishedText(shell, real) };
  }
  if (input?.isPiped) shell.add({ kind: 'pipe-to-shell', via });
  return { now: input?.text };
}

function runRecipes(invocation: Invocation, ecosystem: 'make' | 'just', path: string): void {
  const { shell } = invocation;
  const { now = '', before = '' } = recipeText(invocation, path);
  const recipes = recipesIn(now);
  const names = invocation.valuesOf('task').filter((word) => !word.includes('='));
  const wanted = new Set(names.length > 0 ? names : [...recipes.keys()].slice(0, 1));
  for (const name of wanted) {
    const { needs = [], lines = [] } = recipes.get(name) ?? {};
    for (const need of needs) wanted.add(need);
    for (const line of lines) {
      const plain =
        ecosystem === 'just'
          ? line.replace(/\{\{[^}]*\}\}/g, '$VALUE')
          : line.replace(/\$\$|\$\([^()]*\)|\$[^{]/g, (found) =>
              found === '$$' ? '$' : found === '$(MAKE)' ? 'make' : '$VALUE',
            );
      // A line with variables of the task runner's own cannot be read in full, whoever wrote it.
      runTask(shell, `${path} ${name}`, shell.cwd, plain, plain === line && !before.includes(line));
    }
  }
}

function runTaskFile(invocation: Invocation, { names, linesOf }: TaskFile): void {
  const { shell, via } = invocation;
  const usual = foldersUp(shell).flatMap((folder) => names.map((name) => `${folder}/${name}`));
  const path = invocation.valuesOf('read')[0] ?? usual.find((file) => contentOf(shell, file) !== undefined);
  if (path === undefined) return;
  const { now = '', before = '' } = recipeText(invocation, path);
  const tasks = invocation.valuesOf('task', 'command').filter((word) => !word.includes('='));
  shell.analysis.spend(now.length);
  const lines = linesOf(now, tasks);
  if (!lines && now !== before) shell.add({ kind: 'unresolved', via });
  const established = new Set(now === before ? lines : linesOf(before, tasks));
  const folder = usual.includes(path) ? posix.dirname(path) : shell.cwd;
  for (const line of lines ?? []) runTask(shell, `${path} ${line}`, folder, line, !established.has(line));
}

export function applyTaskRoles(invocation: Invocation): string | undefined {
  const { shell, via, row, input, subcommands } = invocation;
  const [name, ...args] = invocation.valuesOf('task');
  if (row.ecosystem === 'make' || row.ecosystem === 'just') {
    const named = invocation.valuesOf('read');
    const usual = RECIPE_FILES[row.ecosystem].filter((file) => contentOf(shell, `${shell.cwd}/${file}`) !== undefined);
    if (!invocation.instead)
      for (const path of named.length > 0 ? named : usual.slice(0, 1)) runRecipes(invocation, row.ecosystem, path);
    return undefined;
  }
  if (row.ecosystem === 'task' || (row.ecosystem === 'php' && name !== undefined)) {
    if (!invocation.instead) runTaskFile(invocation, TASK_FILES[row.ecosystem]);
    return undefined;
  }
  const taskFile = TASK_FILES_BY_COMMAND.get(via);
  if (taskFile) runTaskFile(invocation, taskFile);
  const either = invocation.given.find(({ role }) => role === 'task-or-command');
  const handedOn = invocation.words.includes('--') ? invocation.words.slice(invocation.words.indexOf('--') + 1) : [];
  const task =
    name ??
    either?.value ??
    (Object.hasOwn(IMPLIED_TASKS, subcommands[0] ?? '') && via !== 'bun test'
      ? IMPLIED_TASKS[subcommands[0] ?? '']
      : undefined);
  if (
    task === undefined ||
    (row.ecosystem === 'node' &&
      runPackageScript(shell, task, either?.rest ?? (name === undefined ? handedOn : args))) ||
    !either
  )
    return undefined;
  if (isKnown(task) && /\.[cm]?[jt]sx?$|\.py$/.test(task)) {
    return runScriptFile(shell, {
      via,
      path: task,
      language: task.endsWith('.py') ? 'python' : 'javascript',
      args: either.rest,
      input,
    });
  }
  if (task === '-') return runScriptFile(shell, { via, path: task, language: row.language, args: either.rest, input });
  // Where the manifest cannot be read, a bare word is more likely a script of the project's than a system program.
  const isLikelyScript = row.ecosystem === 'node' && either.rest.length === 0;
  return isLikelyScript && isKnown(task) ? UNKNOWN : shell.analysis.run.words(shell, [task, ...either.rest], input);
}
