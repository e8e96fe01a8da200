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

/** Task runners that keep their tasks in JSON or YAML, with the files that they look for, in order. */
export const TASK_FILES: Record<'php' | 'task', { names: string[]; linesOf: Reader }> = {
  php: { names: ['composer.json'], linesOf: composerLines },
  task: {
    names: ['.yml', '.yaml', '.dist.yml', '.dist.yaml'].flatMap((ending) => [`Taskfile${ending}`, `taskfile${ending}`]),
    linesOf: taskfileLines,
  },
};
