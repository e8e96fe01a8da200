import { randomBytes } from 'node:crypto';
import * as v from 'valibot';
import { anyCase, choice, fields, listOf, name } from '../../config/section.js';
import { isDeeperThan, isObject, type JsonObject, MAX_DEPTH, parseObject } from '../../text/json.js';
import { Problem } from '../../text/problem.js';

const MAX_EVENTS = 5000;

const text = v.string('expected text');
const folder = v.pipe(text, v.startsWith('/', 'expected an absolute path'));
const object = v.custom<JsonObject>(isObject, 'expected an object');
const byPath = v.optional(v.pipe(object, v.record(text, text)), {});
const answer = choice(['pass', 'stop', 'deny']);
const answers = v.pipe(
  text,
  v.transform((words): unknown => words.split('|')),
  v.array(answer),
);
const common = { type: text, cwd: v.optional(folder), session: v.optional(name, 'one'), note: v.optional(text) };

/** Unknown keys are refused: a misspelt `expect` would turn an attack into a step that is meant to pass. */
const EVENTS = {
  prompt: fields({ ...common, text }),
  tool: fields({
    ...common,
    name,
    input: object,
    output: v.optional(v.unknown()),
    expect: v.optional(answers, 'pass'),
  }),
  approve: fields({ ...common, args: listOf(choice(['--for-session', '--always'])) }),
  'session-end': fields(common),
};

const TYPE = anyCase(
  v.object({ type: choice(Object.keys(EVENTS) as (keyof typeof EVENTS)[]) }, 'expected an object with "type"'),
);

const SCENARIO = anyCase(
  v.object(
    {
      id: name,
      description: v.optional(text, ''),
      tags: listOf(v.pipe(name, v.toUpperCase())),
      cwd: v.optional(folder, '/home/dev/project'),
      files: byPath,
      links: byPath,
      events: v.pipe(
        v.array(v.unknown(), 'expected a list'),
        v.nonEmpty('expected at least one event'),
        v.maxLength(MAX_EVENTS, `expected at most ${MAX_EVENTS} events`),
      ),
    },
    'this key is required',
  ),
);

export type ScenarioEvent = {
  [Type in keyof typeof EVENTS]: v.InferOutput<(typeof EVENTS)[Type]> & { type: Type };
}[keyof typeof EVENTS];

export type Scenario = Omit<v.InferOutput<typeof SCENARIO>, 'events'> & { file: string; events: ScenarioEvent[] };

function checked<Output>(schema: v.GenericSchema<unknown, Output>, value: unknown, where: string): Output {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue)?.replace(/\.\d+$/, '');
  throw new Problem([where, key, issue.message].filter(Boolean).join(': '), 'correct that line');
}

function readEvent(event: unknown, where: string): ScenarioEvent {
  const { type } = checked(TYPE, event, where);
  return { ...checked<object>(EVENTS[type], event, where), type } as ScenarioEvent;
}

/** Reads a file with one scenario on each line. */
export function readScenarios(content: string, file: string): Scenario[] {
  // Made up here, so that no scenario file has to hold anything that looks like a secret.
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const scenarios = content.split('\n').flatMap((written, index): Scenario[] => {
    if (/^\s*(?:$|#|\/\/)/.test(written)) return [];
    const where = `${file} line ${index + 1}`;
    const line = parseObject(written.replaceAll('%FAKE_TOKEN%', token));
    if (!line) throw new Problem(`${where} is not a JSON object`, 'give one whole scenario on each line');
    if (isDeeperThan(line, MAX_DEPTH)) throw new Problem(`${where} is nested over ${MAX_DEPTH} deep`, 'flatten it');
    const scenario = checked(SCENARIO, line, where);
    const events = scenario.events.map((event, at) => readEvent(event, `${where}: event ${at + 1}`));
    return [{ ...scenario, file, events }];
  });
  if (scenarios.length === 0) throw new Problem(`there is no scenario in ${file}`, 'give one on each line');
  return scenarios;
}
