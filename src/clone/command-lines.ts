import { tableOf, wrapperLength } from '../install/mcp/entry.js';
import { isObject, type JsonObject } from '../text/json.js';
import { shellWord } from '../text/shell-word.js';

// The many ways in which settings spell a command, as lines for a shell.

const SYSTEMS = ['linux', 'osx', 'windows'];

/** VS Code may wrap a word as `{value, quoting}`, and Zed a program as `{path}`. */
function wordsIn(value: unknown): string[] {
  return [value ?? []].flat().flatMap((word) => (isObject(word) ? wordsIn(word.value ?? word.path) : String(word)));
}

function lineOf(words: readonly string[]): string {
  return words.map(shellWord).join(' ');
}

/** `isElsewhere` says that a path cannot lead into the clone. Our proxy there is left off, and its server judged. */
export function linesOf(value: unknown, isElsewhere: (path: string) => boolean): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return [lineOf(wordsIn(value))];
  const { command: named, exec, path, args } = tableOf(value);
  const command = named ?? exec ?? path;
  if (isObject(command)) return linesOf(command, isElsewhere);
  const words = [...wordsIn(command), ...wordsIn(args)];
  if (words.length < 2) return words;
  const [first = '', second = ''] = words;
  const isProxy = isElsewhere(first) && (first.endsWith('/devops') || (first.endsWith('/node') && isElsewhere(second)));
  const wrapper = isProxy ? wrapperLength(words) : first === 'devops' && second === 'mcp' ? words.indexOf('--') + 1 : 0;
  if (wrapper > 0) return words[wrapper - 1] === '--' ? [lineOf(words.slice(wrapper))] : [];
  // Some agents give the program's name to a shell, arguments or not.
  return [/\s/.test(first) ? `${first} ${lineOf(words.slice(1))}` : lineOf(words)];
}

function linesOfTask({ type, script, command, args, options }: JsonObject): string[] {
  if (type === 'npm') return [lineOf(['npm', ...(script === 'install' ? [] : ['run']), String(script)])];
  const { executable, args: flags } = tableOf(tableOf(options).shell);
  const line = `${wordsIn(command).join(' ')} ${lineOf(wordsIn(args))}`.trim();
  return [line, ...(executable ? [lineOf([...wordsIn(executable), ...wordsIn(flags), line])] : [])];
}

/** Those of the tasks that run when the folder opens, and of all that they depend on, for each system. */
export function linesOnOpening(value: unknown): string[] {
  const tasks = [value].flat().filter(isObject);
  const started = new Set(tasks.filter(({ runOptions }) => /^folderOpen$/i.test(String(tableOf(runOptions).runOn))));
  for (const { dependsOn = [] } of started) {
    for (const wanted of [dependsOn].flat()) {
      const isWanted = ({ label, taskName, script }: JsonObject): boolean =>
        isObject(wanted) ? wanted.script === script : [label, taskName, `npm: ${script}`].includes(wanted);
      for (const task of tasks.filter(isWanted)) started.add(task);
    }
  }
  const variants = [...started].flatMap((task) => SYSTEMS.map((system) => ({ ...task, ...tableOf(task[system]) })));
  return [...new Set(variants.flatMap(linesOfTask))];
}
