import { dereference } from '@cfworker/json-schema';
import * as v from 'valibot';
import { label } from '../text/display.js';
import { isObject, type JsonObject } from '../text/json.js';
import { lacking } from './lists.js';
import { choice, fields, flag, numberIn, type Section } from './section.js';

export type ToolSchemas = readonly (readonly [tool: string, schema: JsonObject, isShipped: boolean])[];

const type = choice(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const number = numberIn(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
const BOUNDS = ['Length', 'Items', 'Properties', 'Contains', 'imum'].flatMap((bound) => [`min${bound}`, `max${bound}`]);

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

const inner: v.GenericSchema<unknown, unknown> = v.lazy((input) => (typeof input === 'object' ? jsonSchema : flag));

const pattern = v.pipe(v.string(), v.check(compiles, 'expected a valid regular expression'));
const names = v.array(v.string('expected the name of a field'), 'expected a list in brackets');
const LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'];
const MAPS = ['properties', '$defs', 'definitions', 'dependentSchemas'];
const SINGLES = [
  ...['additional', 'unevaluated'].flatMap((which) => [`${which}Items`, `${which}Properties`]),
  ...['not', 'if', 'then', 'else', 'contains', 'propertyNames'],
];

function each(keywords: readonly string[], value: v.GenericSchema): v.ObjectEntries {
  return Object.fromEntries(keywords.map((keyword) => [keyword, v.optional(value)]));
}

/** `v.record` would drop a field named `constructor` or `prototype`. */
function mapOf(value: v.GenericSchema, key: v.GenericSchema<string> = v.string()): v.GenericSchema {
  return v.pipe(
    v.custom<JsonObject>(isObject, 'expected "field: schema" lines'),
    v.transform((given) => new Map(Object.entries(given))),
    v.map(key, value),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

/** The validator takes a schema on trust: with `type: Object` it would deny every call, and blame the call. */
const jsonSchema: v.GenericSchema<unknown, JsonObject> = v.looseObject(
  {
    ...each([...BOUNDS, 'multipleOf'], number),
    ...each(['exclusiveMinimum', 'exclusiveMaximum'], v.union([v.boolean(), number], 'expected a number')),
    ...each(['$ref', '$id', '$anchor', 'format'], v.string('expected text')),
    ...each(SINGLES, inner),
    ...each(LISTS, v.array(inner, 'expected a list in brackets')),
    ...each(MAPS, mapOf(inner)),
    type: v.optional(v.lazy((input) => (Array.isArray(input) ? v.array(type) : type))),
    enum: v.optional(v.array(v.unknown(), 'expected a list in brackets')),
    required: v.optional(names),
    uniqueItems: v.optional(flag),
    pattern: v.optional(pattern),
    patternProperties: v.optional(mapOf(inner, pattern)),
    dependentRequired: v.optional(mapOf(names)),
    dependencies: v.optional(mapOf(v.lazy((input) => (Array.isArray(input) ? names : inner)))),
    items: v.optional(v.lazy((input) => (Array.isArray(input) ? v.array(inner) : inner))),
  },
  'expected a JSON Schema',
);

const schema = fields({
  schemas: v.optional(v.record(v.string(), v.record(v.string(), v.unknown(), 'expected a JSON Schema')), {}),
});

function referencesHold(given: JsonObject): boolean {
  // Each place gets an object of its own, as in the cached configuration. It throws on a repeated `$id`.
  const known = dereference(JSON.parse(JSON.stringify(given)));
  const targets = Object.values(known).flatMap((part) => (isObject(part) && part.$ref ? part.__absolute_ref__ : []));
  return [...new Set(targets)].every((uri) => known[String(uri)] !== undefined && v.is(inner, known[String(uri)]));
}

const wholeSchema = v.pipe(jsonSchema, v.check(referencesHold, 'a $ref leads to no schema'));

function checked(schemas: Record<string, JsonObject>): Record<string, JsonObject> {
  const result = v.safeParse(v.record(v.string(), wholeSchema), schemas, { abortEarly: true });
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
    ...Object.entries(kind === 'package' ? file.schemas : checked(file.schemas)).map(
      ([tool, rules]) => [tool, rules, kind === 'package'] as const,
    ),
  ],
  stricter(reviewed, current, wait) {
    const dropped = lacking(reviewed, current, JSON.stringify);
    for (const [tool] of dropped) wait(`dropping the earlier schema of ${tool}`);
    return [...current, ...dropped];
  },
};
