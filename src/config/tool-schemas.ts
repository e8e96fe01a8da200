import * as v from 'valibot';
import type { ToolSchemas } from '../policy/arguments.js';
import { label } from '../text/display.js';
import type { JsonObject } from '../text/json.js';
import { choice, fields, flag, numberIn, type Section } from './section.js';

const type = choice(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const number = v.optional(numberIn(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER));
const BOUNDS = ['Length', 'Items', 'Properties', 'imum'].flatMap((bound) => [`min${bound}`, `max${bound}`]);

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

const inner: v.GenericSchema<unknown, unknown> = v.lazy((input) => (typeof input === 'object' ? jsonSchema : flag));

/** The validator takes a schema on trust: with `type: Object` it would deny every call, and blame the call. */
const jsonSchema: v.GenericSchema<unknown, JsonObject> = v.looseObject(
  {
    ...Object.fromEntries(BOUNDS.map((bound) => [bound, number])),
    type: v.optional(v.lazy((input) => (Array.isArray(input) ? v.array(type) : type))),
    required: v.optional(v.array(v.string('expected the name of a field'), 'expected a list in brackets')),
    pattern: v.optional(v.pipe(v.string(), v.check(compiles, 'expected a valid regular expression'))),
    properties: v.optional(v.record(v.string(), inner, 'expected "field: schema" lines')),
    additionalProperties: v.optional(inner),
    items: v.optional(v.lazy((input) => (Array.isArray(input) ? v.array(inner) : inner))),
    allOf: v.optional(v.array(inner)),
    anyOf: v.optional(v.array(inner)),
    oneOf: v.optional(v.array(inner)),
    not: v.optional(inner),
  },
  'expected a JSON Schema',
);

const schema = fields({
  schemas: v.optional(v.record(v.string(), v.record(v.string(), v.unknown(), 'expected a JSON Schema')), {}),
});

function checked(schemas: Record<string, JsonObject>): Record<string, JsonObject> {
  const result = v.safeParse(v.record(v.string(), jsonSchema), schemas, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`schemas.${label(v.getDotPath(issue) ?? '')}: ${issue.message}`);
}

export const toolSchemas: Section<v.InferOutput<typeof schema>, ToolSchemas> = {
  path: 'governance/tool-schemas',
  schema,
  empty: [],
  merge: (base, file, { kind }) => [
    ...base,
    ...Object.entries(kind === 'package' ? file.schemas : checked(file.schemas)),
  ],
};
