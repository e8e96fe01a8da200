import { format, validate } from '@cfworker/json-schema';
import type { ToolSchemas } from '../config/tool-schemas.js';
import type { ToolCall } from '../effects/effect.js';
import { withinProcessorTime } from '../platform/time-limit.js';
import { label } from '../text/display.js';
import type { JsonObject } from '../text/json.js';

/** A pattern that backtracks, or references that multiply, can take any time at all. */
const LIMIT_MS = 1000;
const UNCHECKED = 'its schema in tool-schemas.yml is too slow or too deep to check this input';

// The validator's own test backtracks, and turns down `localhost`.
format.url = (text) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text);

function mismatchWith(schema: JsonObject, input: JsonObject): string | undefined {
  const error = validate(input, schema, '2019-09').errors.at(-1);
  if (!error) return undefined;
  const missing = error.keyword === 'required' ? /"(.*)"/.exec(error.error)?.[1] : undefined;
  const field = label([...error.instanceLocation.split('/').slice(1), ...(missing ? [missing] : [])].join('.'));
  if (missing) return `the field ${field} is missing`;
  return error.keyword === 'false'
    ? `the field ${field} is not allowed`
    : `${field ? `the field ${field}` : 'the input'} breaks the schema's "${error.keyword}" rule`;
}

function firstMismatch(schemas: ToolSchemas, input: JsonObject): string | undefined {
  try {
    return schemas.map(([, schema]) => mismatchWith(schema, input)).find(Boolean);
  } catch (error) {
    // References in a circle run out of stack.
    if (error instanceof RangeError) return UNCHECKED;
    throw error;
  }
}

/** Names the first field that breaks one of the tool's schemas, without quoting its value. */
export function schemaMismatch(all: ToolSchemas, { name, input }: ToolCall): string | undefined {
  const schemas = all.filter(([tool]) => tool === name);
  const check = (): string | undefined => firstMismatch(schemas, input);
  return schemas.every(([, , isShipped]) => isShipped)
    ? check()
    : withinProcessorTime(LIMIT_MS, check, () => UNCHECKED);
}
