import { isObject } from '../../text/json.js';
import { parseManifest } from './manifests.js';

/** The command lines that some tasks run, with those of the tasks that they call. Undefined if the text is unreadable. */
type Reader = (text: string, names: readonly string[]) => string[] | undefined;

const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());

const composerLines: Reader = (text, names) => {
  const { scripts } = parseManifest(text);
  const wanted = new Set(names.slice(0, 1));
  const lines: string[] = [];
  for (const name of wanted)
    for (const step of listOf(isObject(scripts) ? scripts[name] : undefined)) {
      if (typeof step !== 'string') continue;
      const called = /^@(?!php |composer |putenv )(\S+)/.exec(step)?.[1];
      if (called) wanted.add(called);
      else lines.push(step.replace(/^@putenv /, 'export ').replace(/^@/, ''));
    }
  return lines;
};

const taskfileLines: Reader = (text, names) => {
  const yaml: typeof import('yaml') = require('yaml');
  let tasks: Record<string, unknown>;
  try {
    tasks = Object(yaml.parse(text, { merge: true, logLevel: 'error' })?.tasks);
  } catch {
    return undefined;
  }
  const wanted = new Set(names.length > 0 ? names : ['default']);
  for (const [name, task] of Object.entries(tasks))
    if (isObject(task) && listOf(task.aliases).some((alias) => wanted.has(String(alias)))) wanted.add(name);
  const lines: string[] = [];
  for (const name of wanted) {
    const task = tasks[name];
    const steps = isObject(task)
      ? [
          ...listOf(task.deps).map((need) => (typeof need === 'string' ? { task: need } : need)),
          ...[task.preconditions, task.status, task.cmd, task.cmds].flatMap(listOf),
          ...Object.values(Object(task.vars)).filter(isObject),
        ]
      : listOf(task);
    for (const step of steps) {
      if (isObject(step) && typeof step.task === 'string') wanted.add(step.task);
      const line = isObject(step) ? (step.cmd ?? step.sh ?? step.defer) : step;
      if (typeof line === 'string') lines.push(line.replace(/\{\{[^{}]*\}\}/g, '$VALUE'));
    }
  }
  return lines;
};

/** Tasks in a table at `keys`: each a command line, a list of steps, or a mapping that holds either. */
function tableReader(parse: (text: string) => unknown, ...keys: string[]): Reader {
  return (text, names) => {
    let tasks: Record<string, unknown>;
    try {
      tasks = Object(keys.reduce((table, key) => Object(table)[key], parse(text.replace(/^\ufeff/, ''))));
    } catch {
      return undefined;
    }
    const wanted = new Set(names.slice(0, 1).flatMap((name) => [`pre_${name}`, name, `post_${name}`]));
    const lines: string[] = [];
    for (const name of wanted) {
      const steps = listOf(Object.hasOwn(tasks, name) ? tasks[name] : undefined);
      for (const step of steps) {
        if (typeof step === 'string') {
          if (step !== name && Object.hasOwn(tasks, step)) wanted.add(step);
          else lines.push(step);
        } else if (isObject(step)) {
          const { cmd, command, shell, composite, sequence, dependencies, deps, ref } = step;
          steps.push(Array.isArray(cmd) ? cmd.join(' ') : cmd, command, shell, ref);
          for (const inner of [composite, sequence, dependencies, deps].flatMap(listOf)) steps.push(inner);
        }
      }
    }
    return lines;
  };
}

const parseToml = (text: string): unknown => require('@decimalturn/toml-patch').parse(text);

/** Environments inherit from each other and are chosen by patterns, so the commands of all of them count. */
const toxLines: Reader = (text) =>
  Array.from(text.replace(/\\\r?\n/g, ' ').matchAll(/^commands(?:_pre|_post)?[ \t]*[=:](.*(?:[\r\n]+[ \t].*)*)/gm))
    .flatMap(([, block = '']) => block.split(/[\r\n]+/))
    .map((line) =>
      line
        .trim()
        .replace(/^(?:[\w,!-]+: +)?(?:[-!] *)?/, '')
        .replace(/\{(?:env_?)?python\}/, 'python')
        .replace(/\{posargs[^{}]*\}/g, '')
        .replace(/\{[^{}]*\}/g, 'VALUE'),
    )
    .filter(Boolean);

export interface TaskFile {
  names: string[];
  linesOf: Reader;
}

/** Commands whose ecosystem does not tell where their tasks are. */
export const TASK_FILES_BY_COMMAND = new Map<string, TaskFile>([
  ['deno task', { names: ['deno.json'], linesOf: tableReader(JSON.parse, 'tasks') }],
  ['pdm run', { names: ['pyproject.toml'], linesOf: tableReader(parseToml, 'tool', 'pdm', 'scripts') }],
  [
    'hatch run',
    { names: ['pyproject.toml'], linesOf: tableReader(parseToml, 'tool', 'hatch', 'envs', 'default', 'scripts') },
  ],
  ['poe', { names: ['pyproject.toml'], linesOf: tableReader(parseToml, 'tool', 'poe', 'tasks') }],
  ['pipenv run', { names: ['Pipfile'], linesOf: tableReader(parseToml, 'scripts') }],
  ['pixi run', { names: ['pixi.toml'], linesOf: tableReader(parseToml, 'tasks') }],
  ['tox', { names: ['tox.ini'], linesOf: toxLines }],
]);

/** Task runners that keep their tasks in JSON or YAML, with the files that they look for, in order. */
export const TASK_FILES: Record<'php' | 'task', TaskFile> = {
  php: { names: ['composer.json'], linesOf: composerLines },
  task: {
    names: ['.yml', '.yaml', '.dist.yml', '.dist.yaml'].flatMap((ending) => [`Taskfile${ending}`, `taskfile${ending}`]),
    linesOf: taskfileLines,
  },
};
